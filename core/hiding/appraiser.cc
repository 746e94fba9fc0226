#include "core/hiding/appraiser.h"

#include "core/navigation/straight_walk.h"

namespace skulk {

double Appraiser::Reset(std::span<const Prospect> prospects, Point centre, double reach) {
  // How many spacings away a node still counts.
  constexpr double kExtent = 2;
  centre_ = centre;
  reach_ = reach;
  samples_.clear();
  groups_.clear();
  double spread = 1;
  for (const auto& [table, values] : prospects) {
    const Roadmap& roadmap = table->hider_nodes();
    const double extent = kExtent * roadmap.spacing();
    float least = 1;
    float most = 0;
    roadmap.ForEachWithin(centre, reach + extent, [&, &values = values](uint32_t node) {
      samples_.push_back({roadmap.nodes()[node], values[node]});
      least = std::min(least, values[node]);
      most = std::max(most, values[node]);
    });
    groups_.push_back({samples_.size(), extent});
    if (most > least) spread *= most / (least + 1e-9);
  }
  return spread - 1;
}

// Each place has a lane of its own, so the sums are the same at any vector width.
Appraiser::PerPlace Appraiser::ValuesAt(const Scene& scene, const PerPlace& x,
                                        const PerPlace& y) const {
  PerPlace product;
  product.fill(1);
  const uint32_t triangle = scene.level().locator().Find(centre_).triangle;
  if (!scene.IsWalkable(triangle)) return product;
  size_t sample = 0;
  for (const auto& [end, extent] : groups_) {
    const auto scale = static_cast<float>(reach_ / extent);
    PerPlace sum = {};
    PerPlace total = {};
    bool has_say = false;
    for (; sample < end; ++sample) {
      const auto [place, value] = samples_[sample];
      if (!CanWalkStraight(scene, triangle, {centre_, place})) continue;
      has_say = true;
      const auto node_x = static_cast<float>((place.x - centre_.x) / extent);
      const auto node_y = static_cast<float>((place.y - centre_.y) / extent);
      for (int i = 0; i < kPlaces; ++i) {
        const float dx = x[i] * scale - node_x;
        const float dy = y[i] * scale - node_y;
        const float excess = 1 - dx * dx - dy * dy;
        const float nearness = excess + std::abs(excess);
        const float weight = nearness * nearness * nearness;
        sum[i] += weight * value;
        total[i] += weight;
      }
    }
    for (int i = 0; has_say && i < kPlaces; ++i) product[i] *= sum[i] / (total[i] + 1e-9F);
  }
  return product;
}

}  // namespace skulk
