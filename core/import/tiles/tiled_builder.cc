#include "core/import/tiles/tiled_builder.h"

#include <absl/functional/function_ref.h>

#include "core/base/status.h"
#include "core/import/grids/mosaic.h"
#include "core/import/tiles/choosing.h"
#include "core/import/tiles/curves.h"
#include "core/import/tiles/tiled_geometry.h"
#include "core/import/tiles/tiled_parts.h"

namespace skulk::tiled {
namespace {

using Shape = ImportedShape;

// One shape of a tile. A box along the axes can be merged with those of other tiles.
struct Piece {
  Role role;
  Shape shape;
  std::optional<Box> box;
  Mosaic::Group group = 0;
};

// With the top left corner of each cell that has a tile, before the layer's offset.
absl::Status ForEachTile(const Layer& layer, Point cell_size,
                         absl::FunctionRef<absl::Status(uint32_t, Point)> visit) {
  for (const Chunk& chunk : layer.chunks) {
    for (int64_t i = 0; i < std::ssize(chunk.gids); ++i) {
      if ((chunk.gids[i] & kGidBits) == 0) continue;
      const int64_t column = chunk.column + i % chunk.width;
      const int64_t row = chunk.row + i / chunk.width;
      SKULK_RETURN_IF_ERROR(visit(chunk.gids[i], {static_cast<double>(column) * cell_size.x,
                                                  static_cast<double>(row) * cell_size.y}));
    }
  }
  return absl::OkStatus();
}

class Builder {
 public:
  Builder(const Map& map, MapParts parts, ImportJob& job)
      : map_(map),
        parts_(std::move(parts)),
        job_(job),
        catalogue_(job.catalogue()),
        mosaic_(job),
        tolerance_(job.options().curve_tolerance.value_or(tiles::kUsualCurveTolerance)) {}

  absl::Status Run() {
    absl::Status decided = tiles::Decide(job_, {"layer", "group"});
    if (!decided.ok()) {
      if (job_.bundle().missing().empty()) return decided;
      return Error(decided.code(), "{}; it may be in {}, which is missing", MessageOf(decided),
                   Quoted(*job_.bundle().missing().begin()));
    }
    if (parts_.collision_shapes) shapes_part_ = {*parts_.collision_shapes};
    uses_cells_ = tiles::IsAnyIgnored(catalogue_, shapes_part_);
    for (size_t i = 0; i < map_.layers.size(); ++i) {
      SKULK_RETURN_IF_ERROR(AddTiles(map_.layers[i], parts_.tiles[i]));
      for (size_t j = 0; j < parts_.objects[i].size(); ++j)
        SKULK_RETURN_IF_ERROR(
            AddObject(map_.layers[i], map_.layers[i].objects[j], parts_.objects[i][j]));
    }
    SKULK_RETURN_IF_ERROR(AddFloor());
    return mosaic_.Finish();
  }

 private:
  absl::Status AddFloor() {
    Box extent;
    if (map_.size) {
      extent = {{0, 0}, *map_.size};
    } else {
      job_.Remark("the map is infinite, so the usual floor is the box around its tiles");
      for (const Layer& layer : map_.layers) {
        SKULK_RETURN_IF_ERROR(ForEachTile(layer, map_.cell_size, [&](uint32_t, Point corner) {
          extent.Add(layer.offset + corner);
          extent.Add(layer.offset + (corner + map_.cell_size));
          return absl::OkStatus();
        }));
      }
    }
    if (!extent.IsEmpty()) job_.AddUsualFloor({CornersOf(extent)});
    return absl::OkStatus();
  }

  // A guess at a route is for lines, and leaves the rest of its part as if it had no role.
  Role RoleOf(const Thing& thing, bool is_line) const {
    const Role role = catalogue_.RoleOf(thing.parts);
    if (role != Role::kRoute || is_line || tiles::IsChosenAs(catalogue_, thing.parts, role))
      return role;
    std::vector<PartId> others = thing.parts;
    std::erase_if(others, [&](PartId id) { return catalogue_.parts()[id].role == Role::kRoute; });
    return catalogue_.RoleOf(others);
  }

  absl::Status Tolerate(const absl::Status& fault, bool is_needed) {
    if (fault.ok() || is_needed) return fault;
    job_.Remark(MessageOf(fault) + "; nothing that is used is known to need it");
    return absl::OkStatus();
  }

