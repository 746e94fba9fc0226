#include "core/import/plans/geojson/parts.h"

#include <array>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/plans/mentions.h"
#include "core/import/words.h"

namespace skulk::geojson {
namespace {

// By the index of a shape's alternative.
constexpr std::array<std::string_view, 3> kNouns = {"polygon", "polyline", "point"};
constexpr std::array<std::string_view, 3> kGeometries = {"Polygon", "LineString", "Point"};

// Its value says what a feature is.
bool IsClassKey(std::string_view key) {
  return IsAmong(key, {"type", "kind", "class", "category", "layer", "role", "feature_type",
                       "indoor", "buildingpart", "barrier"});
}

bool IsBookkeeping(std::string_view key) {
  return key.starts_with('@') || key.starts_with("addr:") || key.starts_with("source") ||
         IsAmong(key, {"id", "fid", "osm_id", "uid", "user", "version", "changeset", "timestamp",
                       "level", "repeat_on"});
}

// Of two parts with roles, that of higher rank decides.
int RankOf(std::string_view key) {
  if (IsAmong(key, {"name", "ref", "id", "@id"})) return 3;
  if (IsAmong(key, {"room", "amenity", "shop"})) return 2;
  return IsClassKey(key) ? 1 : 0;
}

bool IsRoom(std::string_view key, std::string_view value) {
  return IsClassKey(key) && Lower(value) == "room";
}

bool IsPassage(std::string_view key, std::string_view value) {
  return IsClassKey(key) && (IsAmong(Lower(value), {"corridor", "hallway", "hall", "walkway"}) ||
                             (key == "indoor" && IsAmong(value, {"area", "level"})));
}

// What the storey holds, as far as a guess depends on it.
struct Survey {
  bool has_spaces = false;
  bool has_passages = false;
  bool has_drawn_walls = false;
  bool has_transit = false;  // Where a route is a bus's.
  int64_t features = 0;
  std::map<std::string_view, std::map<std::string_view, int64_t>> uses;  // By key and value.
};

Survey SurveyOf(std::span<const Feature> features) {
  Survey survey;
  for (const Feature& feature : features) {
    if (!feature.is_on_storey) continue;
    ++survey.features;
    for (const auto& [key, value] : feature.properties) {
      if (++survey.uses[key][value] > 1) continue;
      survey.has_passages |= IsPassage(key, value);
      survey.has_spaces |= survey.has_passages || IsRoom(key, value);
      survey.has_drawn_walls |= IsClassKey(key) && RoleNamedBy(value) == Role::kWall;
      survey.has_transit |= key == "route";
    }
  }
  return survey;
}

struct Guess {
  Role role = Role::kNone;
  std::string_view reason;
};

// Whether the file's rooms stand for their walls and floors, and are not just labels among walls.
bool AreSpacesTheLevel(std::string_view key, const Survey& survey) {
  return key == "indoor" || key == "buildingpart" || !survey.has_drawn_walls;
}

Guess GuessOf(std::string_view key, std::string_view given, const Survey& survey) {
  using enum Role;
  const std::string value = Lower(given);
  if (IsRoom(key, value) || IsPassage(key, value)) {
    return AreSpacesTheLevel(key, survey) ? Guess{kFloor, "people walk in rooms and corridors"}
                                          : Guess();
  }
  if (key == "building" && !IsAmong(value, {"no", "roof"})) {
    if (!survey.has_spaces) return {kWall, "a building with no rooms is seen from outside"};
    if (!survey.has_passages) return {kFloor, "the rooms are in it, and no corridor is drawn"};
    return {};
  }
  if ((key == "door" && value != "false" && value != "0") ||
      (key == "entrance" && survey.has_spaces))
    return {kDoor, "OpenStreetMap marks doorways so"};
  if (IsClassKey(key) &&
      IsAmong(value, {"floor", "building_outline", "outline", "footprint", "walkable"}))
    return {kFloor, "its name says so"};
  if (IsClassKey(key) && IsAmong(value, {"column", "pillar"})) return {kWall, "its name says so"};
  const Role role = IsClassKey(key) || key == "name"
                        ? RoleNamedBy(value)
                        : RoleNamedBy(IsAmong(value, {"true", "yes", "1"}) ? key : "");
  return role == kRoute && survey.has_transit ? Guess() : Guess{role, "its name says so"};
}

// A list of every name, id and telephone number would hide the few that matter.
bool IsWorthListing(std::string_view key, int64_t uses, const Survey& survey) {
  const size_t values = survey.uses.at(key).size();
  if (IsClassKey(key)) return values <= 100;
  return !IsBookkeeping(key) && values <= 20 && (survey.features <= 20 || uses >= 3);
}

// The feature of polygons whose box holds everything else, if there is just one.
const Feature* EnclosingFeature(std::span<const Feature> features) {
  std::vector<Box> boxes(features.size());
  Box all;
  for (size_t i = 0; i < features.size(); ++i) {
    if (!features[i].is_on_storey) continue;
    for (const ImportedShape& shape : features[i].shapes) {
      const Box box = BoxOf(PointsOf(shape));
      for (const Point corner : {box.min, box.max}) {
        if (std::holds_alternative<Polygon>(shape)) boxes[i].Add(corner);
        all.Add(corner);
      }
    }
  }
  const auto holds_all = [&](const Box& box) { return box.min == all.min && box.max == all.max; };
  if (std::ranges::count_if(boxes, holds_all) != 1) return nullptr;
  const Feature& found = features[std::ranges::find_if(boxes, holds_all) - boxes.begin()];
  const auto is_polygon = [](const auto& shape) { return std::holds_alternative<Polygon>(shape); };
  return std::ranges::count_if(found.shapes, is_polygon) == 1 ? &found : nullptr;
}

class Declarer {
 public:
  Declarer(std::span<const Feature> features, ImportJob& job)
      : features_(features),
        job_(job),
        catalogue_(job.catalogue()),
        mentions_(job.options()),
        survey_(SurveyOf(features)) {}

