// A level arranged for sight: convex cells that lines of sight pass between.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/heap.h"
#include "core/level/scene.h"

namespace skulk {

// Merging triangles into convex cells spares a query most of its steps. Only edges that stop no
// sight under any switch or stance are merged away. It must not outlive its level.
class SightMap {
 public:
  // The level's bounds are laid on integers from 0 to 2^30, where a cross product is quick, and off
  // by less than kLatticeError.
  struct LatticePoint {
    int32_t x;
    int32_t y;
  };
  static constexpr int64_t kLatticeError = (int64_t{1} << 32) + (1 << 14);

  // Values of Corner::beyond that are no corner.
  static constexpr int32_t kFixedWall = -1;
  static constexpr int32_t kGate = -2;

  // A corner of a cell, and the side of the cell that ends there. The cell is on the side's left.
  // This is all that most steps of a query read.
  struct Corner {
    LatticePoint place;
    uint32_t next;
    int32_t beyond;  // The first side after this one in the cell beyond.
  };

  explicit SightMap(const Level& level);

  const Level& level() const { return level_; }
  std::span<const Corner> corners() const { return corners_; }
  const Segment& SideEndingAt(uint32_t corner) const { return sides_[corner]; }
  Point PointOf(uint32_t corner) const { return sides_[corner].to; }
  uint32_t Previous(uint32_t corner) const { return links_[corner].previous; }
  // The first corner of the cell that holds a triangle; kNone within a fixed wall.
  uint32_t CellOf(uint32_t triangle) const { return cells_[triangle]; }

  // Corner::beyond, with a gate settled one way or the other.
  int32_t Beyond(uint32_t corner, const Scene& scene, Stance stance) const {
    if (corners_[corner].beyond != kGate) return corners_[corner].beyond;
    return scene.StopsSight(links_[corner].edge, stance) ? kFixedWall : links_[corner].beyond_gate;
  }

  // For a point within the level's bounds.
  LatticePoint OnLattice(Point point) const {
    const Point scaled = (point - level_.bounds().min) * lattice_scale_ + Point{0.5, 0.5};
    return {static_cast<int32_t>(scaled.x), static_cast<int32_t>(scaled.y)};
  }
  // Whether corners at one place on the lattice are at one point.
  bool lattice_is_faithful() const { return lattice_is_faithful_; }

  size_t Bytes() const {
    return HeapBytes(corners_) + HeapBytes(sides_) + HeapBytes(links_) + HeapBytes(cells_);
  }

 private:
  struct Links {
    uint32_t previous;
    uint32_t edge;  // In the mesh.
    int32_t beyond_gate;
  };

  bool IsLatticeFaithful() const;

  const Level& level_;
  double lattice_scale_;
  bool lattice_is_faithful_;
  std::vector<Corner> corners_;
  std::vector<Segment> sides_;
  std::vector<Links> links_;
  std::vector<uint32_t> cells_;
};

}  // namespace skulk
