#pragma once

#include <absl/status/statusor.h>

#include "core/hiding/forecast.h"
#include "core/hiding/outlook.h"
#include "core/hiding/strategy.h"
#include "core/hiding/table_shelf.h"
#include "core/sight/exposure_cache.h"

namespace skulk {

// Makes the outlooks of one step. It works out only what is asked for, and that once however many
// hiders ask. For one thread. The map, the scenes and the shelf must outlive it.
class Lookout {
 public:
  // Past so many kinds of observer, a hider takes the rest to be like the first.
  static constexpr size_t kMostProspects = 4;
  // Against more, a hider goes by its tables alone.
  static constexpr size_t kMostObserversInForecast = 8;

  struct Step {
    const Scene& now;
    const Scene& next;
    std::span<const Observer> observers;  // As they will be.
    double seconds;
  };
  struct Asker {
    Strategy strategy;
    double speed;
    double radius;
    Stance stance;
    ObserverSet known = ObserverSet().set();
  };

  Lookout(const SightMap& map, const Step& step, TableShelf& tables);
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  std::span<const Scene* const> scenes() const { return scenes_; }
  const Exposure& ExposureTo(const ObserverSet& some, Stance stance) {
    return next_.To(some, stance);
  }

  // From now, if they keep their velocities and turn rates after the step.
  const Exposure& ExposureAfter(double seconds, const ObserverSet& some, Stance stance) {
    return After(seconds).To(some, stance);
  }
  bool AnyMoves(const ObserverSet& some) const;

  absl::StatusOr<Outlook> OutlookFor(const Asker& asker);

 private:
  // Observers, by the table that serves for them.
  using Foes = absl::InlinedVector<std::pair<const ValueTable*, ObserverSet>, kMostProspects>;

  ExposureCache& After(double seconds);
  absl::Status AddProspects(const Asker& asker, Outlook& outlook);
  std::span<const float> ValuesAgainst(const ValueTable& table, const ObserverSet& some);
  std::span<const float> ForecastAgainst(const Foes& foes, const Asker& asker);
  std::span<const Segment> ShadowEdgesOf(const Exposure& exposure);

  const SightMap& map_;
  absl::InlinedVector<const Scene*, 2> scenes_;
  double seconds_;
  TableShelf& tables_;
  ExposureCache next_;
  std::map<double, ExposureCache> later_;
  absl::node_hash_map<std::pair<const ValueTable*, ObserverSet>, std::vector<float>> values_;
  absl::node_hash_map<std::tuple<Foes, double, Stance>, std::vector<float>> forecasts_;
  std::optional<Forecaster> forecaster_;
  absl::node_hash_map<const Exposure*, std::vector<Segment>> shadow_edges_;
};

}  // namespace skulk