  Parts Run() {
    // Messages show the first few parts, so those that say most come first.
    for (const bool is_class : {true, false}) {
      for (const auto& [key, values] : survey_.uses) {
        if (IsClassKey(key) != is_class) continue;
        for (const auto& [value, uses] : values) DeclareProperty(key, value, uses);
      }
    }
    parts_.of_feature.reserve(features_.size());
    for (const Feature& feature : features_) parts_.of_feature.push_back(PartsOf(feature));
    GuessFromGeometry();
    if (!unlisted_.empty()) {
      job_.Remark(
          fmt::format("some values are not listed, but can be chosen as KEY=VALUE: {}", unlisted_));
    }
    return std::move(parts_);
  }

 private:
  PartId Declare(std::string_view kind, std::string_view name, Guess guess = {}) {
    const PartId part = catalogue_.Declare(kind, name);
    catalogue_.Guess(part, guess.role, std::string(guess.reason));
    has_guess_ |= guess.role == Role::kWall || guess.role == Role::kFloor;
    return part;
  }

  void DeclareProperty(std::string_view key, std::string_view value, int64_t uses) {
    const std::string name = fmt::format("{}={}", key, value);
    const Guess guess = GuessOf(key, value, survey_);
    FeatureParts parts = {.is_room = IsRoom(key, value)};
    if (guess.role != Role::kNone || IsWorthListing(key, uses, survey_) ||
        mentions_.Has("property", name)) {
      parts.whole.push_back(Declare("property", name, guess));
    } else if (key != last_unlisted_ && (RankOf(key) > 0 || unlisted_.size() < 100)) {
      last_unlisted_ = key;
      if (RankOf(key) > 0 || !IsBookkeeping(key))
        unlisted_ += (unlisted_.empty() ? "" : ", ") + Legible(key, 40);
    }
    if (mentions_.HasWhole(value)) parts.whole.push_back(Declare("value", value));
    const std::string around = "around " + name;
    if (parts.is_room && AreSpacesTheLevel(key, survey_)) {
      parts.outline = {Declare("outline", around, {Role::kWall, "a room has walls all round"})};
    } else if (mentions_.HasWhole(around) || mentions_.HasWhole("outline:" + around)) {
      parts.outline = {Declare("outline", around)};
    }
    if (parts.is_room || !parts.whole.empty() || !parts.outline.empty())
      of_property_[{key, value}] = std::move(parts);
  }

