#include "core/import/tiles/ldtk.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/import/grids/mosaic.h"
#include "core/import/tiles/choosing.h"
#include "core/import/tiles/curves.h"
#include "core/import/tiles/ldtk_project.h"
#include "core/import/words.h"

namespace skulk::ldtk {
namespace {

using Parts = std::vector<PartId>;

// Declaring a part again only finds it, so one function gives a thing's parts both for counting
// and for placing.
class Builder {
 public:
  explicit Builder(ImportJob& job) : job_(job), catalogue_(job.catalogue()), mosaic_(job) {}

  // Even what the picked levels lack, so that one choice suits all of a project's levels.
  void Declare(const Definitions& definitions) {
    for (const auto& [uid, layer] : definitions.layers) catalogue_.Declare("layer", layer.name);
    for (const auto& [uid, layer] : definitions.layers) {
      for (const auto& [number, value] : layer.values) PartsOfValue(layer.name, &layer, number);
    }
    for (const auto& [uid, entity] : definitions.entities)
      catalogue_.Declare("entity", entity.name);
  }

  absl::Status Run(std::span<const Level> levels) {
    std::map<PartId, bool> is_hidden;
    for (const Level& level : levels) {
      for (const Layer& layer : level.layers) {
        is_hidden.try_emplace(catalogue_.Declare("layer", layer.name), true).first->second &=
            layer.is_hidden;
        SKULK_RETURN_IF_ERROR(Count(layer));
      }
    }
    for (const auto& [part, is_all_hidden] : is_hidden) {
      if (is_all_hidden) catalogue_.MarkHidden(part);
    }
    Guess();
    // Deciding drops the guesses of empty parts.
    const bool knows_walls = std::ranges::count(catalogue_.parts(), Role::kWall, &Part::role) > 0;
    SKULK_RETURN_IF_ERROR(tiles::Decide(job_, {"layer", "value"}));
    AllowOpenFloor(knows_walls);
    RemarkOnValues();
    for (const Level& level : levels) {
      if (level.box.Width() > 0 && level.box.Height() > 0)
        job_.AddUsualFloor({CornersOf(level.box)});
      for (const Layer& layer : level.layers) {
        SKULK_RETURN_IF_ERROR(AddCellsAndTiles(layer, level.box));
        for (const Entity& entity : layer.entities)
          SKULK_RETURN_IF_ERROR(AddEntity(entity, layer, level.box.min));
      }
    }
    return mosaic_.Finish();
  }

 private:
  const Part& PartOf(PartId id) const { return catalogue_.parts()[id]; }

  Parts PartsOfValue(const std::string& layer, const LayerDefinition* definition, int64_t number) {
    Value value;
    if (definition != nullptr && definition->values.contains(number))
      value = definition->values.at(number);
    Parts parts = {catalogue_.Declare("layer", layer)};
    if (!value.group.empty()) parts.push_back(catalogue_.Declare("group", value.group));
    const size_t known = catalogue_.parts().size();
    parts.push_back(catalogue_.Declare(
        "value", value.name.empty() ? fmt::format("{}={}", layer, number) : value.name));
    if (value.name.empty() && parts.back() >= known)
      catalogue_.Guess(parts.back(), Role::kNone, "");
    return parts;
  }

  Parts PartsOf(const Layer& layer, std::span<const std::string> tags) {
    Parts parts = {catalogue_.Declare("layer", layer.name)};
    for (const std::string& tag : tags) parts.push_back(catalogue_.Declare("tag", tag));
    return parts;
  }

  Parts PartsOf(const Layer& layer, const Entity& entity) {
    Parts parts = PartsOf(layer, entity.tags);
    parts.insert(parts.begin(), catalogue_.Declare("shape", "entity"));
    parts.push_back(catalogue_.Declare("entity", entity.name));
    for (const auto& [name, value] : entity.properties)
      parts.push_back(tiles::DeclareProperty(catalogue_, name, value));
    return parts;
  }

