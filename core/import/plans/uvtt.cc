#include "core/import/plans/uvtt.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/formats/json_cursor.h"
#include "core/formats/text.h"
#include "core/geometry/rings.h"
#include "core/import/plans/mentions.h"
#include "core/import/plans/openings.h"

namespace skulk::uvtt {
namespace {

// A closed outline of up to so many squares is a pillar or a crate; a larger may be walked in.
constexpr double kLargestSolidObject = 16;
// Dungeondraft traces an object's picture, and stops a pixel short of where it began.
constexpr double kWidestSeam = 0.02;

struct Item {
  ImportedShape shape;
  Box box;
  std::vector<PartId> parts;
  std::string name;
  bool is_portal = false;
  bool is_open = false;
};

Point ReadPoint(const JsonCursor& value) {
  const Point point = {value["x"].Number(), value["y"].Number()};
  value.Check(CheckPoint("", point));
  return point;
}

Item ReadChain(const JsonCursor& value) {
  Polyline line;
  Box box;
  for (const JsonCursor& each : value.Items()) {
    const Point point = ReadPoint(each);
    if (line.empty() || line.back() != point) line.push_back(point);
    box.Add(point);
  }
  return {std::move(line), box};
}

void ReadWalls(const JsonCursor& root, Catalogue& catalogue, std::vector<Item>& items) {
  for (const bool is_object : {false, true}) {
    const std::string key = is_object ? "objects_line_of_sight" : "line_of_sight";
    const PartId part = catalogue.Declare("layer", key);
    catalogue.Guess(part, Role::kWall, "the format keeps what blocks sight there");
    for (const JsonCursor& chain : root[key].Items()) {
      Item item = ReadChain(chain);
      const Polyline& line = std::get<Polyline>(item.shape);
      if (line.size() < 2) continue;
      const bool is_solid = is_object && line.size() > 3 &&
                            Distance(line.front(), line.back()) <= kWidestSeam &&
                            std::abs(SignedArea(line)) <= kLargestSolidObject;
      if (is_solid) item.shape = Polygon{SimplifyRing(line)};
      catalogue.Count(part, is_solid ? "polygon" : "polyline");
      item.parts = {part};
      items.push_back(std::move(item));
    }
  }
}

void ReadPortals(const JsonCursor& root, ImportJob& job, std::vector<Item>& items) {
  Catalogue& catalogue = job.catalogue();
  const plans::Mentions mentions(job.options());
  const PartId all = catalogue.Declare("layer", "portals");
  catalogue.Guess(all, Role::kDoor, "the format does not tell doors from windows");
  const PartId closed = catalogue.Declare("state", "closed portals");
  const PartId open = catalogue.Declare("state", "open portals");
  int number = 0;
  for (const JsonCursor& portal : root["portals"].Items()) {
    if (!portal["bounds"]) portal["bounds"].Fail("is missing; give the portal's two ends");
    Item item = ReadChain(portal["bounds"]);
    item.name = fmt::format("door{}", ++number);
    if (std::get<Polyline>(item.shape).size() < 2) continue;
    item.is_portal = true;
    item.is_open = portal["closed"] && !portal["closed"].Flag();
    item.parts = {all, item.is_open ? open : closed};
    if (mentions.Has("portal", item.name)) {
      item.parts.push_back(catalogue.Declare("portal", item.name));
      catalogue.Guess(item.parts.back(), Role::kNone, "");
    }
    for (const PartId part : item.parts) catalogue.Count(part, "portal");
    items.push_back(std::move(item));
  }
}

void ReadLights(const JsonCursor& root, Catalogue& catalogue, std::vector<Item>& items) {
  const PartId part = catalogue.Declare("layer", "lights");
  int number = 0;
  for (const JsonCursor& light : root["lights"].Items()) {
    if (!light["position"]) continue;
    const Point point = ReadPoint(light["position"]);
    catalogue.Count(part, "light");
    items.push_back({point, {point, point}, {part}, fmt::format("light{}", ++number)});
  }
}

// Empty if the file does not say.
Box ReadExtent(const JsonCursor& resolution) {
  const JsonCursor origin = resolution["map_origin"];
  const JsonCursor size = resolution["map_size"];
  if (!size) return {};
  const Point corner = origin ? ReadPoint(origin) : Point();
  const Point squares = ReadPoint(size);
  return squares.x > 0 && squares.y > 0 ? Box{corner, corner + squares} : Box();
}

bool Meet(const Box& floor, const Item& item) { return floor.Meets({item.box.min, item.box.max}); }

// A cropped export keeps the walls of the whole map, so there are two floors to choose from.
absl::StatusOr<Box> ChooseFloor(const Box& picture, std::span<const Item> items, ImportJob& job) {
  Box whole = picture;
  bool has_walls = false;
  bool has_walls_in_picture = false;
  bool has_walls_outside = false;
  for (const Item& item : items) {
    if (std::holds_alternative<Point>(item.shape)) continue;
    whole.Add(item.box.min);
    whole.Add(item.box.max);
    has_walls = true;
    (Meet(picture, item) ? has_walls_in_picture : has_walls_outside) = true;
  }
  if (whole.IsEmpty())
    return InvalidArgument("resolution.map_size: give the map's size in squares");
  if (has_walls_outside && !picture.IsEmpty()) {
    job.OfferPick("picture", "the part of the map that was exported");
    job.OfferPick("whole", "the box around the picture and every wall");
  }
  if (!has_walls) job.Remark("the file has no walls, so the level is an open floor");

  const std::string pick = Lower(Trim(job.options().pick));
  if (!pick.empty() && pick != "picture" && pick != "whole") {
    return FailedPrecondition(R"(pick: got {}; give "picture" or "whole")",
                              Quoted(job.options().pick));
  }
  if (pick == "whole" || picture.IsEmpty()) return whole;
  if (pick.empty() && has_walls && !has_walls_in_picture) {
    job.Remark(
        "no wall is in the picture, so the floor is the box around the picture and them all");
    return whole;
  }
  if (has_walls_outside) {
    job.Remark(R"(what lies outside the picture is left out; pick "whole" to keep it)");
  }
  return picture;
}

absl::Status AddItems(std::vector<Item> items, ImportJob& job) {
  std::vector<ImportedShape> walls;
  std::vector<plans::Opening> openings;
  std::vector<const Item*> portals;
  for (Item& item : items) {
    const Role role = job.catalogue().RoleOf(item.parts);
    if (role == Role::kWall) {
      walls.push_back(std::move(item.shape));
    } else if (item.is_portal && (role == Role::kDoor || role == Role::kMovementOnly)) {
      openings.push_back({item.shape});
      portals.push_back(&item);
    } else {
      SKULK_RETURN_IF_ERROR(job.Add(role, std::move(item.shape), {item.name}));
    }
  }
  // An object that stands in a doorway is not opened with the door.
  const auto objects = std::ranges::stable_partition(
      walls, [](const ImportedShape& each) { return std::holds_alternative<Polyline>(each); });
  if (!objects.empty()) job.Remark("small objects with closed outlines are taken as solid");
  for (ImportedShape& object : objects)
    SKULK_RETURN_IF_ERROR(job.Add(Role::kWall, std::move(object)));
  walls.erase(objects.begin(), objects.end());
  SKULK_ASSIGN_OR_RETURN(walls, plans::CutOpenings(std::move(walls), openings, job.context()));
  for (ImportedShape& wall : walls) SKULK_RETURN_IF_ERROR(job.Add(Role::kWall, std::move(wall)));

  for (size_t i = 0; i < portals.size(); ++i) {
    const Item& portal = *portals[i];
    const Role role = job.catalogue().RoleOf(portal.parts);
    SKULK_RETURN_IF_ERROR(job.Add(role, portal.shape, {portal.name, portal.is_open}));
    for (ImportedShape& leaf : openings[i].leaves) {
      job.Remark("a wall that runs through a portal is opened there");
      SKULK_RETURN_IF_ERROR(job.Add(role, std::move(leaf), {portal.name, portal.is_open, true}));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool Recognises(const Specimen& specimen) {
  if (specimen.json == nullptr || !specimen.json->contains("resolution")) return false;
  const nlohmann::json& resolution = specimen.json->at("resolution");
  return specimen.json->contains("line_of_sight") || resolution.contains("pixels_per_grid") ||
         resolution.contains("map_size");
}

absl::Status Read(const Specimen& specimen, ImportJob& job) {
  absl::Status status;
  const JsonCursor root(*specimen.json, status);
  std::vector<Item> items;
  ReadWalls(root, job.catalogue(), items);
  ReadPortals(root, job, items);
  ReadLights(root, job.catalogue(), items);
  const Box picture = ReadExtent(root["resolution"]);
  SKULK_RETURN_IF_ERROR(status);
  SKULK_ASSIGN_OR_RETURN(const Box floor, ChooseFloor(picture, items, job));
  SKULK_RETURN_IF_ERROR(job.Decide());

  job.frame().y_down = true;
  job.frame().units = "squares";
  job.AllowNoWalls();
  job.AddUsualFloor({CornersOf(floor)});
  if (!HasSelectors(job.options(), Role::kFloor))
    std::erase_if(items, [&](const Item& item) { return !Meet(floor, item); });
  return AddItems(std::move(items), job);
}

std::optional<std::string> WithoutPicture(std::string_view bytes) {
  constexpr size_t kSmall = 1 << 16;
  constexpr std::string_view kKey = R"("image")";
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (bytes.size() < kSmall || first == std::string_view::npos || bytes[first] != '{')
    return std::nullopt;
  const size_t key = bytes.find(kKey);
  if (key == std::string_view::npos) return std::nullopt;
  const size_t colon = bytes.find_first_not_of(kBlanks, key + kKey.size());
  if (colon == std::string_view::npos || bytes[colon] != ':') return std::nullopt;
  const size_t open = bytes.find_first_not_of(kBlanks, colon + 1);
  if (open == std::string_view::npos || bytes[open] != '"') return std::nullopt;
  const size_t close = bytes.find('"', open + 1);
  if (close == std::string_view::npos || close - open < kSmall || bytes[close - 1] == '\\')
    return std::nullopt;
  std::string rest(bytes.substr(0, open + 1));
  rest += bytes.substr(close);
  if (rest.find(R"("pixels_per_grid")") == std::string::npos) return std::nullopt;
  return rest;
}

}  // namespace skulk::uvtt
