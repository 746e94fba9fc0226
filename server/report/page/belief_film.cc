#include "server/report/page/belief_film.h"

#include <fmt/core.h>

#include "core/seeking/parcels.h"

namespace skulk::page {
namespace {

constexpr int64_t kMostCodes = 3'000'000;
constexpr int kShades = 63;
constexpr int kUnknown = 64;

}  // namespace

void BeliefFilm::Add(std::span<const SearchMap> maps) {
  const int step = steps_++;
  if (step % stride_ != 0) return;
  grid_ = maps.front().grid;
  std::vector<float> mean(grid_.Size());
  std::vector<uint8_t> codes(grid_.Size(), kUnknown);
  for (const SearchMap& map : maps) {
    for (size_t i = 0; i < mean.size(); ++i) {
      if (map.is_unknown[i] == 0) codes[i] = 0;
      for (const SearchMap::Layer& layer : map.layers) {
        mean[i] += layer.probabilities[i] / static_cast<float>(maps.size());
      }
    }
  }
  const float peak = std::ranges::max(mean);
  for (size_t i = 0; i < mean.size() && peak > 0; ++i) {
    codes[i] += std::lround(kShades * std::sqrt(mean[i] / peak));
  }
  shots_.push_back({step, peak, std::move(codes)});
  if (std::ssize(shots_) * grid_.Size() <= kMostCodes) return;
  stride_ *= 2;
  std::erase_if(shots_, [&](const Shot& shot) { return shot.step % stride_ != 0; });
}

Json BeliefFilm::Embed(Document& document) const {
  if (stride_ > 1)
    document.AddNote(fmt::format("A long replay shows the belief of one step in {}.", stride_));
  std::vector<int32_t> codes;
  Json peaks = Json::array();
  for (const Shot& shot : shots_) {
    codes.insert(codes.end(), shot.codes.begin(), shot.codes.end());
    peaks.push_back(shot.peak);
  }
  return {{"corner", ToJson(OriginOf(grid_))},
          {"cellSize", grid_.cell_size},
          {"width", grid_.width},
          {"height", grid_.height},
          {"stride", stride_},
          {"peaks", std::move(peaks)},
          {"codes", document.AddNumbers(codes, static_cast<int>(grid_.Size()))}};
}

}  // namespace skulk::page
