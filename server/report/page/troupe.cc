#include "server/report/page/troupe.h"

namespace skulk::page {

void Troupe::Record(size_t hider, int step, Point place) {
  auto& [first_step, last_step, places] = hiders_[hider];
  if (places.empty()) first_step = step;
  last_step = step;
  places.resize(frames_.FrameFrom(step) + 1, place);
  places.back() = place;
}

Json Troupe::Embed(const Lattice& lattice, Document& document) const {
  std::vector<int32_t> lives;
  std::vector<int32_t> coordinates;
  for (const auto& [first_step, last_step, places] : hiders_) {
    lives.insert(lives.end(), {first_step, last_step});
    for (int frame = 0; frame < frames_.Count(); ++frame) {
      lattice.Append(places[std::min<size_t>(frame, places.size() - 1)], coordinates);
    }
  }
  return {{"size", hiders_.size()},
          {"lives", document.AddNumbers(lives, 2)},
          {"places", document.AddNumbers(coordinates, 2)}};
}

}  // namespace skulk::page
