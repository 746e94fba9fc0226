#include "core/grid/sweep.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include <new>

#include "core/base/status.h"

namespace skulk {
namespace {

// With fewer tiles x offsets than this, waking another thread costs more than it saves.
constexpr size_t kLeastParallelWork = 4096;

template <typename Value>
hwy::AlignedFreeUniquePtr<Value[]> AllocatePlane(ptrdiff_t size) {
  auto plane = hwy::AllocateAligned<Value>(size);
  if (!plane) throw std::bad_alloc();
  return plane;
}

}  // namespace

// A border of zeros lets every offset be read. One row's left border is the row before's right.
template <typename Value>
Sweep<Value>::Shape::Shape(const Grid& grid, std::span<const Cell> offsets)
    : reach(ReachOf(offsets)) {
  const ptrdiff_t border = ptrdiff_t{reach / kTileWidth + 1} * kTileWidth;
  stride = border + ptrdiff_t{grid.TilesWide()} * kTileWidth;
  origin = reach * stride + border;
  size = origin + (ptrdiff_t{grid.TilesHigh()} * kTileHeight + reach) * stride;
}

template <typename Value>
int64_t Sweep<Value>::BytesFor(const Grid& grid, std::span<const Cell> offsets) {
  constexpr int64_t kPerTile =
      sizeof(Tile) + 2 * sizeof(PlacedTile) + sizeof(TileTask) + sizeof(Cell);
  return 2 * Shape(grid, offsets).size * int64_t{sizeof(Value)} + grid.TileCount() * kPerTile;
}

template <typename Value>
Sweep<Value>::Sweep(Board& board, const CellSet& initial, Value value)
    : board_(board),
      cells_(board.cells()),
      grid_(board.grid()),
      shape_(grid_, board.offsets()),
      later_(AllocatePlane<Value>(shape_.size)),
      earlier_(AllocatePlane<Value>(shape_.size)),
      hidden_(cells_),
      stale_((grid_.TileCount() + 63) / 64) {
  for (const Cell offset : board.offsets())
    offsets_.push_back(offset.row * shape_.stride + offset.column);
  std::fill_n(later_.get(), shape_.size, 0);
  std::fill_n(earlier_.get(), shape_.size, 0);

  // With no offsets, the kernel writes `least` on the hidden cells.
  for (int tile = 0; tile < grid_.TileCount(); ++tile) {
    tasks_.push_back({PlaceOf(grid_.OriginOf(tile)), &initial[tile]});
  }
  SweepTiles({earlier_.get(), later_.get(), shape_.stride, {}, value}, tasks_);
  MarkAllStale();
}

template <typename Value>
void Sweep<Value>::MarkAllStale() {
  for (int tile = 0; tile < grid_.TileCount(); ++tile) MarkStale(tile);
}

template <typename Value>
absl::Status Sweep<Value>::StepBack(int step, const SparseCells& exposed, Value least,
                                    const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const Moves* moves, board_.MovesBetween(step, step + 1, context));
  if (board_.MovesChangeAfter(step)) MarkAllStale();
  Expose(exposed);
  CollectTasks(*moves);
  const KernelPlanes<Value> planes = {later_.get(), earlier_.get(), shape_.stride, offsets_, least};
  if (tasks_.size() * offsets_.size() < kLeastParallelWork) {
    SweepTiles(planes, tasks_);
  } else {
    // A fixed split keeps each part of the plane in one core's cache from step to step.
    tbb::parallel_for(
        tbb::blocked_range<size_t>(0, tasks_.size()),
        [&](const tbb::blocked_range<size_t>& range) {
          SweepTiles(planes, std::span(tasks_).subspan(range.begin(), range.size()));
        },
        tbb::static_partitioner());
  }
  std::swap(later_, earlier_);
  MarkNearChanges();
  return absl::OkStatus();
}

template <typename Value>
void Sweep<Value>::Expose(const SparseCells& exposed) {
  newly_hidden_.clear();
  auto before = exposed_.begin();
  auto now = exposed.begin();
  while (before != exposed_.end() || now != exposed.end()) {
    const int tile = std::min(before == exposed_.end() ? grid_.TileCount() : before->index,
                              now == exposed.end() ? grid_.TileCount() : now->index);
    const Tile was = before != exposed_.end() && before->index == tile ? (before++)->cells : Tile();
    const Tile is = now != exposed.end() && now->index == tile ? (now++)->cells : Tile();
    if (was == is) continue;
    hidden_[tile] = cells_[tile] - is;
    MarkStale(tile);
    if (const Tile freed = was - is; !freed.IsEmpty()) newly_hidden_.push_back({tile, freed});
  }
  exposed_ = exposed;
}

template <typename Value>
void Sweep<Value>::CollectTasks(const Moves& moves) {
  tasks_.clear();
  task_origins_.clear();
  for (size_t word = 0; word < stale_.size(); ++word) {
    for (uint64_t bits = std::exchange(stale_[word], 0); bits != 0; bits &= bits - 1) {
      const int tile = static_cast<int>(word * 64) + std::countr_zero(bits);
      if (cells_[tile].IsEmpty()) continue;
      task_origins_.push_back(grid_.OriginOf(tile));
      tasks_.push_back({PlaceOf(task_origins_.back()), &hidden_[tile], moves.LegalFrom(tile)});
    }
  }
}

template <typename Value>
void Sweep<Value>::MarkNearChanges() {
  const int reach = shape_.reach;
  const int tiles_wide = grid_.TilesWide();
  for (size_t i = 0; i < tasks_.size(); ++i) {
    const auto [lower, upper] = tasks_[i].changed;
    if ((lower | upper) == 0) continue;
    const Cell origin = task_origins_[i];
    const int left = origin.column + std::countr_zero(lower | upper) - reach;
    const int right = origin.column + std::bit_width(lower | upper) - 1 + reach;
    const int bottom = origin.row + (lower != 0 ? 0 : kHalfTileHeight) - reach;
    const int top = origin.row + (upper != 0 ? kTileHeight : kHalfTileHeight) - 1 + reach;
    const int first_column = std::max(left, 0) / kTileWidth;
    const int last_column = std::min(right, grid_.width - 1) / kTileWidth;
    const int last_band = std::min(top, grid_.height - 1) / kTileHeight;
    for (int band = std::max(bottom, 0) / kTileHeight; band <= last_band; ++band) {
      for (int column = first_column; column <= last_column; ++column) {
        MarkStale(band * tiles_wide + column);
      }
    }
  }
}

template <typename Value>
void Sweep<Value>::ForEachChange(absl::FunctionRef<void(Cell, Value)> visit) const {
  for (size_t i = 0; i < tasks_.size(); ++i) {
    for (int row = 0; row < kTileHeight; ++row) {
      const Cell first = task_origins_[i] + Cell{0, row};
      for (uint32_t bits = tasks_[i].changed[row / kHalfTileHeight]; bits != 0; bits &= bits - 1) {
        const Cell cell = first + Cell{std::countr_zero(bits), 0};
        const Value value = later_[PlaceOf(cell)];
        if (value != earlier_[PlaceOf(cell)]) visit(cell, value);
      }
    }
  }
}

template <typename Value>
void Sweep<Value>::UpdateNonZero(CellSet& non_zero) const {
  ForEachChange([&](Cell cell, Value value) {
    uint32_t& word = non_zero.WordOf(cell);
    word = value != 0 ? word | Tile::BitOf(cell) : word & ~Tile::BitOf(cell);
  });
}

template class Sweep<uint16_t>;
template class Sweep<uint32_t>;

}  // namespace skulk
