#include "core/grid/moves.h"

#include <oneapi/tbb/parallel_for.h>

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/geometry/convex_hull.h"
#include "core/geometry/predicates.h"

namespace skulk {
namespace {

double ReachInCells(double cell_size, double reach) { return reach * (1 + 1e-9) / cell_size; }

// The most columns that a move of `rows` rows can span; negative if it is out of reach.
int ColumnsWithin(double reach_in_cells, int rows) {
  const double room = reach_in_cells * reach_in_cells - static_cast<double>(rows) * rows;
  return room < 0 ? -1 : static_cast<int>(std::min(std::sqrt(room), 1e9));
}

// A barrier in cell coordinates, running towards higher rows.
struct Hurdle {
  Segment segment;
  Point low;
  Point high;
  double slope;

  // The columns that it spans between two heights, at least one of which it must reach.
  std::pair<double, double> Between(double bottom, double top) const {
    return std::minmax({bottom <= low.y ? low.x : low.x + (bottom - low.y) * slope,
                        top >= high.y ? high.x : low.x + (top - low.y) * slope});
  }
};

// Works on one row of tiles. Only a move whose two ends are cells, and whose box meets a barrier's,
// is tested.
class BandBlocker {
 public:
  BandBlocker(const CellSet& cells, std::span<const Cell> offsets, double radius, int band,
              std::span<std::vector<Tile>> legal)
      : cells_(cells),
        grid_(cells.grid()),
        offsets_(offsets),
        radius_(radius),
        margin_(radius / grid_.cell_size + grid_.Slack()),
        rows_{band * kTileHeight, std::min((band + 1) * kTileHeight, grid_.height) - 1},
        legal_(legal),
        untested_(static_cast<size_t>(grid_.TilesWide()) * kTileHeight) {}

  // `group` is the offsets that all rise by the same number of rows.
  void Block(std::span<const size_t> group, std::span<const Hurdle* const> barriers,
             const Context& context) {
    FindStretches(offsets_[group.front()].row, barriers);
    for (const size_t offset : group) {
      if (stretches_.empty() || context.is_cancelled()) return;
      BlockOffset(offset);
    }
  }

 private:
  // Where one barrier lies within the rows that the moves from one row pass over.
  struct Stretch {
    const Segment* barrier;
    int row;
    Span columns;  // May be empty, and still lies between its `last` and its `first`.
  };

  void FindStretches(int rise, std::span<const Hurdle* const> barriers) {
    stretches_.clear();
    const double below = std::min(rise, 0) - margin_;
    const double above = std::max(rise, 0) + margin_;
    for (const Hurdle* barrier : barriers) {
      const Span rows = grid_.RowsBetween(barrier->low.y - above, barrier->high.y - below);
      for (int row = std::max(rows.first, rows_.first); row <= std::min(rows.last, rows_.last);
           ++row) {
        const auto [left, right] = barrier->Between(row + below, row + above);
        stretches_.push_back(
            {&barrier->segment, row, grid_.ColumnsBetween(left - margin_, right + margin_)});
      }
    }
  }

  uint32_t& Untested(int tile, int row) {
    return untested_[tile * kTileHeight + row - rows_.first];
  }

  void BlockOffset(size_t index) {
    const Cell offset = offsets_[index];
    for (int tile = 0; tile < grid_.TilesWide(); ++tile) {
      for (int row = rows_.first; row <= rows_.last; ++row) {
        const Cell first = {tile * kTileWidth, row};
        Untested(tile, row) = cells_.BitsFrom(first) & cells_.BitsFrom(first + offset);
      }
    }
    for (const auto& [barrier, row, columns] : stretches_) {
      const Span origins = {std::max(columns.first - std::max(offset.column, 0), 0),
                            std::min(columns.last - std::min(offset.column, 0), grid_.width - 1)};
      if (origins.IsEmpty()) continue;
      for (int tile = origins.first / kTileWidth; tile <= origins.last / kTileWidth; ++tile) {
        for (uint32_t bits = Untested(tile, row) & Tile::BitsOf(origins, tile * kTileWidth);
             bits != 0; bits &= bits - 1) {
          const Cell from = {tile * kTileWidth + std::countr_zero(bits), row};
          if (!ComeWithin({grid_.Centre(from), grid_.Centre(from + offset)}, *barrier, radius_)) {
            continue;
          }
          Untested(tile, row) &= ~Tile::BitOf(from);
          if (legal_[tile].empty()) legal_[tile].assign(offsets_.size(), Tile::Full());
          legal_[tile][index].rows[row - rows_.first] &= ~Tile::BitOf(from);
        }
      }
    }
  }

