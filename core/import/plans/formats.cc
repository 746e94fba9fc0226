#include "core/import/formats.h"

#include "core/import/plans/geojson/geojson.h"
#include "core/import/plans/svg/svg.h"
#include "core/import/plans/uvtt.h"

namespace skulk {

std::vector<Format> PlanFormats() {
  return {{"SVG", svg::Recognises, svg::Read, {"curve_tolerance"}},
          {"Universal VTT", uvtt::Recognises, uvtt::Read, {"pick"}, uvtt::WithoutPicture},
          {"GeoJSON", geojson::Recognises, geojson::Read, {"pick", "coordinates"}},
          {"TopoJSON", geojson::IsTopoJson, geojson::RefuseTopoJson, {"pick", "coordinates"}}};
}

}  // namespace skulk