  absl::Status Count(const Layer& layer) {
    std::map<int64_t, int64_t> counts;
    for (const auto& [index, number] : layer.cells) ++counts[number];
    for (const auto& [number, count] : counts) {
      const Parts parts = PartsOfValue(layer.name, layer.definition, number);
      for (const PartId part : parts) catalogue_.Count(part, "cell", count);
      values_[parts.front()].insert(parts.back());
    }
    for (const Tile& tile : layer.tiles) {
      SKULK_RETURN_IF_ERROR(job_.Expand(64 * std::ssize(tile.tags)));
      for (const PartId part : PartsOf(layer, tile.tags)) catalogue_.Count(part, "tile");
    }
    for (const Entity& entity : layer.entities) {
      for (const PartId part : PartsOf(layer, entity)) catalogue_.Count(part, "entity");
      for (const PointField& field : entity.fields) {
        const PartId part = catalogue_.Declare("field", field.name);
        catalogue_.Count(part, "point", std::ssize(field.points));
        if (field.is_path) {
          catalogue_.Guess(part, Role::kRoute, "the editor shows it as a path");
        } else if (ContainsAny(field.name, {"patrol", "route", "path", "waypoint"})) {
          catalogue_.Guess(part, Role::kRoute, "its name says so");
        } else if (PartOf(part).role != Role::kRoute) {
          catalogue_.Guess(part, Role::kNone, "");
        }
      }
    }
    return absl::OkStatus();
  }

  void Guess() {
    const auto is_wall = [&](PartId id) { return PartOf(id).role == Role::kWall; };
    bool has_solid_cells = false;
    for (const auto& [layer, values] : values_) {
      const bool has_walls = std::ranges::any_of(values, is_wall);
      has_solid_cells = has_solid_cells || has_walls || is_wall(layer);
      // Beside a value named for walls, the others are something else, such as ladders.
      if (has_walls && !std::ranges::all_of(values, is_wall))
        catalogue_.Guess(layer, Role::kNone, "");
    }
    for (PartId id = 0; id < catalogue_.parts().size(); ++id) {
      const Part& part = PartOf(id);
      const bool is_art =
          has_solid_cells && part.kind == "layer" && tiles::CountIn(part, "tile") > 0;
      if (is_art || (part.role == Role::kRoute && part.kind != "field")) {
        catalogue_.Guess(id, Role::kNone, "");
      } else if (part.kind == "shape" &&
                 tiles::CountIn(part, "entity") <= tiles::kMostGuessedFeatures) {
        catalogue_.Guess(id, Role::kPoint, "nothing else is known of them");
      }
    }
  }

  // A project's walls may be missing from one level. If they are missing from all that has
  // anything in it, they are more likely under another name.
  void AllowOpenFloor(bool knows_walls) {
    bool is_blank = true;
    for (const Part& part : catalogue_.parts()) {
      if (part.role == Role::kWall && !part.contents.empty()) return;
      knows_walls = knows_walls || part.role == Role::kWall;
      is_blank = is_blank && part.contents.empty();
    }
    if (!knows_walls || (job_.options().pick.empty() && !is_blank)) return;
    job_.AllowNoWalls();
    job_.Remark("the project's walls are empty here, so the level is an open floor");
  }

  // Values mean what their author likes, so a guess that spans several says how each came out.
  void RemarkOnValues() {
    for (const auto& [layer, values] : values_) {
      const bool has_guess = std::ranges::any_of(values, [&](PartId id) {
        return PartOf(id).role == Role::kWall && !PartOf(id).is_chosen;
      });
      const bool is_wall = PartOf(layer).role == Role::kWall;
      if (values.size() < 2 || PartOf(layer).is_chosen || !(has_guess || is_wall)) continue;
      for (const PartId value : values) {
        if (PartOf(value).role != Role::kNone) continue;
        job_.Remark(fmt::format(
            "the value {} of {} is {}", Quoted(PartOf(value).name), Quoted(PartOf(layer).name),
            is_wall ? "taken as walls with the rest" : "not named for walls, and is left open"));
      }
    }
  }

  Mosaic::Group GroupFor(const Parts& parts) {
    const Role role = catalogue_.RoleOf(parts);
    std::string_view name;
    for (const PartId part : parts) {
      if (PartOf(part).role == role) name = PartOf(part).name;
    }
    return mosaic_.GroupFor(role, name);
  }

