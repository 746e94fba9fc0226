#include "server/report/heat_map.h"

#include "core/base/status.h"
#include "server/jobs/map_artifacts.h"
#include "server/report/map_designs.h"

namespace skulk {
namespace {

constexpr Colour kPath = {0xD81B9A};

// A cut is often one cell thick, which a fine grid would make too thin to see.
constexpr int kBlocksAcrossCut = 400;

}  // namespace

Raster::Keep BestForHider(v1::MapKind kind) {
  const bool more_is_better = kind == v1::MAP_KIND_UNSPECIFIED || kind == v1::MAP_KIND_SURVIVAL ||
                              kind == v1::MAP_KIND_NEVER_SEEN ||
                              kind == v1::MAP_KIND_SURVIVED_SHARE;
  return more_is_better ? Raster::Keep::kLargest : Raster::Keep::kSmallest;
}

absl::StatusOr<std::string> DrawHeatMap(const Subject& subject, const HeatMap& map,
                                        const ImageStyle& style, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, subject.stored.OutcomeOf(map.strategy));
  const Grid& grid = subject.prepared.plan.grid;
  const int across =
      map.kind == v1::MAP_KIND_BOTTLENECKS ? kBlocksAcrossCut : Raster::BlocksAcross(style);
  Raster raster(grid, Raster::BlockFor(grid, across), BestForHider(map.kind));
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
