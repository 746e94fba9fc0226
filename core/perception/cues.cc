#include "core/perception/cues.h"

#include "core/geometry/discs.h"

namespace skulk {

Cues Eyes::Locate(Point target, double max_distance) const {
  const Point line = target - observer_.position;
  return {std::min(Length(line) / max_distance, 1.0),
          line == Point() ? 0 : std::abs(AngleBetween(ahead_, line))};
}

double Eyes::SightOf(Point centre, double radius) {
  if (radius == 0 || Distance(centre, observer_.position) == 0) return Sees(centre) ? 1 : 0;
  const Point spacing = LeftNormal({observer_.position, centre}) * (2 * radius / kBodyPoints);
  int seen = 0;
  for (int i = -kBodyPoints / 2; i <= kBodyPoints / 2; ++i) {
    seen += Sees(centre + spacing * i) ? 1 : 0;
  }
  return static_cast<double>(seen) / kBodyPoints;
}

// Only a whole view heeds temporary barriers, so then one serves for every line.
bool Eyes::Sees(Point point) {
  if (viewer_.scene().temporary().empty()) return skulk::Sees(viewer_, observer_, point);
  if (!view_) view_.emplace(viewer_, observer_);
  return view_->Contains(point);
}

}  // namespace skulk
