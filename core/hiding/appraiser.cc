#include "core/hiding/appraiser.h"

#include "core/navigation/straight_walk.h"

namespace skulk {

void Appraiser::Reset(std::span<const Prospect> prospects, const Scene& scene, Point place,
                      double reach) {
  // How many spacings away a node still counts.
  constexpr double kExtent = 2;
  samples_.clear();
  groups_.clear();
  const uint32_t triangle = scene.level().locator().Find(place).triangle;
  if (!scene.IsWalkable(triangle)) return;
  for (const auto& [table, values] : prospects) {
    const Roadmap& roadmap = table->hider_nodes();
    const double extent = kExtent * roadmap.spacing();
    const size_t first = samples_.size();
    roadmap.ForEachWithin(place, reach + extent, [&](uint32_t node) {
      const Point there = roadmap.nodes()[node];
      if (CanWalkStraight(scene, triangle, {place, there}))
        samples_.push_back({there, values[node]});
    });
    if (samples_.size() > first) groups_.push_back({samples_.size(), extent});
  }
}

double Appraiser::ValueAt(Point point) const {
  double product = 1;
  size_t sample = 0;
  for (const auto& [end, extent] : groups_) {
    const double scale = 1 / (extent * extent);
    double sum = 0;
    double total = 1e-9;
    for (; sample < end; ++sample) {
      const double nearness =
          std::max(1 - SquaredLength(samples_[sample].place - point) * scale, 0.0);
      const double weight = nearness * nearness * nearness;
      sum += weight * samples_[sample].value;
      total += weight;
    }
    product *= sum / total;
  }
  return product;
}

}  // namespace skulk
