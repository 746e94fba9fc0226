#include "core/import/plans/geojson/geojson.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/plans/filler.h"
#include "core/import/plans/geojson/parts.h"
#include "core/import/plans/geojson/projection.h"
#include "core/import/plans/geojson/storeys.h"
#include "core/import/plans/openings.h"

namespace skulk::geojson {
namespace {

using Shape = ImportedShape;

constexpr double kUsualWidth = 0.9;  // Of a door, in metres.

std::string_view NameOf(const Feature& feature) {
  return feature["name"].empty() ? feature["ref"] : feature["name"];
}

// OpenStreetMap's door=no is a doorway with nothing in it.
bool StartsOpen(const Feature& feature) {
  const std::string open = Lower(feature["open"]);
  return feature["door"] == "no" || open == "true" || open == "yes" || open == "1" ||
         Lower(feature["state"]) == "open";
}

// Water or a fence blocks only movement too, but opens no wall.
bool IsWindow(const Feature& feature) {
  return std::ranges::any_of(feature.properties, [](const auto& property) {
    return RoleNamedBy(property.first) == Role::kMovementOnly ||
           RoleNamedBy(property.second) == Role::kMovementOnly;
  });
}

std::optional<double> WidthOf(const Feature& feature) {
  std::string text(feature["width"].empty() ? feature["door:width"] : feature["width"]);
  std::ranges::replace(text, ',', '.');
  const bool is_in_centimetres = text.ends_with("cm");
  if (text.ends_with('m')) text.resize(text.size() - (is_in_centimetres ? 2 : 1));
  const double width = ParseNumber(Trim(text)).value_or(0) / (is_in_centimetres ? 100 : 1);
  if (width > 0 && width < kMaxMagnitude) return width;
  return std::nullopt;
}

// Holds walls, doors and windows back until it has them all, to cut the one out of the other.
class Builder {
 public:
  Builder(const Parts& parts, ImportJob& job) : parts_(parts), job_(job), filler_(job.context()) {}

  absl::Status AddFeature(const Feature& feature, const FeatureParts& parts) {
    const Catalogue& catalogue = job_.catalogue();
    std::map<size_t, Role> roles;
    for (const auto& [kind, part] : parts_.of_geometry) {
      std::vector<PartId> all = {part};
      all.insert(all.end(), parts.whole.begin(), parts.whole.end());
      roles[kind] = catalogue.RoleOf(all);
    }
    const bool is_ignored = std::ranges::any_of(
        parts.whole, [&](PartId part) { return catalogue.parts()[part].role == Role::kIgnored; });
    Role outline_role = is_ignored ? Role::kNone : catalogue.RoleOf(parts.outline);

    std::vector<const Polygon*> polygons;
    for (const Shape& shape : feature.shapes) {
      const Role role = roles[shape.index()];
      if (const auto* polygon = std::get_if<Polygon>(&shape)) {
        polygons.push_back(polygon);
        if (parts.is_room && role == Role::kWall) {
          outline_role = role;
          continue;
        }
      } else if (std::holds_alternative<Polyline>(shape) && outline_role != role) {
        // Converters write a room as a line when they do not know its tag for an area's.
        SKULK_RETURN_IF_ERROR(Add(outline_role, shape, feature));
      }
      SKULK_RETURN_IF_ERROR(Add(role, shape, feature));
    }
    if (outline_role == Role::kNone) return absl::OkStatus();
    has_outlines_ |= parts.is_room && outline_role == Role::kWall;
    SKULK_ASSIGN_OR_RETURN(std::vector<Ring> rings, OutlinesOf(polygons));
    for (Ring& ring : rings)
      SKULK_RETURN_IF_ERROR(Add(outline_role, Closed(std::move(ring)), feature));
    return absl::OkStatus();
  }

  absl::Status Finish() {
    SKULK_ASSIGN_OR_RETURN(walls_,
                           plans::CutOpenings(std::move(walls_), openings_, job_.context()));
    for (Shape& wall : walls_) SKULK_RETURN_IF_ERROR(job_.Add(Role::kWall, std::move(wall)));
    int64_t adrift = 0;
    for (size_t i = 0; i < openings_.size(); ++i) {
      plans::Opening& opening = openings_[i];
      const auto [role, feature] = owners_[i];
      if (!opening.leaves.empty()) job_.Remark("a door or window on a wall opens the wall there");
      if (!std::holds_alternative<Point>(opening.shape)) {
        opening.leaves.push_back(std::move(opening.shape));
      } else if (opening.leaves.empty()) {
        ++adrift;
      } else {
        last_[role] = nullptr;
        if (!WidthOf(*feature))
          job_.Remark(fmt::format("a door or window that is a point with no width is {} wide",
                                  kUsualWidth));
      }
      for (Shape& leaf : opening.leaves)
        SKULK_RETURN_IF_ERROR(AddNamed(role, std::move(leaf), *feature));
      if (has_floor_ && !opening.sill.empty())
        SKULK_RETURN_IF_ERROR(job_.Add(Role::kFloor, Polygon{std::move(opening.sill)}));
    }
    if (has_outlines_ && adrift == std::ssize(openings_))
      job_.Remark("no door is drawn on any room's wall, so each room is sealed");
    if (adrift > 0)
      job_.Remark(
          fmt::format("doors or windows that are points on no wall are left out: {}", adrift));
    return absl::OkStatus();
  }

