// The sweep's inner loop, in the widest vectors that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/grid/cell_set.h"

namespace skulk {

inline constexpr int kHalfTileHeight = kTileHeight / 2;

struct TileTask {
  ptrdiff_t origin = 0;  // Of the tile within a plane.
  const Tile* hidden = nullptr;
  const Tile* legal = nullptr;  // As Moves::LegalFrom gives it.
  // Set by the kernel: the columns where a value changed, in the lower and the upper rows.
  std::array<uint32_t, 2> changed = {};
};

template <typename Value>
struct KernelPlanes {
  const Value* later;
  Value* earlier;
  ptrdiff_t stride;
  std::span<const ptrdiff_t> offsets;  // The first is zero.
  Value least;
};

// Gives each hidden cell the largest of `least` and the later values one legal move away, and each
// other cell zero.
void SweepTiles(const KernelPlanes<uint16_t>& planes, std::span<TileTask> tasks);
void SweepTiles(const KernelPlanes<uint32_t>& planes, std::span<TileTask> tasks);

}  // namespace skulk
