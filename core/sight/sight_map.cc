#include "core/sight/sight_map.h"

#include <absl/container/flat_hash_set.h>

#include <bit>
#include <numeric>

#include "core/geometry/predicates.h"

namespace skulk {
namespace {

// A query scans a cell's sides each time that it enters, so large cells stop paying.
constexpr uint32_t kMostTrianglesPerCell = 24;

enum class Passage { kOpen, kWall, kGate };

bool IsFixedWall(const Pile& pile) { return pile.fixed & kWall; }

bool MayStopSight(const Pile& pile) {
  return (pile.fixed & ~kMovementOnly) || !pile.switched.empty();
}

Passage PassageThrough(const Layout& layout, uint32_t edge) {
  const Pile& here = layout.PileOn(Mesh::TriangleOf(edge));
  const Pile& beyond = layout.PileOn(layout.mesh.Beyond(edge));
  const Pile& along = layout.PileAlong(edge);
  if (IsFixedWall(beyond) || IsFixedWall(along)) return Passage::kWall;
  const bool may_change = &here != &beyond && (MayStopSight(here) || MayStopSight(beyond));
  return may_change || MayStopSight(along) ? Passage::kGate : Passage::kOpen;
}

// The mesh's half-edges, linked into the rings of ever larger convex cells.
class CellMerger {
 public:
  explicit CellMerger(const Mesh& mesh)
      : mesh_(mesh),
        next_(mesh.EdgeCount()),
        previous_(mesh.EdgeCount()),
        parents_(mesh.TriangleCount()),
        sizes_(mesh.TriangleCount(), 1) {
    for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
      next_[edge] = Mesh::Next(edge);
      previous_[edge] = Mesh::Previous(edge);
    }
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void TryToRemove(uint32_t edge) {
    const uint32_t twin = mesh_.twins[edge];
    const uint32_t cell = CellOf(Mesh::TriangleOf(edge));
    const uint32_t other = CellOf(Mesh::TriangleOf(twin));
    if (sizes_[cell] + sizes_[other] > kMostTrianglesPerCell ||
        !IsConvex(previous_[edge], next_[twin]) || !IsConvex(previous_[twin], next_[edge])) {
      return;
    }
    Link(previous_[edge], next_[twin]);
    Link(previous_[twin], next_[edge]);
    next_[edge] = next_[twin] = kNone;
    parents_[other] = cell;
    sizes_[cell] += sizes_[other];
  }

  // One triangle that stands for the whole cell.
  uint32_t CellOf(uint32_t triangle) const {
    while (parents_[triangle] != triangle) triangle = parents_[triangle];
    return triangle;
  }

  // kNone once removed.
  uint32_t Next(uint32_t edge) const { return next_[edge]; }

 private:
  bool IsConvex(uint32_t in, uint32_t out) const {
    return mesh_.twins[in] != out && Side(mesh_.Edge(in), mesh_.To(out)) >= 0;
  }

  void Link(uint32_t from, uint32_t to) {
    next_[from] = to;
    previous_[to] = from;
  }

  const Mesh& mesh_;
  std::vector<uint32_t> next_;
  std::vector<uint32_t> previous_;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> sizes_;
};

// Longest first, for a long edge is the one that the most lines of sight cross.
std::vector<std::pair<double, uint32_t>> RemovableEdges(const Layout& layout) {
  std::vector<std::pair<double, uint32_t>> edges;
  for (uint32_t edge = 0; edge < layout.mesh.EdgeCount(); ++edge) {
    if (!IsFixedWall(layout.PileOn(Mesh::TriangleOf(edge))) && edge < layout.mesh.twins[edge] &&
        PassageThrough(layout, edge) == Passage::kOpen) {
      edges.emplace_back(-SquaredLength(layout.mesh.Edge(edge).Direction()), edge);
    }
  }
  std::ranges::sort(edges);
  return edges;
}

}  // namespace

SightMap::SightMap(const Level& level)
    : level_(level),
      lattice_scale_((1 << 30) /
                     std::max({level.bounds().Width(), level.bounds().Height(), kUnderflow})),
      lattice_is_faithful_(IsLatticeFaithful()) {
  const Layout& layout = level.layout();
  const Mesh& mesh = layout.mesh;
  CellMerger merger(mesh);
  for (const auto& [order, edge] : RemovableEdges(layout)) merger.TryToRemove(edge);

  std::vector<uint32_t> corner_of_edge(mesh.EdgeCount(), kNone);
  std::vector<uint32_t> edge_of_corner;
  cells_.resize(mesh.TriangleCount(), kNone);
  for (uint32_t first = 0; first < mesh.EdgeCount(); ++first) {
    if (corner_of_edge[first] != kNone || merger.Next(first) == kNone ||
        IsFixedWall(layout.PileOn(Mesh::TriangleOf(first)))) {
      continue;
    }
    cells_[merger.CellOf(Mesh::TriangleOf(first))] = edge_of_corner.size();
    for (uint32_t edge = first; corner_of_edge[edge] == kNone; edge = merger.Next(edge)) {
      corner_of_edge[edge] = edge_of_corner.size();
      edge_of_corner.push_back(edge);
    }
  }
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    cells_[triangle] = cells_[merger.CellOf(triangle)];
  }

  corners_.reserve(edge_of_corner.size());
  sides_.reserve(edge_of_corner.size());
  links_.resize(edge_of_corner.size());
  for (uint32_t index = 0; index < edge_of_corner.size(); ++index) {
    const uint32_t edge = edge_of_corner[index];
    Corner corner = {OnLattice(mesh.To(edge)), corner_of_edge[merger.Next(edge)], kFixedWall};
    if (const Passage passage = PassageThrough(layout, edge); passage != Passage::kWall) {
      links_[index].beyond_gate =
          static_cast<int32_t>(corner_of_edge[merger.Next(mesh.twins[edge])]);
      corner.beyond = passage == Passage::kGate ? kGate : links_[index].beyond_gate;
    }
    links_[index].edge = edge;
    links_[corner.next].previous = index;
    corners_.push_back(corner);
    sides_.push_back(mesh.Edge(edge));
  }
}

bool SightMap::IsLatticeFaithful() const {
  absl::flat_hash_set<uint64_t> taken(level_.mesh().vertices.size());
  return std::ranges::all_of(level_.mesh().vertices, [&](Point vertex) {
    return !level_.bounds().Contains(vertex) ||
           taken.insert(std::bit_cast<uint64_t>(OnLattice(vertex))).second;
  });
}

}  // namespace skulk
