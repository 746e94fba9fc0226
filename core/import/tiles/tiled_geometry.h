// Where Tiled draws objects and tiles.
#pragma once

#include "core/import/import_job.h"
#include "core/import/tiles/tiled_map.h"

namespace skulk::tiled {

// Takes (1, 0) to origin + across, and (0, 1) to origin + down.
struct Placement {
  Point origin;
  Point across = {1, 0};
  Point down = {0, 1};

  Point Turned(Point vector) const { return across * vector.x + down * vector.y; }
  Point operator()(Point point) const { return origin + Turned(point); }
  ImportedShape operator()(ImportedShape shape) const;
};

// Of an object that is not a tile, in its layer or its tile. A box without area is a line or a
// point.
ImportedShape ShapeOf(const Object& object, double tolerance);

// A tile's picture, and how that lies in something else.
struct Drawing {
  Point size;
  Placement placement;

  Polygon Outline() const;
  // Of one of the tile's collision shapes.
  ImportedShape Place(const Object& shape, double tolerance) const;
};

// From the top left corner of a cell.
Drawing DrawnInCell(const TileRef& tile, Point cell_size);
// In the object's layer.
Drawing DrawnAsObject(const Object& object, const TileRef& tile, Point cell_size);

// If it is a rectangle along the axes.
std::optional<Box> AsBox(const ImportedShape& shape);
int64_t CountPoints(const ImportedShape& shape);

}  // namespace skulk::tiled
