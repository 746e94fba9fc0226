#include "core/geometry/locator.h"

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <optional>
#include <queue>

#include "core/geometry/predicates.h"

namespace skulk {
namespace {

// Small meshes can afford so many buckets that most searches end where they start.
double BucketCountFor(const Mesh& mesh) {
  return std::max(std::min(8.0 * mesh.TriangleCount(), 32768.0), mesh.TriangleCount() / 4.0);
}

// The rounded nearest point can lie a hair outside its triangle; this moves it in.
std::optional<Point> PullInside(const Mesh& mesh, uint32_t triangle, Point point) {
  if (mesh.Contains(triangle, point)) return point;
  const Point inwards = mesh.Centroid(triangle) - point;
  for (int exponent = -60; exponent <= 0; ++exponent) {
    const Point moved = point + inwards * std::ldexp(1.0, exponent);
    if (mesh.Contains(triangle, moved)) return moved;
  }
  return std::nullopt;
}

}  // namespace

Locator::Locator(const Mesh& mesh, const Box& bounds) : mesh_(mesh), bounds_(bounds) {
  const double count = BucketCountFor(mesh);
  const double width = std::max(bounds.Width(), kUnderflow);
  const double height = std::max(bounds.Height(), kUnderflow);
  columns_ = static_cast<int>(std::clamp(std::sqrt(count * width / height), 1.0, count));
  rows_ = std::max(1, static_cast<int>(count / columns_));
  buckets_per_unit_ = {columns_ / width, rows_ / height};
  buckets_.reserve(static_cast<size_t>(columns_) * rows_);
  for (int row = 0; row < rows_; ++row) {
    uint32_t triangle = row == 0 ? 0 : buckets_[buckets_.size() - columns_];
    for (int column = 0; column < columns_; ++column) {
      const Point offset = {(column + 0.5) * width / columns_, (row + 0.5) * height / rows_};
      triangle = Walk(triangle, bounds.Clamp(bounds.min + offset)).triangle;
      buckets_.push_back(triangle);
    }
  }
}

size_t Locator::BucketOf(Point point) const {
  const auto column = static_cast<int>((point.x - bounds_.min.x) * buckets_per_unit_.x);
  const auto row = static_cast<int>((point.y - bounds_.min.y) * buckets_per_unit_.y);
  return static_cast<size_t>(std::min(row, rows_ - 1)) * columns_ + std::min(column, columns_ - 1);
}

Locator::Location Locator::Walk(uint32_t triangle, Point point) const {
  // A walk that always prefers the same edge can circle for ever in a constrained triangulation.
  uint32_t random = 1;
  for (;;) {
    random = random * 1664525 + 1013904223;
    uint32_t edge = 3 * triangle + (random >> 16) % 3;
    bool is_interior = true;
    int passed = 0;
    for (; passed < 3; ++passed, edge = Mesh::Next(edge)) {
      const int side = Side(mesh_.Edge(edge), point);
      if (side < 0) break;
      is_interior &= side > 0;
    }
    if (passed == 3) return {triangle, is_interior};
    triangle = mesh_.Beyond(edge);
  }
}

Locator::Triangles Locator::Touching(Point point) const {
  if (!bounds_.Contains(point)) return {};
  const auto [triangle, is_interior] = Find(point);
  Triangles touching = {triangle};
  if (is_interior) return touching;
  for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
    if (mesh_.From(edge) == point) {
      for (uint32_t spoke = mesh_.twins[Mesh::Previous(edge)]; spoke != edge;
           spoke = mesh_.twins[Mesh::Previous(spoke)]) {
        touching.push_back(Mesh::TriangleOf(spoke));
      }
    } else if (IsBetween(mesh_.Edge(edge), point)) {
      touching.push_back(mesh_.Beyond(edge));
    }
  }
  return touching;
}

std::optional<Point> Locator::Nearest(Point point, TriangleFilter include) const {
  // Triangles come nearest first, for those within any distance of a point are connected.
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> pending;
  absl::flat_hash_set<uint32_t> reached;
  const auto reach = [&](uint32_t triangle) {
    if (!reached.insert(triangle).second) return;
    pending.emplace(Distance(mesh_.NearestPointIn(triangle, point), point), triangle);
  };
  std::optional<Point> nearest;
  double least = kInfinity;
  for (reach(Find(bounds_.Clamp(point)).triangle); !pending.empty();) {
    const auto [distance, triangle] = pending.top();
    pending.pop();
    if (distance >= least) break;
    if (include(triangle)) {
      const Point candidate = PullInside(mesh_, triangle, mesh_.NearestPointIn(triangle, point))
                                  .value_or(mesh_.From(3 * triangle));
      if (Distance(candidate, point) < least) {
        nearest = candidate;
        least = Distance(candidate, point);
      }
    }
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (mesh_.twins[edge] != kNone) reach(mesh_.Beyond(edge));
    }
  }
  return nearest;
}

}  // namespace skulk
