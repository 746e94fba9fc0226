// What tables cannot know: that the way out of one observer's sight leads into another's, and which
// doors are shut. docs/strategies.md gives the method.
#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "core/hiding/value_table.h"
#include "core/sight/viewer.h"

namespace skulk {

inline constexpr int kForecastMoves = 6;

// Whether a scene has barriers that tables leave out.
bool DiffersFromTables(const Scene& scene);

// Makes the forecasts of one step, which share what each observer brings to them. For one thread.
// What it is given must outlive it.
class Forecaster {
 public:
  struct Threat {
    const ValueTable* table;
    size_t observer;
  };

  Forecaster(const SightMap& map, const Scene& scene, std::span<const Observer> observers)
      : map_(map), scene_(scene), observers_(observers) {}

  // The value of each hider node, from 0 to 1, against observers who are likely to keep their
  // courses for a few moves. Their tables must have the same hider nodes.
  std::vector<float> Forecast(std::span<const Threat> threats, double move_seconds, Stance stance);

 private:
  // How each node fares against one observer at one move.
  struct Moment {
    std::vector<float> values;
    std::vector<float> cover;  // About the chance of being unseen just then.
  };
  using Passage = std::array<Moment, kForecastMoves + 1>;

  const Passage& PassageOf(const Threat& threat, double move_seconds, Stance stance);
  Moment MomentOf(const ValueTable& table, const Observer& observer, Stance stance) const;
  std::vector<float> BestAfterOneMove(const ValueTable& table, std::span<const float> values);

  const SightMap& map_;
  const Scene& scene_;
  std::span<const Observer> observers_;
  std::map<std::tuple<const ValueTable*, size_t, double, Stance>, Passage> passages_;
  std::map<const ValueTable*, ValueTable::LinksLeft> links_left_;
};

}  // namespace skulk
