#include "core/hiding/links.h"

#include <array>

#include "core/navigation/surroundings.h"

namespace skulk {

Links LinksOf(const Scene& scene, const Roadmap& hiders, double radius) {
  const std::vector<Point>& nodes = hiders.nodes();
  const double reach = kSpacingsPerMove * hiders.spacing();
  Links straight(nodes.size());
  Surroundings around;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    around.Reset(std::array{&scene}, nodes[node], reach, radius);
    hiders.ForEachWithin(nodes[node], reach, [&](uint32_t other) {
      if (other == node || around.AllowsMoveTo(nodes[other])) straight[node].push_back(other);
    });
  }
  // Round a corner, by way of a node.
  Links links = straight;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (const uint16_t via : straight[node]) {
      for (const uint16_t other : straight[via]) {
        if (Distance(nodes[node], nodes[via]) + Distance(nodes[via], nodes[other]) <= reach &&
            std::ranges::count(links[node], other) == 0) {
          links[node].push_back(other);
        }
      }
    }
  }
  return links;
}

}  // namespace skulk
