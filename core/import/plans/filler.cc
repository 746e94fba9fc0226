#include "core/import/plans/filler.h"

#include <array>

#include "core/base/status.h"
#include "core/geometry/arrangement.h"

namespace skulk::plans {
namespace {

void AddStrokes(std::span<const Ring> rings, uint32_t owner, std::vector<Stroke>& strokes) {
  for (const Ring& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Segment edge = {ring[i], ring[(i + 1) % ring.size()]};
      if (edge.from != edge.to) strokes.push_back({edge, owner});
    }
  }
}

}  // namespace

std::vector<Ring> RingsOf(const Polygon& polygon) {
  std::vector<Ring> rings = {polygon.outline};
  rings.insert(rings.end(), polygon.holes.begin(), polygon.holes.end());
  for (size_t i = 0; i < rings.size(); ++i) {
    if (rings[i].size() > 2 && (SignedArea(rings[i]) > 0) != (i == 0))
      std::ranges::reverse(rings[i]);
  }
  return rings;
}

absl::StatusOr<std::vector<Polygon>> Filler::Fill(std::span<const Ring> rings, FillRule rule,
                                                  std::span<const Ring> cuts) {
  std::vector<Stroke> strokes;
  AddStrokes(rings, 0, strokes);
  if (strokes.empty()) return std::vector<Polygon>();
  AddStrokes(cuts, 1, strokes);
  const absl::StatusOr<Arrangement> arrangement =
      Arrange(std::move(strokes), crossings_left_, context_);
  if (absl::IsResourceExhausted(arrangement.status())) {
    return TooLarge("the outlines of filled shapes cross more than the limit of {} times",
                    Budgets().crossings);
  }
  SKULK_RETURN_IF_ERROR(arrangement.status());
  crossings_left_ -= std::ssize(arrangement->crossings);

  std::array<int, 2> windings = {};
  const std::vector<uint32_t> is_filled = LabelFaces(
      *arrangement, [&](uint32_t owner, int change) { windings[owner] += change; },
      [&](uint32_t) -> uint32_t {
        return (rule == FillRule::kEvenOdd ? windings[0] % 2 : windings[0]) != 0 &&
               windings[1] == 0;
      });
  return PolygonsOf(arrangement->mesh, [&](uint32_t triangle) { return is_filled[triangle] == 1; });
}

}  // namespace skulk::plans