 private:
  // Of their union: a room that was split at the antimeridian has no wall along the seam.
  absl::StatusOr<std::vector<Ring>> OutlinesOf(std::span<const Polygon* const> polygons) {
    std::vector<Ring> rings;
    for (const Polygon* polygon : polygons)
      std::ranges::move(plans::RingsOf(*polygon), std::back_inserter(rings));
    if (polygons.size() < 2) return rings;
    SKULK_ASSIGN_OR_RETURN(const std::vector<Polygon> joined,
                           filler_.Fill(rings, plans::FillRule::kNonZero));
    rings.clear();
    for (const Polygon& polygon : joined)
      std::ranges::move(plans::RingsOf(polygon), std::back_inserter(rings));
    return rings;
  }

  absl::Status Add(Role role, Shape shape, const Feature& feature) {
    const auto* line = std::get_if<Polyline>(&shape);
    const bool is_area = line != nullptr ? line->size() > 3 && line->front() == line->back()
                                         : std::holds_alternative<Polygon>(shape);
    if (role == Role::kWall) {
      walls_.push_back(std::move(shape));
    } else if (role == Role::kDoor || (role == Role::kMovementOnly && IsWindow(feature))) {
      openings_.push_back({std::move(shape), 0});
      if (std::holds_alternative<Point>(openings_.back().shape))
        openings_.back().width = WidthOf(feature).value_or(kUsualWidth);
      owners_.emplace_back(role, &feature);
    } else if (is_area || (role != Role::kFloor && role != Role::kRegion)) {
      has_floor_ |= role == Role::kFloor;
      return AddNamed(role, std::move(shape), feature);
    }
    return absl::OkStatus();
  }

  absl::Status AddNamed(Role role, Shape shape, const Feature& feature) {
    if (role == Role::kNone) return absl::OkStatus();
    const bool joins = std::exchange(last_[role], &feature) == &feature &&
                       (role == Role::kDoor || role == Role::kRegion);
    return job_.Add(role, std::move(shape), {NameOf(feature), StartsOpen(feature), joins});
  }

  const Parts& parts_;
  ImportJob& job_;
  plans::Filler filler_;
  std::vector<Shape> walls_;
  std::vector<plans::Opening> openings_;
  std::vector<std::pair<Role, const Feature*>> owners_;  // Of each opening.
  std::map<Role, const Feature*> last_;
  bool has_floor_ = false;
  bool has_outlines_ = false;  // Of rooms, as walls.
};

}  // namespace

bool Recognises(const Specimen& specimen) {
  return specimen.json != nullptr && IsGeoJson(*specimen.json);
}

absl::Status Read(const Specimen& specimen, ImportJob& job) {
  SKULK_ASSIGN_OR_RETURN(std::vector<Feature> features, ReadFeatures(*specimen.json));
  if (features.empty()) return InvalidArgument("the file has no feature with any geometry");
  const absl::Status picked = PickStorey(features, job);
  const Parts parts = DeclareParts(features, job);
  SKULK_RETURN_IF_ERROR(job.Decide());
  SKULK_RETURN_IF_ERROR(picked);
  // Those of other storeys too, so that all storeys have one origin.
  SKULK_RETURN_IF_ERROR(Project(features, CrsOf(*specimen.json), job));
  Builder builder(parts, job);
  for (size_t i = 0; i < features.size(); ++i) {
    if (features[i].is_on_storey)
      SKULK_RETURN_IF_ERROR(builder.AddFeature(features[i], parts.of_feature[i]));
  }
  return builder.Finish();
}

bool IsTopoJson(const Specimen& specimen) {
  return specimen.json != nullptr && specimen.json->contains("type") &&
         specimen.json->at("type") == "Topology";
}

absl::Status RefuseTopoJson(const Specimen& /*specimen*/, ImportJob& /*job*/) {
  return InvalidArgument("TopoJSON is not supported; convert it to GeoJSON, as topo2geo does");
}

}  // namespace skulk::geojson
