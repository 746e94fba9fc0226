// Whether a hider is seen between two steps.
#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>

#include "core/sight/exposure.h"
#include "core/sight/timeline.h"

namespace skulk {

// The hider's centre is followed from one event of sight to the next, so that no beam is too thin
// to count, unless crossing it takes under a millionth of a step. Its rim is tested at every eighth
// of the step. A cone that turns counts as up to a degree wider, and one that turns in an instant
// sees all that it sweeps on the shorter way. Switches change when their events say. For one
// thread.
class Glimpses {
 public:
  static constexpr int64_t kMostBytes = int64_t{128} << 20;

  Glimpses(const SightMap& map, const Timeline& timeline, double radius, Stance stance)
      : map_(map), timeline_(timeline), radius_(radius), stance_(stance) {}
  Glimpses(const Glimpses&) = delete;
  Glimpses& operator=(const Glimpses&) = delete;

  // The share of the step after which a hider who makes the move at an even speed is first seen.
  std::optional<double> FirstDuring(int step, const Segment& move);

 private:
  // An observer at one share of a step. Few are ever near enough to a hider to need their view.
  struct Moment {
    double share;
    Observer observer;
    std::optional<Exposure> exposure;
  };
  // A part of a step in which no switch changes.
  struct Phase {
    Scene scene;
    std::vector<Stride> strides;  // Of every observer, and with no turn in any.
    std::vector<Moment> moments;
  };

  std::vector<Phase>& PhasesAfter(int step);
  bool IsSeenAt(Moment& moment, Point place, const Scene& scene);
  void Fill(Phase& phase, int step, double first_share, double last_share);
  Viewer& ViewerOf(const Scene& scene);

  const SightMap& map_;
  const Timeline& timeline_;
  double radius_;
  Stance stance_;
  Scene scene_ = timeline_.SceneAt(0);  // The viewer's.
  Viewer viewer_{map_, scene_, stance_};
  absl::node_hash_map<int, std::vector<Phase>> phases_;
  int64_t bytes_ = 0;
  int last_step_ = 0;  // That was asked for.
};

}  // namespace skulk