  const CellSet& cells_;
  const Grid& grid_;
  std::span<const Cell> offsets_;
  double radius_;
  double margin_;
  Span rows_;
  std::span<std::vector<Tile>> legal_;
  std::vector<uint32_t> untested_;
  std::vector<Stretch> stretches_;
};

}  // namespace

absl::StatusOr<std::vector<Cell>> MoveOffsets(const Grid& grid, double reach) {
  const double reach_in_cells = ReachInCells(grid.cell_size, reach);
  const int longest = std::min(ColumnsWithin(reach_in_cells, 0), std::max(grid.width, grid.height));
  if (longest > kMaxReachInCells) {
    return TooLarge(
        "cell_size: a hider would cross {:.10g} cells in a step, and the limit is {}; give a "
        "larger "
        "size or a shorter step",
        std::floor(reach_in_cells), kMaxReachInCells);
  }
  std::vector<Cell> offsets;
  const int rows = std::min(longest, grid.height - 1);
  for (int row = -rows; row <= rows; ++row) {
    const int columns = std::min(ColumnsWithin(reach_in_cells, row), grid.width - 1);
    for (int column = -columns; column <= columns; ++column) offsets.push_back({column, row});
  }
  std::ranges::stable_sort(offsets, {}, [](Cell offset) { return SquaredLength(offset); });
  return offsets;
}

double SlowestShare(double cell_size, double reach) {
  const double reach_in_cells = ReachInCells(cell_size, reach);
  if (reach_in_cells < 1) return 0;
  if (reach_in_cells > kMaxReachInCells) return 1;
  // The nearest side of the offsets' convex hull, in the first quadrant.
  const int most = ColumnsWithin(reach_in_cells, 0);
  Polyline offsets = {{}, {0, static_cast<double>(most)}};
  for (int row = 0; row <= most; ++row) {
    offsets.push_back(
        {static_cast<double>(ColumnsWithin(reach_in_cells, row)), static_cast<double>(row)});
  }
  const Ring hull = ConvexHull(offsets);
  double nearest = most;
  // The first corner is the origin.
  for (size_t i = 2; i < hull.size(); ++i) {
    nearest = std::min(nearest, Cross(hull[i - 1], hull[i]) / Distance(hull[i - 1], hull[i]));
  }
  return nearest / reach_in_cells;
}

absl::Status Moves::Update(const CellSet& cells, std::span<const Cell> offsets,
                           std::span<const Segment> barriers, std::span<const Segment> changed,
                           double radius, const Context& context) {
  const Grid& grid = cells.grid();
  const int most_rise = std::ranges::max_element(offsets, {}, &Cell::row)->row;
  std::vector<std::vector<size_t>> groups(2 * most_rise + 1);
  for (size_t i = 1; i < offsets.size(); ++i) groups[offsets[i].row + most_rise].push_back(i);

  const double margin = most_rise + radius / grid.cell_size + 1;
  const auto bands_near = [&](const Segment& segment) {
    const auto [low, high] =
        std::minmax({grid.InCells(segment.from).y, grid.InCells(segment.to).y});
    const Span rows = grid.RowsBetween(low - margin, high + margin);
    return rows.IsEmpty() ? Span() : Span{rows.first / kTileHeight, rows.last / kTileHeight};
  };
  std::vector<bool> is_stale(grid.TilesHigh());
  for (const Segment& segment : changed) {
    const Span bands = bands_near(segment);
    for (int band = bands.first; band <= bands.last; ++band) is_stale[band] = true;
  }
  std::vector<Hurdle> placed;
  placed.reserve(barriers.size());
  std::vector<std::vector<const Hurdle*>> near_band(grid.TilesHigh());
  for (const Segment& segment : barriers) {
    Point low = grid.InCells(segment.from);
    Point high = grid.InCells(segment.to);
    if (low.y > high.y) std::swap(low, high);
    placed.push_back(
        {segment, low, high, low.y < high.y ? (high.x - low.x) / (high.y - low.y) : 0});
    const Span bands = bands_near(segment);
    for (int band = bands.first; band <= bands.last; ++band) {
      if (is_stale[band]) near_band[band].push_back(&placed.back());
    }
  }

  tbb::parallel_for(0, grid.TilesHigh(), [&](int band) {
    if (!is_stale[band]) return;
    const auto legal =
        std::span(legal_).subspan(grid.TileOf({0, band * kTileHeight}), grid.TilesWide());
    for (std::vector<Tile>& tile : legal) tile.clear();
    BandBlocker blocker(cells, offsets, radius, band, legal);
    for (const std::vector<size_t>& group : groups) {
      if (!group.empty() && !context.is_cancelled()) blocker.Block(group, near_band[band], context);
    }
  });
  return context.CheckCancelled();
}

}  // namespace skulk
