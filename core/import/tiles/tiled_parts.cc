#include "core/import/tiles/tiled_parts.h"

#include <array>

#include "core/base/status.h"
#include "core/import/tiles/choosing.h"
#include "core/import/tiles/tiled_geometry.h"
#include "core/import/words.h"

namespace skulk::tiled {
namespace {

using tiles::CountIn;

// A layer of a few different tiles may be one of markers, which need telling apart.
constexpr size_t kMostMarkers = 8;

std::string_view NounFor(const Object& object) {
  constexpr std::array<std::string_view, 7> kNouns = {"rectangle", "ellipse",  "capsule", "point",
                                                      "polygon",   "polyline", "text"};
  if (!object.fault.ok()) return "unknown object";
  if (object.tile) return "tile object";
  if (object.form == Form::kRectangle && object.size == Point()) return "point";
  return kNouns[static_cast<size_t>(object.form)];
}

// A tile object has its tile's class and properties, unless it has its own.
Labels Inheriting(Labels labels, const Labels& inherited) {
  if (labels.class_name.empty()) labels.class_name = inherited.class_name;
  labels.properties.insert(inherited.properties.begin(), inherited.properties.end());
  return labels;
}

class Surveyor {
 public:
  Surveyor(const Map& map, ImportJob& job) : map_(map), job_(job), catalogue_(job.catalogue()) {}

  absl::StatusOr<MapParts> Run() {
    DeclareLayers();
    for (const Layer& layer : map_.layers) SKULK_RETURN_IF_ERROR(CountTiles(layer));
    result_.objects.resize(map_.layers.size());
    for (size_t i = 0; i < map_.layers.size(); ++i) SKULK_RETURN_IF_ERROR(SurveyLayer(i));
    GuessFeatures();
    PreferCollisionToArt();
    return std::move(result_);
  }

 private:
  // Before the other parts, since they are the likeliest choices.
  void DeclareLayers() {
    std::map<PartId, bool> is_hidden;
    for (const Layer& layer : map_.layers) {
      layer_parts_.push_back(
          catalogue_.Declare(layer.is_group ? "group" : "layer",
                             layer.labels.name.empty() ? "unnamed" : layer.labels.name));
      is_hidden.try_emplace(layer_parts_.back(), true).first->second &= layer.is_hidden;
    }
    for (const auto& [part, is_all_hidden] : is_hidden) {
      if (is_all_hidden) catalogue_.MarkHidden(part);
    }
  }

  absl::Status CountTiles(const Layer& layer) {
    absl::flat_hash_map<uint32_t, int64_t> counts;
    for (const Chunk& chunk : layer.chunks) {
      for (const uint32_t gid : chunk.gids) {
        if ((gid & kGidBits) != 0 && counts[gid]++ == 0) SKULK_RETURN_IF_ERROR(job_.Expand(512));
      }
    }
    std::set<std::pair<const Tileset*, uint32_t>> kinds;
    std::map<uint32_t, Thing>& things = result_.tiles.emplace_back();
    for (const auto& [gid, count] : counts) {
      things[gid].count = count;
      const TileRef tile = map_.TileOf(gid);
      kinds.emplace(tile.tileset, tile.id);
    }
    if (kinds.size() > 1 && kinds.size() <= kMostMarkers) markers_.merge(kinds);
    return absl::OkStatus();
  }

  absl::Status AddLabels(const Labels& labels, Thing& thing) {
    constexpr size_t kPropertyBytes = 64;
    SKULK_RETURN_IF_ERROR(job_.Expand(labels.properties.size() * kPropertyBytes));
    if (!labels.class_name.empty())
      thing.parts.push_back(catalogue_.Declare("class", labels.class_name));
    for (const auto& [name, value] : labels.properties) {
      if (!value.empty()) thing.parts.push_back(tiles::DeclareProperty(catalogue_, name, value));
      thing.is_open = thing.is_open || tiles::SaysOpen(name, value);
    }
    return absl::OkStatus();
  }