  // A barrier follows the tile's collision shapes if it has any. Otherwise, and for any other role,
  // it is `whole`.
  absl::StatusOr<std::vector<Piece>> PiecesOf(const TileRef& tile, const Thing& thing,
                                              const Drawing& drawing, const Polygon& whole) {
    std::vector<Piece> pieces;
    if (tiles::IsAnyIgnored(catalogue_, thing.parts)) return pieces;
    const Role role = RoleOf(thing, false);
    const Tile& details = DetailsOf(tile);
    const bool has_shapes = !uses_cells_ && !details.shapes.empty();
    if (role != Role::kNone && role != Role::kRoute && !(has_shapes && IsBarrier(role)))
      pieces.push_back({role, whole});
    for (size_t i = 0; has_shapes && i < details.shapes.size(); ++i) {
      std::vector<PartId> parts = shapes_part_;
      if (IsBarrier(role)) parts.insert(parts.end(), thing.parts.begin(), thing.parts.end());
      const std::vector<PartId>& own = parts_.shapes[&details][i];
      parts.insert(parts.end(), own.begin(), own.end());
      SKULK_RETURN_IF_ERROR(job_.Expand(8 * std::ssize(parts)));
      const Role shape_role = catalogue_.RoleOf(parts);
      SKULK_RETURN_IF_ERROR(Tolerate(details.shapes[i].fault, shape_role != Role::kNone));
      if (shape_role == Role::kNone) continue;
      if (tile.tileset->is_isometric) {
        return InvalidArgument(
            "the tileset {} has isometric collision shapes, which are not supported",
            Quoted(tile.tileset->labels.name));
      }
      pieces.push_back({shape_role, drawing.Place(details.shapes[i], tolerance_)});
      SKULK_RETURN_IF_ERROR(
          job_.Expand(sizeof(Piece) + CountPoints(pieces.back().shape) * sizeof(Point)));
    }
    return pieces;
  }

  bool NeedsTileset(const Thing& thing) const {
    if (tiles::IsAnyIgnored(catalogue_, thing.parts)) return false;
    const Role role = RoleOf(thing, false);
    return (role != Role::kNone && role != Role::kRoute) ||
           (!uses_cells_ && !shapes_part_.empty() && catalogue_.parts()[shapes_part_[0]].is_chosen);
  }

  absl::StatusOr<std::vector<Piece>> PiecesInCell(const TileRef& tile, const Thing& thing,
                                                  const Layer& layer) {
    if (const absl::Status status =
            Tolerate(tile.tileset->fault, !uses_cells_ && NeedsTileset(thing));
        !status.ok()) {
      return Error(status.code(),
                   "{}; it has the sizes and shapes of tiles in {} (to take each tile as just its "
                   "cell, ignore {})",
                   MessageOf(status), Quoted(layer.labels.name), Quoted(kCollisionShapes));
    }
    const Drawing drawing = DrawnInCell(tile, map_.cell_size);
    const Box cell = {{0, 0}, map_.cell_size};
    Polygon whole = drawing.Outline();
    // A marker that is smaller than its cell still stands for all of it.
    const bool is_cell = uses_cells_ || std::ranges::all_of(whole.outline, [&](Point each) {
                           return cell.Contains(each);
                         });
    if (is_cell) whole = {CornersOf(cell)};
    SKULK_ASSIGN_OR_RETURN(std::vector<Piece> pieces, PiecesOf(tile, thing, drawing, whole));
    for (Piece& piece : pieces) {
      piece.box = piece.role == Role::kRoute ? std::nullopt : AsBox(piece.shape);
      piece.group = mosaic_.GroupFor(piece.role, thing.name, thing.is_open);
    }
    if (!is_cell && !pieces.empty() && DetailsOf(tile).shapes.empty()) {
      job_.Remark(
          fmt::format("in {}, tiles that reach beyond their cells count as far as they are drawn",
                      Quoted(layer.labels.name)));
    }
    return pieces;
  }

