#include "server/report/page/map_data.h"

#include "core/base/status.h"
#include "server/jobs/map_artifacts.h"
#include "server/report/heat_map.h"

namespace skulk::page {
namespace {

constexpr int64_t kMostBlocksInMap = 2'500'000;
constexpr int64_t kMostBlocks = 20'000'000;

constexpr int kMostBlocksAcross = 8192;  // Every browser's canvas can be so wide.
constexpr float kLargestExact = 1 << 20;

// The codes that come before those of the values.
constexpr int32_t kNothing = 0;
constexpr int32_t kInfinite = 1;
constexpr int32_t kZero = 2;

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

double QuantumOf(std::span<const float> values) {
  float largest = 0;
  bool are_whole = true;
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    largest = std::max(largest, value);
    are_whole = are_whole && value == std::floor(value);
  }
  if (are_whole && largest <= kLargestExact) return 1;
  return std::pow(10.0, std::floor(std::log10(largest)) - 3);
}

// As RasterData in web/kit/types.js. Whole numbers stay exact, and others keep four digits of the
// largest. None may be negative.
Json EmbedRaster(const Raster& raster, Document& document) {
  const double quantum = QuantumOf(raster.values());
  std::vector<int32_t> codes(raster.values().size());
  std::ranges::transform(raster.values(), codes.begin(), [&](float value) {
    if (std::isnan(value)) return kNothing;
    if (std::isinf(value)) return kInfinite;
    // What is more than zero stays so.
    return kZero + std::max<int32_t>(value > 0, std::lround(value / quantum));
  });
  return {{"corner", ToJson(raster.Corner())},
          {"blockSize", raster.BlockSize()},
          {"width", raster.width()},
          {"height", raster.height()},
          {"quantum", quantum},
          {"codes", document.AddNumbers(codes, 1)}};
}

}  // namespace

absl::StatusOr<Json> EmbedMaps(const Subject& subject, Document& document, const Context& context) {
  Json list = Json::array();
  const std::vector<MapChoice> maps = MapsOf(subject.result);
  if (maps.empty()) return list;
  const Grid& grid = subject.prepared.plan.grid;
  const int block = Raster::BlockFor(grid, kMostBlocksAcross,
                                     std::min(kMostBlocksInMap, kMostBlocks / std::ssize(maps)));
  if (block > 1) {
    document.AddNote(fmt::format(
        "The maps show blocks of {0} × {0} cells, each as its best cell for a hider.", block));
  }
  for (const auto [kind, strategy] : maps) {
    Raster raster(grid, block, BestForHider(kind));
    const auto add = [&](int64_t first_index, std::span<const float> values) {
      raster.Add(first_index, values);
      return context.CheckCancelled();
    };
    SKULK_RETURN_IF_ERROR(ReadMap(subject.stored, kind, strategy, add));
    Json map = {{"kind", v1::MapKind_Name(kind)}, {"raster", EmbedRaster(raster, document)}};
    if (IsByStrategy(kind)) map["strategy"] = v1::Strategy_Name(strategy);
    list.push_back(std::move(map));
  }
  return list;
}

}  // namespace skulk::page
