// The safe points within one hider's reach.
#pragma once

#include <array>
#include <optional>

#include "core/hiding/hider.h"
#include "core/hiding/outlook.h"
#include "core/navigation/surroundings.h"

namespace skulk {

// Of each whole degree.
const std::array<Point, 360>& Directions();

// `degrees` must not be negative.
inline Point OnCircle(Point centre, double distance, int degrees) {
  return centre + Directions()[degrees % 360] * distance;
}

// It gathers the barriers and the edges of views nearby when first asked, and keeps its buffers
// from one hider to the next, so each thread needs its own.
class Vicinity {
 public:
  // Both must outlive the questions.
  void Reset(const Outlook& outlook, const Hider& hider);

  // For a point within a stride.
  bool IsLegal(Point point);
  // For a point within the reach.
  bool IsHidden(Point point) { return Patch().At(point).is_hidden; }
  bool IsSafe(Point point) { return IsLegal(point) && IsHidden(point); }
  bool IsSafeToStay();

  // The first on the smallest of 32 circles that has one.
  std::optional<Point> NearestSafePoint();
  // Of the circle at the reach.
  std::optional<Point> MiddleOfLongestSafeArc();

 private:
  const Surroundings& Around();
  const Exposure::Patch& Patch();
  // The degrees, from `first` on, for which a point on the circle fares as the one at `first` does.
  struct Stretch {
    bool is_safe;
    int end;
  };
  Stretch StretchFrom(int first, double distance);

  const Outlook* outlook_ = nullptr;
  const Hider* hider_ = nullptr;
  const Confines* confines_ = nullptr;  // Null if there are none.
  bool has_surroundings_ = false;
  bool has_patch_ = false;
  Surroundings surroundings_;
  Exposure::Patch patch_;
};

}  // namespace skulk
