// One of an analysis's maps, drawn over its level.
#pragma once

#include <string>

#include "server/report/map_sheet.h"

namespace skulk {

struct HeatMap {
  v1::MapKind kind = v1::MAP_KIND_UNSPECIFIED;
  v1::Strategy strategy = v1::STRATEGY_UNSPECIFIED;
  Polyline path;  // A hider's, to draw on top. May be empty.
};

// Which cell stands for a block of such a map, so that no small hiding place drops out.
Raster::Keep BestForHider(v1::MapKind kind);

// It needs MapBytes. An error's message begins with the request's field at fault.
absl::StatusOr<std::string> DrawHeatMap(const Subject& subject, const HeatMap& map,
                                        const ImageStyle& style, const Context& context);

}  // namespace skulk
