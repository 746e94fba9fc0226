#include "core/navigation/bends.h"

#include <numbers>
#include <numeric>

#include "core/geometry/predicates.h"

namespace skulk {

Bends::Bends(const Walker& walker, double radius, const Confines& confines)
    : walker_(walker), radius_(radius) {
  for (const TemporaryBarrier& barrier : walker.temporary()) {
    if (!barrier.Is(kStopsMovement)) continue;
    const std::span<const Segment> sides = barrier.sides();
    for (size_t i = 0; i < sides.size(); ++i) {
      AddAround(sides[(i + 1) % sides.size()].Reversed(), sides[i].Reversed(), radius);
    }
  }
  for (const auto& [edges, clearance, margin] : confines.fences) {
    for (size_t i = 0, first = 0; i < edges.size(); ++i) {
      const bool closes_loop = i + 1 == edges.size() || edges[i].to == edges[first].from;
      AddAround(edges[i], edges[closes_loop ? std::exchange(first, i + 1) : i + 1],
                clearance + margin);
    }
  }
  for (const auto& [centre, distance] : confines.others) {
    for (const double side : {-distance, distance}) {
      const Segment spoke = {centre + Point{side, 0}, centre};
      if (spoke.from != spoke.to) AddAround(spoke, spoke.Reversed(), distance);
    }
  }
  outside_mesh_ = bends_.size();
}

Bends::Run Bends::AddAround(const Segment& in, const Segment& out, double radius) {
  Run run = {static_cast<uint32_t>(bends_.size()), static_cast<uint32_t>(bends_.size())};
  const int turn = Turn(in, out);
  if (turn > 0 || (turn == 0 && Dot(in.Direction(), out.Direction()) > 0)) return run;
  const double angle = std::abs(AngleBetween(in.Direction(), out.Direction()));
  const double widest = std::numbers::pi / (radius > 0 ? 4 : 2);
  const int count = std::max(1, static_cast<int>(std::ceil(angle / widest - 1e-6)));
  const Point half_turn = {std::cos(angle / count / 2), -std::sin(angle / count / 2)};
  const double distance = (radius + walker_.level().Hair()) / half_turn.x;
  Point normal = LeftNormal(in);
  for (int i = 0; i < count; ++i) {
    const Point middle = Rotated(normal, half_turn);
    const Point next = Rotated(middle, half_turn);
    bends_.push_back(
        {in.to + middle * distance, {normal.y, -normal.x}, {next.y, -next.x}, distance});
    normal = next;
  }
  run.end = bends_.size();
  return run;
}

void Bends::Visit(uint32_t edge) {
  const Mesh& mesh = walker_.level().mesh();
  uint32_t out = edge;
  while (!walker_.StopsMovement(out)) {
    out = Mesh::Next(mesh.twins[out]);
    if (out == edge) return;
  }
  const auto [known, is_new] = runs_.try_emplace(out);
  if (is_new) {
    uint32_t in = Mesh::Previous(edge);
    while (!walker_.StopsMovement(in)) in = Mesh::Previous(mesh.twins[in]);
    known->second = AddAround(mesh.Edge(in), mesh.Edge(out), radius_);
  }
  for (uint32_t i = known->second.first; i < known->second.end; ++i) in_reach_.push_back(i);
}

std::span<const uint32_t> Bends::InReachOf(Point place, Effort& effort) {
  in_reach_.resize(outside_mesh_);
  std::iota(in_reach_.begin(), in_reach_.end(), 0);
  effort.Spend(outside_mesh_ / 4);

  // The directions from `right` to `left` that leave a triangle by one edge.
  struct Window {
    uint32_t edge;
    Point right;
    Point left;
  };
  const Mesh& mesh = walker_.level().mesh();
  absl::InlinedVector<Window, 32> windows;
  for (const uint32_t triangle : walker_.level().locator().Touching(place)) {
    if (!walker_.IsWalkable(triangle)) continue;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      Visit(edge);
      if (Side(mesh.Edge(edge), place) > 0) {
        windows.push_back({edge, mesh.From(edge), mesh.To(edge)});
      }
    }
  }
  while (!windows.empty() && !effort.IsSpent()) {
    const auto [edge, right, left] = windows.back();
    windows.pop_back();
    if (walker_.StopsMovement(edge)) continue;
    effort.Spend(1);
    const uint32_t right_edge = Mesh::Next(mesh.twins[edge]);
    const uint32_t left_edge = Mesh::Next(right_edge);
    const Point apex = mesh.From(left_edge);
    const int past_right = Side({place, right}, apex);
    const int before_left = -Side({place, left}, apex);
    if (past_right >= 0 && before_left >= 0) Visit(left_edge);
    if (past_right > 0) windows.push_back({right_edge, right, before_left > 0 ? apex : left});
    if (before_left > 0) windows.push_back({left_edge, past_right > 0 ? apex : right, left});
  }
  return in_reach_;
}

}  // namespace skulk
