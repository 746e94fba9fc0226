#include "core/import/plans/geojson/features.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/formats/json_cursor.h"
#include "core/formats/text.h"

namespace skulk::geojson {
namespace {

using nlohmann::json;
using Shapes = std::vector<ImportedShape>;

std::string TypeOf(const json& value) {
  const auto type = value.find("type");
  return type != value.end() && type->is_string() ? Lower(type->get<std::string>()) : "";
}

// An error begins where the path to the position ends. A height is passed over.
absl::StatusOr<Point> PositionOf(const json& value) {
  if (!value.is_array() || value.size() < 2 || !value[0].is_number() || !value[1].is_number())
    return Expected("a position such as [5.72, 45.18]", value);
  const Point point = {value[0].get<double>(), value[1].get<double>()};
  SKULK_RETURN_IF_ERROR(CheckPoint("", point));
  return point;
}

Polyline ReadLine(const JsonCursor& value) {
  Polyline line;
  if (!value.json().is_array()) {
    value.Check(Expected("a list of positions", value.json()));
    return line;
  }
  size_t index = 0;
  for (const json& position : value.json()) {
    const absl::StatusOr<Point> point = PositionOf(position);
    if (!point.ok()) {
      value.Check(Within(fmt::format("[{}]", index), point.status()));
      return {};
    }
    if (line.empty() || line.back() != *point) line.push_back(*point);
    ++index;
  }
  return line;
}

void ReadSingle(std::string_view type, const JsonCursor& coordinates, Shapes& shapes) {
  if (coordinates.json().empty()) return;
  if (type == "point") {
    const absl::StatusOr<Point> point = PositionOf(coordinates.json());
    coordinates.Check(point.status());
    if (point.ok()) shapes.emplace_back(*point);
  } else if (type == "linestring") {
    if (Polyline line = ReadLine(coordinates); line.size() > 1)
      shapes.emplace_back(std::move(line));
  } else {
    Polygon polygon;
    for (const JsonCursor& each : coordinates.Items()) {
      Ring ring = ReadLine(each);
      if (ring.size() > 1 && ring.back() == ring.front()) ring.pop_back();
      if (polygon.outline.empty()) {
        if (ring.size() < 2) return;
        polygon.outline = std::move(ring);
      } else if (ring.size() > 2) {
        polygon.holes.push_back(std::move(ring));
      }
    }
    if (!polygon.outline.empty()) shapes.emplace_back(std::move(polygon));
  }
}

bool IsSingle(std::string_view type) {
  return type == "point" || type == "linestring" || type == "polygon";
}

bool IsMultiple(std::string_view type) {
  return type.starts_with("multi") && IsSingle(type.substr(5));
}

// The JSON parser has bounded the nesting.
void ReadGeometry(const JsonCursor& geometry, Shapes& shapes) {
  if (!geometry) return;
  const std::string type = Lower(geometry["type"].Text());
  if (type == "geometrycollection") {
    for (const JsonCursor& each : geometry["geometries"].Items()) ReadGeometry(each, shapes);
  } else if (!IsSingle(type) && !IsMultiple(type)) {
    geometry["type"].Fail(
        fmt::format("{} is not one of GeoJSON's geometries", Quoted(geometry["type"].Text())));
  } else if (!geometry.json().contains("coordinates")) {
    geometry["coordinates"].Fail("is missing");
  } else if (IsSingle(type)) {
    ReadSingle(type, geometry["coordinates"], shapes);
  } else {
    for (const JsonCursor& each : geometry["coordinates"].Items())
      ReadSingle(type.substr(5), each, shapes);
  }
}

// A list reads as OpenStreetMap writes one, with semicolons.
std::string TextOf(const json& value) {
  if (value.is_string()) return std::string(Trim(value.get_ref<const std::string&>()));
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_number() || value.is_boolean()) return value.dump();
  std::string text;
  if (!value.is_array()) return text;
  for (const json& item : value) {
    if (item.is_primitive()) text += (text.empty() ? "" : ";") + TextOf(item);
  }
  return text;
}

void ReadProperties(const json& properties, Feature& feature) {
  if (!properties.is_object()) return;
  for (const auto& [key, value] : properties.items()) {
    // Some converters keep OpenStreetMap's tags one step down.
    if (key == "tags" && value.is_object()) {
      ReadProperties(value, feature);
    } else if (std::string text = TextOf(value); !text.empty()) {
      feature.properties.emplace_back(Lower(Trim(key)), std::move(text));
    }
  }
}

void ReadObject(const JsonCursor& object, int& count, std::vector<Feature>& features) {
  const std::string type = TypeOf(object.json());
  if (object.json().is_array() || type == "featurecollection") {
    const JsonCursor list = object.json().is_array() ? object : object["features"];
    for (const JsonCursor& each : list.Items()) ReadObject(each, count, features);
    return;
  }
  Feature feature = {.number = ++count};
  if (type == "feature" || object["geometry"]) {
    ReadGeometry(object["geometry"], feature.shapes);
    ReadProperties(object["properties"].json(), feature);
    if (std::string id = TextOf(object["id"].json()); !id.empty() && id != feature["id"])
      feature.properties.emplace_back("id", std::move(id));
  } else {
    ReadGeometry(object, feature.shapes);
  }
  if (!feature.shapes.empty()) features.push_back(std::move(feature));
}

}  // namespace

std::string_view Feature::operator[](std::string_view key) const {
  for (const auto& [each, value] : properties) {
    if (each == key) return value;
  }
  return {};
}

bool IsGeoJson(const json& root) {
  if (root.is_array()) return !root.empty() && TypeOf(root[0]) == "feature";
  const std::string type = TypeOf(root);
  return type == "featurecollection" || type == "feature" || type == "geometrycollection" ||
         IsSingle(type) || IsMultiple(type);
}

absl::StatusOr<std::vector<Feature>> ReadFeatures(const json& root) {
  absl::Status status;
  std::vector<Feature> features;
  int count = 0;
  if (root.is_array()) {
    for (size_t i = 0; i < root.size(); ++i) {
      ReadObject(JsonCursor(root[i], status), count, features);
      if (!status.ok()) return Within(fmt::format("[{}].", i), status);
    }
  } else {
    ReadObject(JsonCursor(root, status), count, features);
  }
  SKULK_RETURN_IF_ERROR(status);
  return features;
}

std::string CrsOf(const json& root) {
  absl::Status unused;
  const JsonCursor crs = JsonCursor(root, unused)["crs"];
  if (const JsonCursor code = crs["properties"]["code"]) return "EPSG:" + TextOf(code.json());
  for (const char* key : {"name", "urn", "href"}) {
    if (const JsonCursor name = crs["properties"][key]) return TextOf(name.json());
  }
  return TextOf(crs.json());
}

void ForEachPoint(std::span<Feature> features, absl::FunctionRef<void(Point&)> visit) {
  for (Feature& feature : features) {
    for (ImportedShape& shape : feature.shapes) {
      if (auto* point = std::get_if<Point>(&shape)) visit(*point);
      if (auto* line = std::get_if<Polyline>(&shape)) std::ranges::for_each(*line, visit);
      if (auto* polygon = std::get_if<Polygon>(&shape)) {
        std::ranges::for_each(polygon->outline, visit);
        for (Ring& hole : polygon->holes) std::ranges::for_each(hole, visit);
      }
    }
  }
}

}  // namespace skulk::geojson
