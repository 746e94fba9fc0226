#include "server/report/heat_map.h"

#include "core/base/status.h"
#include "server/jobs/map_artifacts.h"
#include "server/report/map_designs.h"

namespace skulk {
namespace {

constexpr Colour kPath = {0xD81B9A};

// The best cell of a block stands for it.
Raster RasterFor(v1::MapKind kind, const Grid& grid, const ImageStyle& style) {
  // A cut is often one cell thick, which a fine grid would make too thin to see.
  constexpr int kBlocksAcrossCut = 400;
  switch (kind) {
    case v1::MAP_KIND_BOTTLENECKS:
      return {grid, kBlocksAcrossCut, Raster::Keep::kSmallest};
    case v1::MAP_KIND_SPOTS:
    case v1::MAP_KIND_WALKING:
    case v1::MAP_KIND_AMBUSHES:
    case v1::MAP_KIND_LEAST_SPEED:
      return {grid, Raster::BlocksAcross(style), Raster::Keep::kSmallest};
    default:
      return {grid, Raster::BlocksAcross(style), Raster::Keep::kLargest};
  }
}

}  // namespace

absl::StatusOr<std::string> DrawHeatMap(const Subject& subject, const HeatMap& map,
                                        const ImageStyle& style, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, subject.stored.OutcomeOf(map.strategy));
  Raster raster = RasterFor(map.kind, subject.prepared.plan.grid, style);
  SKULK_RETURN_IF_ERROR(ReadMap(subject.stored, map.kind, map.strategy,
                                [&](int64_t first_index, std::span<const float> values) {
                                  raster.Add(first_index, values);
                                  return context.CheckCancelled();
                                }));
  MapDesign design = DesignOf(map.kind, subject, *outcome, raster.tally());
  if (!map.path.empty()) design.tracks.push_back({map.path, kPath, "Hider's path"});
  return DrawMap(subject, raster, design, style, context);
}

}  // namespace skulk