  absl::Status AddTiles(const Layer& layer, const std::map<uint32_t, Thing>& things) {
    absl::flat_hash_map<uint32_t, std::vector<Piece>> stamps;
    int64_t shaped = 0;
    int64_t whole = 0;
    for (const auto& [gid, thing] : things) {
      const TileRef tile = map_.TileOf(gid);
      SKULK_ASSIGN_OR_RETURN(std::vector<Piece> pieces, PiecesInCell(tile, thing, layer));
      if (pieces.empty()) continue;
      SKULK_RETURN_IF_ERROR(job_.Expand(thing.count * std::ssize(pieces)));
      if (IsBarrier(RoleOf(thing, false)))
        (uses_cells_ || DetailsOf(tile).shapes.empty() ? whole : shaped) += thing.count;
      stamps[gid] = std::move(pieces);
    }
    if (shaped > 0) {
      job_.Remark(fmt::format(
          "in {}, tiles with collision shapes ({}) block by those{}", Quoted(layer.labels.name),
          shaped, whole > 0 ? fmt::format(", and tiles with none ({}) block whole", whole) : ""));
    }
    if (stamps.empty()) return absl::OkStatus();
    return ForEachTile(layer, map_.cell_size, [&](uint32_t gid, Point corner) -> absl::Status {
      const auto stamp = stamps.find(gid);
      if (stamp == stamps.end()) return absl::OkStatus();
      bool has_door = false;
      // The offset is added last, so that neighbours round their shared side alike.
      for (const Piece& piece : stamp->second) {
        if (piece.box) {
          SKULK_RETURN_IF_ERROR(
              mosaic_.Add(piece.group, {layer.offset + (corner + piece.box->min),
                                        layer.offset + (corner + piece.box->max)}));
        } else {
          SKULK_RETURN_IF_ERROR(AddShape(piece.role,
                                         Placement{layer.offset}(Placement{corner}(piece.shape)),
                                         things.at(gid), has_door));
        }
      }
      return absl::OkStatus();
    });
  }

  // The shapes of one tile make one door.
  absl::Status AddShape(Role role, Shape shape, const Thing& thing, bool& has_door) {
    const bool joins =
        role == Role::kRegion || (role == Role::kDoor && std::exchange(has_door, true));
    return job_.Add(role, std::move(shape), {thing.name, thing.is_open, joins});
  }

  absl::Status AddObject(const Layer& layer, const Object& object, const Thing& thing) {
    const Role role =
        RoleOf(thing, object.form == Form::kPolyline || object.form == Form::kPolygon);
    SKULK_RETURN_IF_ERROR(Tolerate(object.fault, role != Role::kNone));
    if (!object.fault.ok()) return absl::OkStatus();
    const Placement in_layer = {layer.offset};
    bool has_door = false;
    if (object.tile) {
      SKULK_RETURN_IF_ERROR(Tolerate(object.tile->tileset->fault, NeedsTileset(thing)));
      const Drawing drawing = DrawnAsObject(object, *object.tile, map_.cell_size);
      SKULK_ASSIGN_OR_RETURN(std::vector<Piece> pieces,
                             PiecesOf(*object.tile, thing, drawing, drawing.Outline()));
      for (Piece& piece : pieces)
        SKULK_RETURN_IF_ERROR(
            AddShape(piece.role, in_layer(std::move(piece.shape)), thing, has_door));
      return absl::OkStatus();
    }
    if (role == Role::kNone) return absl::OkStatus();
    if (object.form == Form::kText && role != Role::kPoint && role != Role::kRegion) {
      job_.Remark(fmt::format("text in {} is left out, as a label", Quoted(layer.labels.name)));
      return absl::OkStatus();
    }
    Shape shape = in_layer(ShapeOf(object, tolerance_));
    SKULK_RETURN_IF_ERROR(job_.Expand(CountPoints(shape) * sizeof(Point)));
    return AddShape(role, std::move(shape), thing, has_door);
  }

  const Map& map_;
  MapParts parts_;
  ImportJob& job_;
  const Catalogue& catalogue_;
  Mosaic mosaic_;
  double tolerance_;
  std::vector<PartId> shapes_part_;  // If there is one.
  bool uses_cells_ = false;          // That part is ignored.
};

}  // namespace

absl::Status BuildLevel(const Map& map, ImportJob& job) {
  job.frame() = {.y_down = true, .units = "pixels"};
  SKULK_ASSIGN_OR_RETURN(MapParts parts, DeclareParts(map, job));
  return Builder(map, std::move(parts), job).Run();
}

}  // namespace skulk::tiled
