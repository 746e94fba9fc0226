// What is said of a seeker, and what it is told. proto/skulk/v1/seeker.proto explains each field.
#pragma once

#include <absl/status/status.h>

#include <optional>

#include "core/geometry/discs.h"

namespace skulk {

// The chance of noticing is given for a look of this length.
inline constexpr double kGlanceSeconds = 0.2;

enum class Tactic { kSweep, kHighestCell, kLastKnown };

struct Seeker {
  double speed = 0;
  double radius = 0;
  double turn_rate = 360;
  Tactic tactic = Tactic::kSweep;
  bool knows_map = false;
  bool keeps_own_map = false;
  Disc leash;
  double give_up_seconds = kInfinity;
  bool notices_gradually = false;
  double alert_at = 1;
  absl::Status fault;  // If it could not be read whole.
};

// An error's message begins with the field at fault.
absl::Status Validate(const Seeker& seeker);

struct Evidence {
  Disc place;
  double confidence = 1;
  std::optional<uint32_t> target;
  std::optional<std::vector<uint64_t>> hearers;  // By key. Unless given, all hear it.
};

struct SearchSettings {
  std::optional<double> cell_size;
  std::vector<Evidence> evidence;
  uint64_t seed = 0;
  bool wants_maps = false;
};

enum class SeekerState { kExploring, kPursuing, kTracking, kInvalid };

struct SeekerMove {
  SeekerState state = SeekerState::kInvalid;
  Polyline way;  // Where it is after the step, and then where it means to go.
  double heading = 0;
  std::optional<Point> goal;
  std::optional<uint32_t> target;
  bool gave_up = false;
};

}  // namespace skulk
