#include "core/import/tiles/tiled_geometry.h"

#include "core/import/tiles/curves.h"

namespace skulk::tiled {
namespace {

Placement PlacementOf(const Object& object) {
  const Point turn = DirectionOf(object.rotation);
  return {object.place, turn, {-turn.y, turn.x}};
}

Point PictureSizeOf(const TileRef& tile, Point cell_size) {
  for (const Point size : {DetailsOf(tile).size, tile.tileset->tile_size}) {
    if (size.x > 0 && size.y > 0) return size;
  }
  return cell_size;
}

// The picture is fitted to a frame whose top left corner is given, and flipped about its middle.
Drawing DrawnInFrame(const TileRef& tile, Point picture, Point corner, Point frame) {
  Point scale = {frame.x / picture.x, frame.y / picture.y};
  if (tile.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  const Point offset = tile.tileset->offset;
  Point middle = corner + frame / 2 + Point{offset.x * scale.x, offset.y * scale.y};
  Placement placement = {{}, {scale.x, 0}, {0, scale.y}};
  if (tile.swaps_axes) {
    placement = {{}, {0, scale.x}, {scale.y, 0}};
    // The frame turns too, and keeps its bottom left corner.
    middle = middle + Point{1, 1} * ((frame.y - frame.x) / 2);
  }
  for (Point* axis : {&placement.across, &placement.down})
    *axis = {tile.flips_x ? -axis->x : axis->x, tile.flips_y ? -axis->y : axis->y};
  placement.origin = middle - placement.Turned(picture / 2);
  return {picture, placement};
}

}  // namespace

ImportedShape Placement::operator()(ImportedShape shape) const {
  if (const auto* point = std::get_if<Point>(&shape)) return (*this)(*point);
  auto* polygon = std::get_if<Polygon>(&shape);
  for (Point& point : polygon != nullptr ? polygon->outline : std::get<Polyline>(shape))
    point = (*this)(point);
  return shape;
}

ImportedShape ShapeOf(const Object& object, double tolerance) {
  const Placement place = PlacementOf(object);
  if (object.form == Form::kPolygon) return place(Polygon{object.points});
  if (object.form == Form::kPolyline) return place(ImportedShape(object.points));
  if (object.form == Form::kPoint || object.size == Point()) return object.place;
  if (object.size.x == 0 || object.size.y == 0) return Polyline{object.place, place(object.size)};
  Box box;
  box.Add({});
  box.Add(object.size);
  Point radii = (box.max - box.min) / 2;
  if (object.form == Form::kCapsule) {
    radii.x = radii.y = std::min(radii.x, radii.y);
  } else if (object.form != Form::kEllipse) {
    return place(Polygon{CornersOf(box)});
  }
  return place(Polygon{tiles::RoundedBox(box, radii, tolerance)});
}

Polygon Drawing::Outline() const {
  return std::get<Polygon>(placement(Polygon{CornersOf({{0, 0}, size})}));
}

ImportedShape Drawing::Place(const Object& shape, double tolerance) const {
  const double stretch = std::max({Length(placement.across), Length(placement.down), 1e-6});
  return placement(ShapeOf(shape, tolerance / stretch));
}

Drawing DrawnInCell(const TileRef& tile, Point cell_size) {
  const Point picture = PictureSizeOf(tile, cell_size);
  const Point frame = tile.tileset->fits_grid ? cell_size : picture;
  return DrawnInFrame(tile, picture, {0, cell_size.y - frame.y}, frame);
}

Drawing DrawnAsObject(const Object& object, const TileRef& tile, Point cell_size) {
  const Point picture = PictureSizeOf(tile, cell_size);
  const Point frame = {object.size.x != 0 ? object.size.x : picture.x,
                       object.size.y != 0 ? object.size.y : picture.y};
  const Point alignment = tile.tileset->alignment;
  const Placement inner =
      DrawnInFrame(tile, picture, {-alignment.x * frame.x, -alignment.y * frame.y}, frame)
          .placement;
  const Placement outer = PlacementOf(object);
  return {picture, {outer(inner.origin), outer.Turned(inner.across), outer.Turned(inner.down)}};
}

std::optional<Box> AsBox(const ImportedShape& shape) {
  const auto* polygon = std::get_if<Polygon>(&shape);
  if (polygon == nullptr || polygon->outline.size() != 4) return std::nullopt;
  const Ring& ring = polygon->outline;
  const auto are_others = [&](Point a, Point b) {
    return a == Point{ring[0].x, ring[2].y} && b == Point{ring[2].x, ring[0].y};
  };
  if (ring[0].x == ring[2].x || ring[0].y == ring[2].y ||
      !(are_others(ring[1], ring[3]) || are_others(ring[3], ring[1]))) {
    return std::nullopt;
  }
  Box box;
  box.Add(ring[0]);
  box.Add(ring[2]);
  return box;
}

int64_t CountPoints(const ImportedShape& shape) {
  if (const auto* polygon = std::get_if<Polygon>(&shape)) return VertexCount(*polygon);
  const auto* line = std::get_if<Polyline>(&shape);
  return line != nullptr ? std::ssize(*line) : 1;
}

}  // namespace skulk::tiled
