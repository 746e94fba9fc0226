// What every hider knows of the coming step.
#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "core/base/context.h"
#include "core/hiding/prospects.h"
#include "core/hiding/strategy.h"
#include "core/sight/exposure.h"

namespace skulk {

// The shadows as a level of their own, so that a hider can look around the one that it is in.
struct Shadows {
  explicit Shadows(std::unique_ptr<const Level> compiled)
      : level(std::move(compiled)), map(*level), scene(*level) {}

  std::unique_ptr<const Level> level;
  SightMap map;
  Scene scene;
};

// Once made, any number of threads may share it. The map and the scenes must outlive it.
class Outlook {
 public:
  struct Step {
    const Scene& now;
    const Scene& next;
    std::span<const Observer> observers;  // As they will be.
    Stance stance;
  };

  // Works out only what `strategy` needs.
  static absl::StatusOr<Outlook> Of(const SightMap& map, const Step& step, Strategy strategy,
                                    Forecaster& forecaster, const Context& context);

  // A move must be legal in each. The first is the next step's.
  std::span<const Scene* const> scenes() const { return scenes_; }
  const Exposure& exposure() const { return exposure_; }
  // Null if they are not needed, or there are none.
  const Shadows* shadows() const { return shadows_.get(); }
  std::span<const Prospect> prospects() const { return prospects_; }

 private:
  explicit Outlook(Exposure exposure) : exposure_(std::move(exposure)) {}

  std::vector<const Scene*> scenes_;
  Exposure exposure_;
  std::unique_ptr<const Shadows> shadows_;
  std::vector<Prospect> prospects_;
};

}  // namespace skulk
