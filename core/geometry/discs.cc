#include "core/geometry/discs.h"

namespace skulk {

std::optional<Segment> Disc::Clip(const Segment& segment) const {
  const bool holds_from = Holds(segment.from);
  const bool holds_to = Holds(segment.to);
  if (holds_from && holds_to) return segment;
  const Point along = segment.Direction();
  const double squared_length = SquaredLength(along);
  if (squared_length == 0) return std::nullopt;
  const double nearest = Dot(centre - segment.from, along) / squared_length;
  const double room = radius * radius - SquaredLength(segment.from - centre + along * nearest);
  if (!holds_from && !holds_to && (room <= 0 || nearest <= 0 || nearest >= 1)) return std::nullopt;
  const double half = std::sqrt(std::max(room, 0.0) / squared_length);
  const auto at = [&](double share) { return segment.from + along * std::clamp(share, 0.0, 1.0); };
  return Segment{holds_from ? segment.from : at(nearest - half),
                 holds_to ? segment.to : at(nearest + half)};
}

double Disc::SweptArea(const Segment& segment) const {
  const auto slice = [&](Point from, Point to) {
    return from == to ? 0 : radius * radius * AngleBetween(from - centre, to - centre) / 2;
  };
  const std::optional<Segment> inside = Clip(segment);
  if (!inside) return slice(segment.from, segment.to);
  return slice(segment.from, inside->from) + Cross(inside->from - centre, inside->to - centre) / 2 +
         slice(inside->to, segment.to);
}

double AreaCovered(std::span<const Point> convex, std::span<const Disc> discs) {
  for (const Disc& disc : discs) {
    if (std::ranges::all_of(convex, [&](Point point) { return disc.Holds(point); })) {
      return SignedArea(convex);
    }
  }
  // Each covered point is counted for the disc in which its power is least, and that disc holds it.
  double area = 0;
  for (size_t i = 0; i < discs.size(); ++i) {
    const Disc& disc = discs[i];
    Ring share(convex.begin(), convex.end());
    for (size_t j = 0; j < discs.size() && !share.empty(); ++j) {
      const Disc& other = discs[j];
      const Point apart = other.centre - disc.centre;
      const double bias = other.radius * other.radius - disc.radius * disc.radius;
      if (apart == Point() && bias == 0) {
        if (j < i) share.clear();
        continue;
      }
      share = ClipRing(share, [&](Point point) {
        return 2 * Dot(point - disc.centre, apart) - SquaredLength(apart) + bias;
      });
    }
    for (size_t k = 0; k < share.size(); ++k) {
      area += disc.SweptArea({share[k], share[(k + 1) % share.size()]});
    }
  }
  return area;
}

}  // namespace skulk
