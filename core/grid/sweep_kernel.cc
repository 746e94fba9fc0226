#include "core/grid/sweep_kernel.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/grid/sweep_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace skulk::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag>
HWY_INLINE auto MaskFrom(Tag tag, uint32_t row, size_t lane) {
  const uint64_t bits = row >> lane;
  return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

// One vector's width of half a tile. Four rows at once keep four chains of maxima in flight.
template <typename Tag, typename Value>
HWY_INLINE uint32_t SweepStrip(Tag tag, const KernelPlanes<Value>& planes, const TileTask& task,
                               int row, size_t lane) {
  const ptrdiff_t stride = planes.stride;
  const ptrdiff_t origin = task.origin + row * stride + static_cast<ptrdiff_t>(lane);
  const Value* const later = planes.later + origin;
  auto best0 = hn::Set(tag, planes.least);
  auto best1 = best0;
  auto best2 = best0;
  auto best3 = best0;
  if (task.legal == nullptr) {
    for (const ptrdiff_t offset : planes.offsets) {
      best0 = hn::Max(best0, hn::LoadU(tag, later + offset));
      best1 = hn::Max(best1, hn::LoadU(tag, later + offset + stride));
      best2 = hn::Max(best2, hn::LoadU(tag, later + offset + 2 * stride));
      best3 = hn::Max(best3, hn::LoadU(tag, later + offset + 3 * stride));
    }
  } else {
    const Tile* legal = task.legal;
    for (const ptrdiff_t offset : planes.offsets) {
      const uint32_t* const rows = &(legal++)->rows[row];
      const auto load = [&](int i) HWY_ATTR {
        return hn::IfThenElseZero(MaskFrom(tag, rows[i], lane),
                                  hn::LoadU(tag, later + offset + i * stride));
      };
      best0 = hn::Max(best0, load(0));
      best1 = hn::Max(best1, load(1));
      best2 = hn::Max(best2, load(2));
      best3 = hn::Max(best3, load(3));
    }
  }

  auto difference = hn::Zero(tag);
  const auto store = [&](int i, hn::Vec<Tag> best) HWY_ATTR {
    const auto value = hn::IfThenElseZero(MaskFrom(tag, task.hidden->rows[row + i], lane), best);
    difference = hn::Or(difference, hn::Xor(value, hn::Load(tag, later + i * stride)));
    hn::Store(value, tag, planes.earlier + origin + i * stride);
  };
  store(0, best0);
  store(1, best1);
  store(2, best2);
  store(3, best3);
  uint64_t changed = 0;
  hn::StoreMaskBits(tag, hn::Ne(difference, hn::Zero(tag)), reinterpret_cast<uint8_t*>(&changed));
  return static_cast<uint32_t>(changed << lane);
}

template <typename Value>
HWY_INLINE void SweepAll(const KernelPlanes<Value> planes, std::span<TileTask> tasks) {
  const hn::CappedTag<Value, kTileWidth> tag;
  for (TileTask& task : tasks) {
    for (int half = 0; half < 2; ++half) {
      uint32_t changed = 0;
      for (size_t lane = 0; lane < kTileWidth; lane += hn::Lanes(tag)) {
        changed |= SweepStrip(tag, planes, task, half * kHalfTileHeight, lane);
      }
      task.changed[half] = changed;
    }
  }
}

void SweepNarrow(const KernelPlanes<uint16_t>& planes, std::span<TileTask> tasks) {
  SweepAll(planes, tasks);
}

void SweepWide(const KernelPlanes<uint32_t>& planes, std::span<TileTask> tasks) {
  SweepAll(planes, tasks);
}

}  // namespace
}  // namespace skulk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skulk {

HWY_EXPORT(SweepNarrow);
HWY_EXPORT(SweepWide);

void SweepTiles(const KernelPlanes<uint16_t>& planes, std::span<TileTask> tasks) {
  HWY_DYNAMIC_DISPATCH(SweepNarrow)(planes, tasks);
}

void SweepTiles(const KernelPlanes<uint32_t>& planes, std::span<TileTask> tasks) {
  HWY_DYNAMIC_DISPATCH(SweepWide)(planes, tasks);
}

}  // namespace skulk
#endif