  absl::Status AddCellsAndTiles(const Layer& layer, const Box& level) {
    // What overhangs a level is no part of the next one.
    const auto add = [&](Mosaic::Group group, const Box& box) {
      return mosaic_.Add(group,
                         {level.Clamp(level.min + box.min), level.Clamp(level.min + box.max)});
    };
    std::map<int64_t, Mosaic::Group> groups;
    for (const auto& [index, number] : layer.cells) {
      const auto [group, is_new] = groups.try_emplace(number);
      if (is_new) group->second = GroupFor(PartsOfValue(layer.name, layer.definition, number));
      const int64_t row = index / layer.columns;
      const Point cell = {static_cast<double>(index % layer.columns), static_cast<double>(row)};
      SKULK_RETURN_IF_ERROR(
          add(group->second, {layer.offset + cell * layer.cell_size,
                              layer.offset + (cell + Point{1, 1}) * layer.cell_size}));
    }
    for (const Tile& tile : layer.tiles)
      SKULK_RETURN_IF_ERROR(add(GroupFor(PartsOf(layer, tile.tags)), tile.box));
    return job_.context().CheckCancelled();
  }

  absl::Status AddEntity(const Entity& entity, const Layer& layer, Point origin) {
    const Parts parts = PartsOf(layer, entity);
    if (tiles::IsAnyIgnored(catalogue_, parts)) return absl::OkStatus();
    const Role role = catalogue_.RoleOf(parts);
    for (const PointField& field : entity.fields)
      SKULK_RETURN_IF_ERROR(AddField(field, entity, role == Role::kRoute, origin));
    if (role == Role::kNone || role == Role::kRoute) return absl::OkStatus();
    const Box box = {origin + entity.box.min, origin + entity.box.max};
    const double tolerance = job_.options().curve_tolerance.value_or(tiles::kUsualCurveTolerance);
    const bool is_open = std::ranges::any_of(entity.properties, [](const auto& each) {
      return tiles::SaysOpen(each.first, each.second);
    });
    Ring outline = entity.is_round && role != Role::kPoint
                       ? tiles::RoundedBox(box, (box.max - box.min) / 2, tolerance)
                       : CornersOf(box);
    return job_.Add(role, Polygon{std::move(outline)}, {entity.name, is_open});
  }

  absl::Status AddField(const PointField& field, const Entity& entity, bool is_entity_route,
                        Point origin) {
    Role role = PartOf(catalogue_.Declare("field", field.name)).role;
    if (role == Role::kNone && is_entity_route) role = Role::kRoute;
    const std::string name = entity.fields.size() > 1 || role != Role::kRoute
                                 ? entity.name + "." + field.name
                                 : entity.name;
    // A field leaves out where the entity itself stands.
    Polyline line = {origin + entity.start};
    for (const Point point : field.points) {
      if (role == Role::kPoint) SKULK_RETURN_IF_ERROR(job_.Add(role, origin + point, {name}));
      if (origin + point != line.back()) line.push_back(origin + point);
    }
    if (role == Role::kPoint) return absl::OkStatus();
    if (field.is_loop && line.back() != line.front()) line.push_back(line.front());
    return job_.Add(role, std::move(line), {name});
  }

  ImportJob& job_;
  Catalogue& catalogue_;
  Mosaic mosaic_;
  std::map<PartId, std::set<PartId>> values_;  // Those in use, by layer.
};

}  // namespace

bool Recognises(const Specimen& specimen) {
  if (specimen.json == nullptr) return false;
  const nlohmann::json& root = *specimen.json;
  return (root.contains("defs") && (root.contains("levels") || root.contains("worlds"))) ||
         (root.contains("layerInstances") && root.contains("pxWid"));
}

absl::Status Read(const Specimen& specimen, ImportJob& job) {
  job.frame() = {.y_down = true, .units = "pixels"};
  if (!specimen.json->contains("defs"))
    job.Remark("a level's own file lacks the names of IntGrid values; its project has them");
  SKULK_ASSIGN_OR_RETURN(const Definitions definitions, ReadDefinitions(*specimen.json));
  Builder builder(job);
  builder.Declare(definitions);
  SKULK_ASSIGN_OR_RETURN(const std::vector<Level> levels,
                         ReadLevels(*specimen.json, definitions, job));
  return builder.Run(levels);
}

}  // namespace skulk::ldtk