  absl::Status Count(std::vector<PartId> parts, std::string_view noun, int64_t count) {
    std::ranges::sort(parts);
    parts.erase(std::ranges::unique(parts).begin(), parts.end());
    for (const PartId part : parts) catalogue_.Count(part, noun, count);
    return job_.Expand(32 * (std::ssize(parts) + 1));
  }

  absl::Status SurveyLayer(size_t index) {
    const Layer& layer = map_.layers[index];
    Thing outer = layer.parent ? groups_[*layer.parent] : Thing();
    outer.parts.push_back(layer_parts_[index]);
    outer.name = layer.labels.name;
    SKULK_RETURN_IF_ERROR(job_.Expand(32 * std::ssize(outer.parts)));
    SKULK_RETURN_IF_ERROR(AddLabels(layer.labels, outer));
    if (layer.is_group) groups_[index] = outer;

    for (auto& [gid, thing] : result_.tiles[index]) {
      thing = {outer.parts, outer.name, outer.is_open, thing.count};
      const TileRef tile = map_.TileOf(gid);
      SKULK_RETURN_IF_ERROR(AddTile(tile, DetailsOf(tile).labels, thing));
      SKULK_RETURN_IF_ERROR(Count(thing.parts, "tile", thing.count));
      const std::optional<Box> drawn = AsBox(DrawnInCell(tile, map_.cell_size).Outline());
      if (!tile.tileset->fault.ok() || !drawn || drawn->min != Point() ||
          drawn->max != map_.cell_size)
        DeclareCollisionShapes();
    }
    for (const Object& object : layer.objects) {
      Thing& thing = result_.objects[index].emplace_back(outer);
      SKULK_RETURN_IF_ERROR(AddObject(object, thing));
      SKULK_RETURN_IF_ERROR(Count(thing.parts, NounFor(object), 1));
    }
    return absl::OkStatus();
  }

  absl::Status AddObject(const Object& object, Thing& thing) {
    const Labels& labels = object.labels;
    if (object.tile) {
      SKULK_RETURN_IF_ERROR(
          AddTile(*object.tile, Inheriting(labels, DetailsOf(*object.tile).labels), thing));
    } else {
      SKULK_RETURN_IF_ERROR(AddLabels(labels, thing));
      if (!labels.class_name.empty()) thing.name = labels.class_name;
    }
    if (!labels.name.empty()) {
      thing.parts.push_back(catalogue_.Declare("name", labels.name));
      thing.name = labels.name;
    }
    // Outermost, so that a role from anywhere else comes first.
    const std::string_view noun = NounFor(object);
    if (noun == "point" || noun == "polyline") {
      thing.parts.insert(thing.parts.begin(), catalogue_.Declare("shape", noun));
    } else if (!labels.name.empty() && !object.tile && object.fault.ok() &&
               object.form != Form::kText) {
      thing.parts.insert(thing.parts.begin(), catalogue_.Declare("shape", "named area"));
    }
    return absl::OkStatus();
  }

  absl::Status AddTile(const TileRef& tile, const Labels& labels, Thing& thing) {
    // Pictures are often named for what most of them show, so their names give no guess.
    const auto add_unguessed = [&](std::string_view kind, std::string_view name) {
      thing.parts.push_back(catalogue_.Declare(kind, name));
      catalogue_.Guess(thing.parts.back(), Role::kNone, "");
    };
    const Labels& of_tileset = tile.tileset->labels;
    if (!of_tileset.name.empty()) add_unguessed("tileset", of_tileset.name);
    SKULK_RETURN_IF_ERROR(AddLabels(of_tileset, thing));
    SKULK_RETURN_IF_ERROR(AddLabels(labels, thing));
    if (!labels.class_name.empty()) thing.name = labels.class_name;
    if (markers_.contains({tile.tileset, tile.id}))
      add_unguessed("tile", fmt::format("{}/{}", Legible(of_tileset.name, 180), tile.id));

    const Tile& details = DetailsOf(tile);
    if (details.shapes.empty()) return absl::OkStatus();
    catalogue_.Count(DeclareCollisionShapes(), "shape", thing.count * std::ssize(details.shapes));
    std::vector<std::vector<PartId>>& shapes = result_.shapes[&details];
    for (size_t i = 0; i < details.shapes.size(); ++i) {
      if (i == shapes.size()) {
        Thing shape;
        SKULK_RETURN_IF_ERROR(AddLabels(details.shapes[i].labels, shape));
        shapes.push_back(std::move(shape.parts));
      }
      SKULK_RETURN_IF_ERROR(Count(shapes[i], "collision shape", thing.count));
    }
    return absl::OkStatus();
  }

