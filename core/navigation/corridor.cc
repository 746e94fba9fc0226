#include "core/navigation/corridor.h"

#include <absl/container/flat_hash_map.h>

#include <queue>

namespace skulk {
namespace {

constexpr size_t kMostStages = 32;

Point MiddleOf(const Segment& edge) { return (edge.from + edge.to) / 2; }

// Whether a body gets through a triangle from one of its edges to another, as far as that triangle
// can tell.
bool IsWideEnough(const Walker& walker, uint32_t entry, uint32_t exit, double radius) {
  const Mesh& mesh = walker.level().mesh();
  const double squared_width = 4 * radius * radius;
  if (SquaredLength(mesh.Edge(exit).Direction()) <= squared_width) return false;
  if (entry == kNone) return true;
  const uint32_t third = exit == Mesh::Next(entry) ? Mesh::Next(exit) : Mesh::Next(entry);
  return !walker.StopsMovement(third) ||
         SquaredDistance(mesh.Edge(third), mesh.From(Mesh::Previous(third))) > squared_width;
}

}  // namespace

// From the goal, so that the way from each triangle is the same wherever the body has got to.
Polyline StagesTowards(Point goal, Point from, double radius, Walker& walker,
                       const Confines& confines, Effort& effort) {
  if (!walker.Fits(goal, 0)) return {};
  const Mesh& mesh = walker.level().mesh();
  const Confines fixed = {confines.leash, confines.fences};
  const uint32_t first = walker.level().locator().Find(goal).triangle;
  const uint32_t last = walker.level().locator().Find(from).triangle;
  // Estimate, distance, triangle, and its edge that leads to the goal.
  using Lead = std::tuple<double, double, uint32_t, uint32_t>;
  std::priority_queue<Lead, std::vector<Lead>, std::greater<>> leads;
  absl::flat_hash_map<uint32_t, uint32_t> towards_goal;
  for (leads.emplace(0, 0, first, kNone); !towards_goal.contains(last);) {
    if (leads.empty() || effort.IsSpent()) return {};
    const auto [estimate, distance, triangle, entry] = leads.top();
    leads.pop();
    if (!towards_goal.try_emplace(triangle, entry).second) continue;
    effort.Spend(1);
    const Point here = entry == kNone ? goal : MiddleOf(mesh.Edge(entry));
    for (uint32_t exit = 3 * triangle; exit < 3 * triangle + 3; ++exit) {
      if (exit == entry || walker.StopsMovement(exit)) continue;
      const Point there = MiddleOf(mesh.Edge(exit));
      for (const Fence& fence : fixed.fences) effort.Spend(std::ssize(fence.edges) / 32);
      if (!IsWideEnough(walker, entry, exit, radius) || !fixed.Allows({here, there})) continue;
      const double further = distance + Distance(here, there);
      leads.emplace(further + Distance(there, from), further, mesh.Beyond(exit), mesh.twins[exit]);
    }
  }
  Polyline stages;
  for (uint32_t edge = towards_goal[last]; stages.size() < kMostStages;
       edge = towards_goal[mesh.Beyond(edge)]) {
    const Point stage = edge == kNone ? goal : MiddleOf(mesh.Edge(edge));
    if (stage != from && walker.Fits(stage, radius)) stages.push_back(stage);
    if (edge == kNone) break;
  }
  return stages;
}

}  // namespace skulk
