// Finds the cells whose centres lie in shapes, a row at a time instead of a cell at a time.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "core/geometry/discs.h"
#include "core/grid/cell_set.h"

namespace skulk {

using PointTest = absl::FunctionRef<bool(Point)>;

// Drawing adds cells; Take hands them over. The cost follows what is drawn, not the grid's size.
class Canvas {
 public:
  explicit Canvas(const Grid& grid) : grid_(grid), drawn_(grid), parity_(grid) {}

  // Adds the centres that `boundary` encloses an odd number of times and that are within `clip`,
  // exactly. The boundary may be rounded: `contains` decides each centre that is a hair from it.
  void Fill(std::span<const Segment> boundary, PointTest contains, const Disc& clip = {});

  // Adds the centres within `radius` of the segment, judged in doubles.
  void Trace(const Segment& segment, double radius);

  // Adds the centres outside `disc` by at most `margin` that pass `test`.
  void FillRim(const Disc& disc, double margin, PointTest test);

  void Add(const SparseCells& cells);

  // Returns what was drawn, or only what of it is also in `mask`, and clears the canvas.
  SparseCells Take(const CellSet* mask = nullptr);

 private:
  // The part of the grid that may hold bits.
  struct Extent {
    Span columns;
    Span rows;

    void Add(Span more_columns, Span more_rows);
  };

  void CrossRows(const Segment& edge, double slack, Span rows);
  void DrawParity(const Extent& extent, const Disc& clip);
  Span RowsOf(const Disc& disc) const;
  Span ColumnsOf(const Disc& disc, int row) const;
  Span Trim(Span columns, int row, PointTest test) const;

  Grid grid_;
  double slack_ = grid_.Slack();
  CellSet drawn_;
  CellSet parity_;
  Extent extent_;
  std::vector<Cell> doubtful_;
};

}  // namespace skulk