  PartId DeclareCollisionShapes() {
    const PartId part = catalogue_.Declare("tiles", kCollisionShapes);
    catalogue_.Guess(part, Role::kWall, "the tileset draws them for collisions");
    result_.collision_shapes = part;
    return part;
  }

  void GuessFeatures() {
    for (PartId id = 0; id < catalogue_.parts().size(); ++id) {
      const Part& part = catalogue_.parts()[id];
      const int64_t lines = CountIn(part, "polyline");
      const int64_t loops = CountIn(part, "polygon");
      int64_t all = 0;
      for (const auto& [noun, count] : part.contents) all += count;
      if (part.kind == "shape") {
        if (all > tiles::kMostGuessedFeatures || part.name == "polyline") continue;
        catalogue_.Guess(id, part.name == "point" ? Role::kPoint : Role::kRegion,
                         "nothing else is known of them");
      } else if (part.role == Role::kRoute && lines + loops == 0) {
        catalogue_.Guess(id, Role::kNone, "");
      } else if (part.role == Role::kNone && part.kind != "property" && lines > 0 &&
                 all <= tiles::kMostGuessedFeatures &&
                 ContainsAny(part.name,
                             {"patrol", "route", "guard", "path", "waypoint", "enem", "npc"})) {
        catalogue_.Guess(id, Role::kRoute,
                         "it has polylines, and its name suggests who walks them");
      }
    }
  }

  // Beside a layer named for collisions, a layer of tiles named for walls is their picture.
  void PreferCollisionToArt() {
    const auto is_walls = [](const Part& part) {
      return (part.kind == "layer" || part.kind == "group") && part.role == Role::kWall &&
             !part.contents.empty();
    };
    if (std::ranges::none_of(catalogue_.parts(), [&](const Part& part) {
          return is_walls(part) && ContainsAny(part.name, {"colli"});
        })) {
      return;
    }
    for (const PartId id : layer_parts_) {
      const Part& part = catalogue_.parts()[id];
      if (!is_walls(part) || ContainsAny(part.name, {"colli"}) ||
          !ContainsAny(part.name, {"wall"}) || part.contents.size() > 1 ||
          CountIn(part, "tile") == 0) {
        continue;
      }
      catalogue_.Guess(id, Role::kNone, "");
      if (job_.options().selectors.contains(Role::kWall) &&
          !job_.options().selectors.at(Role::kWall).empty())
        continue;
      job_.Remark(fmt::format("{} is taken to be only art, since another layer is for collisions",
                              Quoted(part.kind + ":" + part.name)));
    }
  }

  const Map& map_;
  ImportJob& job_;
  Catalogue& catalogue_;
  MapParts result_;
  std::vector<PartId> layer_parts_;
  std::map<size_t, Thing> groups_;  // What each passes on to its layers.
  std::set<std::pair<const Tileset*, uint32_t>> markers_;
};

}  // namespace

absl::StatusOr<MapParts> DeclareParts(const Map& map, ImportJob& job) {
  return Surveyor(map, job).Run();
}

}  // namespace skulk::tiled
