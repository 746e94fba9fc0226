// How far points are from everything that a group of observers sees.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/discs.h"
#include "core/sight/view.h"

namespace skulk {

// Once made, any number of threads may share it.
class Exposure {
 public:
  struct Outline {
    Outline(Viewer& viewer, const Observer& observer);

    View view;
    std::vector<BoundaryPiece> edges;
    std::vector<Box> boxes;  // One around each edge.
    Box bounds;              // Around all of those.
  };
  using Outlines = std::vector<std::shared_ptr<const Outline>>;

  explicit Exposure(Outlines outlines) : outlines_(std::move(outlines)) {}

  const Outlines& outlines() const { return outlines_; }

  // Whether `point` is farther than `radius` from everything seen: exact for a radius of 0.
  bool Hides(Point point, double radius) const;

  // The same for many points near one, against only the edges that are near too.
  class Patch {
   public:
    // Covers the points within `extent` of `centre`. The exposure must outlive its use.
    void Reset(const Exposure& exposure, Point centre, double extent, double radius);

    struct Verdict {
      bool is_hidden;
      double slack;  // Every point of the patch that is nearer than this fares the same.
    };
    Verdict At(Point point) const;

   private:
    struct Part {
      const View* view;
      size_t end;  // Of its edges.
    };

    double radius_ = 0;
    double extent_ = 0;
    double rounding_ = 0;
    bool is_all_seen_ = false;
    std::vector<Part> parts_;
    std::vector<const BoundaryPiece*> edges_;
  };

 private:
  Outlines outlines_;
};

// A quick test that needs no view: the body is out of range, outside the cone, or wholly behind one
// wall. If it is true, the observer's exposure hides the body.
bool IsPlainlyHidden(Viewer& viewer, const Observer& observer, const Disc& body);

}  // namespace skulk
