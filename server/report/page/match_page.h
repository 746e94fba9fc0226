// A match that is run again, as one HTML page that plays its ticks and says why each move was made.
#pragma once

#include <memory>

#include "server/matches/rerun.h"

namespace skulk::page {

class MatchPage {
 public:
  // The moves, the views, the beliefs and the page itself, each at its limit.
  static constexpr int64_t kBytes = int64_t{512} << 20;

  // So many ticks will be added. The map must outlive it.
  MatchPage(const SightMap& map, int frames);
  ~MatchPage();

  // An error if the page would be too large.
  absl::Status Add(const RerunTick& played);

  std::string Finish(const std::string& title, const std::vector<Agent>& agents,
                     const v1::ReplayResult& result);

 private:
  class Draft;

  std::unique_ptr<Draft> draft_;
};

}  // namespace skulk::page
