#include "core/grid/canvas.h"

#include "core/geometry/predicates.h"

namespace skulk {
namespace {

Span Join(Span a, Span b) {
  return a.IsEmpty() ? b : Span{std::min(a.first, b.first), std::max(a.last, b.last)};
}

Span Meet(Span a, Span b) { return {std::max(a.first, b.first), std::min(a.last, b.last)}; }

// Sets each bit that has an odd number of set bits at or below it.
uint32_t RunningParity(uint32_t bits) {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  return bits ^ bits << 16;
}

}  // namespace

void Canvas::Extent::Add(Span more_columns, Span more_rows) {
  if (more_columns.IsEmpty() || more_rows.IsEmpty()) return;
  columns = Join(columns, more_columns);
  rows = Join(rows, more_rows);
}

void Canvas::Fill(std::span<const Segment> boundary, PointTest contains, const Disc& clip) {
  Box bounds;
  for (const Segment& edge : boundary) {
    bounds.Add(edge.from);
    bounds.Add(edge.to);
  }
  if (bounds.IsEmpty()) return;
  const double slack = grid_.Slack(bounds);
  const Point low = grid_.InCells(bounds.min);
  const Point high = grid_.InCells(bounds.max);
  // A row's last crossing flips the first column past the shape.
  Extent extent;
  extent.Add(grid_.ColumnsBetween(low.x - 2 * slack, high.x + 2 * slack + 1),
             Meet(grid_.RowsBetween(low.y - slack, high.y + slack), RowsOf(clip)));
  if (extent.rows.IsEmpty()) return;

  doubtful_.clear();
  for (const Segment& edge : boundary) CrossRows(edge, slack, extent.rows);
  // Doubtful cells are decided here, and left out of the parity.
  for (const Cell cell : doubtful_) {
    const Point centre = grid_.Centre(cell);
    if (IsWithinRange(clip.centre, centre, clip.radius) && contains(centre)) drawn_.Add(cell);
  }
  DrawParity(extent, clip);
  extent_.Add(extent.columns, extent.rows);
}

void Canvas::CrossRows(const Segment& edge, double slack, Span allowed_rows) {
  Point low = grid_.InCells(edge.from);
  Point high = grid_.InCells(edge.to);
  if (low.y > high.y) std::swap(low, high);
  const Span near = Meet(grid_.RowsBetween(low.y - slack, high.y + slack), allowed_rows);
  if (near.IsEmpty()) return;
  const Span crossed = grid_.RowsBetween(low.y, high.y);
  const double least = std::min(low.x, high.x) - slack;
  const double most = std::max(low.x, high.x) + slack;
  const bool is_flat = high.y - low.y <= slack;
  const double slope = is_flat ? 0 : (high.x - low.x) / (high.y - low.y);
  const double spread = is_flat ? kInfinity : slack * (1 + std::abs(slope));
  for (int row = near.first; row <= near.last; ++row) {
    const double x = low.x + (row - low.y) * slope;
    const Span doubt =
        grid_.ColumnsBetween(std::max(x - spread, least), std::min(x + spread, most));
    for (int column = doubt.first; column <= doubt.last; ++column) {
      doubtful_.push_back({column, row});
    }
    if (crossed.first <= row && row <= crossed.last && doubt.first < grid_.width) {
      parity_.WordOf({doubt.first, row}) ^= Tile::BitOf({doubt.first, row});
    }
  }
}

void Canvas::DrawParity(const Extent& extent, const Disc& clip) {
  const int first_column = extent.columns.first / kTileWidth;
  const int last_column = extent.columns.last / kTileWidth;
  const auto for_each_band = [&](auto visit) {
    for (int band = extent.rows.first / kTileHeight; band <= extent.rows.last / kTileHeight;
         ++band) {
      visit(band, band * grid_.TilesWide());
    }
  };
  for_each_band([&](int, int first_tile) {
    Tile inside;
    for (int column = first_column; column <= last_column; ++column) {
      Tile& tile = parity_[first_tile + column];
      for (int row = 0; row < kTileHeight; ++row) {
        tile.rows[row] = RunningParity(tile.rows[row]) ^ inside.rows[row];
      }
      for (int row = 0; row < kTileHeight; ++row) inside.rows[row] = 0 - (tile.rows[row] >> 31);
    }
  });
  for (const Cell cell : doubtful_) parity_.WordOf(cell) &= ~Tile::BitOf(cell);

  for_each_band([&](int band, int first_tile) {
    std::array<Span, kTileHeight> allowed;
    for (int row = 0; row < kTileHeight; ++row) {
      allowed[row] = ColumnsOf(clip, band * kTileHeight + row);
    }
    for (int column = first_column; column <= last_column; ++column) {
      Tile tile = std::exchange(parity_[first_tile + column], {});
      if (tile.IsEmpty()) continue;
      if (clip.radius != kInfinity || column + 1 == grid_.TilesWide()) {
        const int origin = column * kTileWidth;
        for (int row = 0; row < kTileHeight; ++row) {
          const Span kept = Meet(allowed[row], {origin, origin + kTileWidth - 1});
          tile.rows[row] &= kept.IsEmpty() ? 0 : Tile::BitsOf(kept, origin);
        }
      }
      drawn_[first_tile + column] = drawn_[first_tile + column] | tile;
    }
  });
}

Span Canvas::RowsOf(const Disc& disc) const {
  const double radius = disc.radius / grid_.cell_size + slack_;
  const double centre = grid_.InCells(disc.centre).y;
  return grid_.RowsBetween(centre - radius, centre + radius);
}

Span Canvas::ColumnsOf(const Disc& disc, int row) const {
  if (disc.radius == kInfinity) return {0, grid_.width - 1};
  const double radius = disc.radius / grid_.cell_size + slack_;
  const Point centre = grid_.InCells(disc.centre);
  const double half =
      std::sqrt(std::max(radius * radius - (row - centre.y) * (row - centre.y), 0.0));
  return Trim(grid_.ColumnsBetween(centre.x - half, centre.x + half), row,
              [&](Point point) { return IsWithinRange(disc.centre, point, disc.radius); });
}

// Narrows a span that is a little too wide for a convex shape.
Span Canvas::Trim(Span columns, int row, PointTest test) const {
  while (!columns.IsEmpty() && !test(grid_.Centre({columns.first, row}))) ++columns.first;
  while (columns.first < columns.last && !test(grid_.Centre({columns.last, row}))) --columns.last;
  return columns;
}

void Canvas::Trace(const Segment& segment, double radius) {
  const double reach = radius / grid_.cell_size + slack_;
  Point low = grid_.InCells(segment.from);
  Point high = grid_.InCells(segment.to);
  if (low.y > high.y) std::swap(low, high);
  const Point along = high - low;
  const bool has_sides = along.y > 0;
  const Point side = has_sides ? Point{along.y, -along.x} * (reach / Length(along)) : Point();
  const double slope = has_sides ? along.x / along.y : 0;

  const Span rows = grid_.RowsBetween(low.y - reach, high.y + reach);
  for (int row = rows.first; row <= rows.last; ++row) {
    // The row meets the shape's outline at its round ends or its two straight sides.
    double least = kInfinity;
    double most = -kInfinity;
    const auto meet = [&](double from, double to) {
      least = std::min(least, from);
      most = std::max(most, to);
    };
    for (const Point end : {low, high}) {
      const double room = reach * reach - (row - end.y) * (row - end.y);
      if (room >= 0) meet(end.x - std::sqrt(room), end.x + std::sqrt(room));
    }
    for (const Point start : {low + side, low - side}) {
      const double rise = row - start.y;
      if (has_sides && rise >= 0 && rise <= along.y) {
        meet(start.x + rise * slope, start.x + rise * slope);
      }
    }
    const Span columns = Trim(grid_.ColumnsBetween(least, most), row, [&](Point point) {
      return SquaredDistance(segment, point) <= radius * radius;
    });
    drawn_.Add(row, columns);
    extent_.Add(columns, {row, row});
  }
}

void Canvas::FillRim(const Disc& disc, double margin, PointTest test) {
  const Disc outer = {disc.centre, disc.radius + margin};
  const Span rows = RowsOf(outer);
  for (int row = rows.first; row <= rows.last; ++row) {
    const Span columns = ColumnsOf(outer, row);
    const Span inner = ColumnsOf(disc, row);
    for (int column = columns.first; column <= columns.last; ++column) {
      if (column == inner.first && !inner.IsEmpty()) {
        column = inner.last;
      } else if (test(grid_.Centre({column, row}))) {
        drawn_.Add({column, row});
      }
    }
    extent_.Add(columns, {row, row});
  }
}

void Canvas::Add(const SparseCells& cells) {
  drawn_.Add(cells);
  for (const PlacedTile& tile : cells) {
    const auto [column, row] = grid_.OriginOf(tile.index);
    extent_.Add({column, column}, {row, row});
  }
}

SparseCells Canvas::Take(const CellSet* mask) {
  SparseCells cells;
  const auto [columns, rows] = std::exchange(extent_, {});
  if (rows.IsEmpty()) return cells;
  for (int band = rows.first / kTileHeight; band <= rows.last / kTileHeight; ++band) {
    for (int column = columns.first / kTileWidth; column <= columns.last / kTileWidth; ++column) {
      const int index = band * grid_.TilesWide() + column;
      Tile tile = std::exchange(drawn_[index], {});
      if (mask != nullptr) tile = tile & (*mask)[index];
      if (!tile.IsEmpty()) cells.push_back({index, tile});
    }
  }
  return cells;
}

}  // namespace skulk