  FeatureParts PartsOf(const Feature& feature) {
    FeatureParts parts;
    if (!feature.is_on_storey) {
      // A choice that suits one storey is no error on another.
      for (const auto& [key, value] : feature.properties) {
        const std::string name = fmt::format("{}={}", key, value);
        if (!of_property_.contains({key, value}) && mentions_.HasWhole(name))
          Declare("property", name);
      }
      return parts;
    }
    for (int rank = 0; rank <= 3; ++rank) {
      for (const auto& [key, value] : feature.properties) {
        if (RankOf(key) != rank) continue;
        const auto found = of_property_.find({key, value});
        if (found == of_property_.end()) continue;
        std::ranges::copy(found->second.whole, std::back_inserter(parts.whole));
        std::ranges::copy(found->second.outline, std::back_inserter(parts.outline));
        parts.is_room |= found->second.is_room;
      }
    }
    if (mentions_.HasWhole(fmt::format("feature:{}", feature.number)))
      parts.whole.push_back(Declare("feature", std::to_string(feature.number)));

    std::array<int64_t, 3> counts = {};
    for (const ImportedShape& shape : feature.shapes) ++counts[shape.index()];
    for (size_t kind = 0; kind < counts.size(); ++kind) {
      if (counts[kind] == 0) continue;
      if (!parts_.of_geometry.contains(kind))
        parts_.of_geometry[kind] = Declare("geometry", kGeometries[kind]);
      catalogue_.Count(parts_.of_geometry[kind], kNouns[kind], counts[kind]);
      for (const PartId part : parts.whole) catalogue_.Count(part, kNouns[kind], counts[kind]);
    }
    for (const PartId part : parts.outline) catalogue_.Count(part, "outline", counts[0]);
    return parts;
  }

  // Bare geometry reads as WKT does: the outermost polygon is the floor, and the rest are walls.
  void GuessFromGeometry() {
    const bool is_bare = std::ranges::all_of(
        survey_.uses, [](const auto& entry) { return IsBookkeeping(entry.first); });
    if (has_guess_ || (!is_bare && survey_.features > 1)) return;
    const Feature* floor = EnclosingFeature(features_);
    if (floor == nullptr && parts_.of_geometry.contains(0)) return;
    if (floor != nullptr) {
      const PartId part = Declare("feature", std::to_string(floor->number),
                                  {Role::kFloor, "it encloses everything else"});
      std::vector<PartId>& parts = parts_.of_feature[floor - features_.data()].whole;
      if (std::ranges::count(parts, part) == 0) {
        catalogue_.Count(part, "polygon");
        parts.push_back(part);
      }
    }
    for (const auto& [kind, part] : parts_.of_geometry) {
      if (kind == 1 || (kind == 0 && survey_.features > 1))
        catalogue_.Guess(part, Role::kWall, "no property tells the shapes apart");
    }
  }

  std::span<const Feature> features_;
  ImportJob& job_;
  Catalogue& catalogue_;
  plans::Mentions mentions_;
  Survey survey_;
  std::map<std::pair<std::string_view, std::string_view>, FeatureParts> of_property_;
  Parts parts_;
  bool has_guess_ = false;
  std::string unlisted_;  // Some of the keys.
  std::string_view last_unlisted_;
};

}  // namespace

Parts DeclareParts(std::span<const Feature> features, ImportJob& job) {
  return Declarer(features, job).Run();
}

}  // namespace skulk::geojson
