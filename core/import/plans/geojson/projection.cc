#include "core/import/plans/geojson/projection.h"

#include <GeographicLib/LocalCartesian.hpp>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::geojson {
namespace {

using Coordinates = ImportOptions::Coordinates;

// In degrees. As plain units the first would be a speck, and as degrees the second a province.
constexpr double kSurelyDegrees = 0.25;
constexpr double kSurelyPlain = 2;
// From the origin. The plane shortens lengths there by 0.3%.
constexpr double kFarthestMetres = 500'000;

enum class Crs { kUnknown, kGeographic, kWebMercator, kProjected };

Crs Classified(std::string_view name) {
  const std::string text = Lower(name);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if (has("crs84") || has("crs83") || has("crs:84") || text == "wgs84") return Crs::kGeographic;
  if (!has("epsg")) return Crs::kUnknown;
  const double code = ParseNumber(text.substr(text.find_last_of(":/") + 1)).value_or(0);
  if (code == 3857 || code == 3785 || code == 900913) return Crs::kWebMercator;
  if (code == 0) return Crs::kUnknown;
  return code >= 4000 && code < 5000 ? Crs::kGeographic : Crs::kProjected;
}

struct Extent {
  Box plain;
  Box degrees;  // Each longitude is within a half turn of the first, across the antimeridian too.

  bool CouldBeDegrees() const {
    return plain.min.x >= -360 && plain.max.x <= 360 && plain.min.y >= -90 && plain.max.y <= 90;
  }
};

Extent ExtentOf(std::span<Feature> features) {
  Extent extent;
  double first = 0;
  ForEachPoint(features, [&](const Point& point) {
    if (extent.plain.IsEmpty()) first = point.x;
    extent.plain.Add(point);
    extent.degrees.Add({point.x - 360 * std::round((point.x - first) / 360), point.y});
  });
  return extent;
}

absl::StatusOr<Coordinates> GuessCoordinates(const Extent& extent, Crs crs, ImportJob& job) {
  const double span = std::max(extent.degrees.Width(), extent.degrees.Height());
  const auto plain_since = [&](std::string_view reason) {
    job.Remark(fmt::format("the coordinates are taken as plain x and y, since {}", reason));
    return Coordinates::kPlain;
  };
  if (!extent.CouldBeDegrees()) return plain_since("they are beyond the range of degrees");
  if (span < (crs == Crs::kGeographic ? kSurelyPlain : kSurelyDegrees)) {
    job.Remark("the coordinates are taken as longitude and latitude, and projected to metres");
    return Coordinates::kDegrees;
  }
  if (crs == Crs::kProjected || crs == Crs::kWebMercator)
    return plain_since("the file's crs is a projected one");
  if (crs == Crs::kUnknown && span >= kSurelyPlain)
    return plain_since("as degrees they would span hundreds of kilometres");
  return FailedPrecondition(
      "coordinates: they span {:.3g}, which could be plain x and y, or {:.0f} km in degrees; give "
      "\"plain\" or \"degrees\"",
      span, span * 111);
}

absl::Status ProjectDegrees(std::span<Feature> features, const Extent& extent, Frame& frame) {
  if (!extent.CouldBeDegrees()) {
    return InvalidArgument(
        "coordinates: they run from {} to {}, which cannot be longitude and then latitude",
        ToString(extent.plain.min), ToString(extent.plain.max));
  }
  // Rounded, so that it can be written down.
  const Point middle = (extent.degrees.min + extent.degrees.max) / 2;
  const Point origin = {std::round(std::remainder(middle.x, 360) * 1e7) / 1e7,
                        std::round(middle.y * 1e7) / 1e7};
  const GeographicLib::LocalCartesian plane(origin.y, origin.x);
  double farthest = 0;
  ForEachPoint(features, [&](Point& point) {
    double up = 0;
    plane.Forward(point.y, point.x, 0, point.x, point.y, up);
    farthest = std::max(farthest, std::hypot(point.x, point.y, up));
  });
  if (farthest > kFarthestMetres) {
    return TooLarge(
        "coordinates: as degrees they reach {:.0f} km from their middle; the limit is {} km",
        farthest / 1000, kFarthestMetres / 1000);
  }
  frame = {.units = "m", .origin_degrees = origin};
  return absl::OkStatus();
}

}  // namespace

absl::Status Project(std::span<Feature> features, std::string_view crs, ImportJob& job) {
  const Extent extent = ExtentOf(features);
  Coordinates coordinates = job.options().coordinates;
  if (coordinates == Coordinates::kUnknown) {
    SKULK_ASSIGN_OR_RETURN(coordinates, GuessCoordinates(extent, Classified(crs), job));
  }
  if (coordinates == Coordinates::kDegrees) return ProjectDegrees(features, extent, job.frame());
  if (Classified(crs) == Crs::kWebMercator && !job.options().scale) {
    constexpr double kEarthRadius = 6378137;
    job.Remark(fmt::format("Web Mercator stretches lengths; a scale of {:.4f} gives metres here",
                           1 / std::cosh(extent.plain.min.y / kEarthRadius)));
  }
  return absl::OkStatus();
}

}  // namespace skulk::geojson
