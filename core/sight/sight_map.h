// A level arranged for sight: convex cells that lines of sight pass between.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/level/level.h"

namespace skulk {

// Merging triangles into convex cells spares a query most of its steps. Only edges that stop no
// sight under any switch or stance are merged away. It must not outlive its level.
class SightMap {
 public:
  // A corner of a cell, and the side of the cell that ends there. The cell is on the side's left.
  struct alignas(32) Corner {
    Point point;
    uint32_t next;
    uint32_t previous;
    uint32_t beyond;  // The first side after this one in the cell beyond; kNone at a fixed wall.
    uint32_t gate;    // The mesh's half-edge if a scene must be asked about it, otherwise kNone.
  };

  explicit SightMap(const Level& level);

  const Level& level() const { return level_; }
  std::span<const Corner> corners() const { return corners_; }
  Segment SideEndingAt(uint32_t corner) const {
    return {corners_[corners_[corner].previous].point, corners_[corner].point};
  }
  // The first corner of the cell that holds a triangle; kNone within a fixed wall.
  uint32_t CellOf(uint32_t triangle) const { return cells_[triangle]; }

  size_t Bytes() const {
    return corners_.size() * sizeof(Corner) + cells_.size() * sizeof(uint32_t);
  }

 private:
  const Level& level_;
  std::vector<Corner> corners_;
  std::vector<uint32_t> cells_;
};

}  // namespace skulk
