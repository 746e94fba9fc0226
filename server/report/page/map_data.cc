#include "server/report/page/map_data.h"

#include "core/base/status.h"
#include "server/jobs/map_artifacts.h"
#include "server/report/page/raster.h"

namespace skulk::page {
namespace {

constexpr int64_t kMostBlocksInMap = 2'500'000;
constexpr int64_t kMostBlocks = 20'000'000;

struct MapChoice {
  v1::MapKind kind;
  v1::Strategy strategy;
};

std::vector<MapChoice> MapsOf(const v1::AnalysisResult& result) {
  std::vector<MapChoice> maps;
  for (const int number : result.maps()) {
    const auto kind = static_cast<v1::MapKind>(number);
    if (!IsByStrategy(kind)) {
      maps.push_back({kind, v1::STRATEGY_UNSPECIFIED});
      continue;
    }
    for (const v1::Outcome& outcome : result.outcomes()) maps.push_back({kind, outcome.strategy()});
  }
  return maps;
}

// What is best for a hider, so that no small hiding place drops out.
Raster::Keep BestOf(v1::MapKind kind) {
  const bool more_is_better = kind == v1::MAP_KIND_SURVIVAL || kind == v1::MAP_KIND_NEVER_SEEN ||
                              kind == v1::MAP_KIND_SURVIVED_SHARE;
  return more_is_better ? Raster::Keep::kGreatest : Raster::Keep::kLeast;
}

}  // namespace

absl::StatusOr<Json> EmbedMaps(const Subject& subject, Document& document, const Context& context) {
  Json list = Json::array();
  const std::vector<MapChoice> maps = MapsOf(subject.result);
  if (maps.empty()) return list;
  const Grid& grid = subject.prepared.plan.grid;
  const int block =
      Raster::BlockFor(grid, std::min(kMostBlocksInMap, kMostBlocks / std::ssize(maps)));
  if (block > 1) {
    document.AddNote(fmt::format(
        "The maps show blocks of {0} × {0} cells, each as its best cell for a hider.", block));
  }
  for (const auto [kind, strategy] : maps) {
    Raster raster(grid, block, BestOf(kind));
    const auto add = [&](int64_t first_index, std::span<const float> values) {
      raster.Add(first_index, values);
      return context.CheckCancelled();
    };
    SKULK_RETURN_IF_ERROR(ReadMap(subject.stored, kind, strategy, add));
    Json map = {{"kind", v1::MapKind_Name(kind)}, {"raster", raster.Embed(document)}};
    if (IsByStrategy(kind)) map["strategy"] = v1::Strategy_Name(strategy);
    list.push_back(std::move(map));
  }
  return list;
}

}  // namespace skulk::page
