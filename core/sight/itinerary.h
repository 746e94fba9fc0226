// Where one observer is at any time.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/sight/observer.h"

namespace skulk {

struct Pause {
  size_t point = 0;
  double seconds = 0;
  std::optional<double> heading;
};

enum class Loop { kNone, kCircuit, kBackAndForth };

struct Patrol {
  std::variant<Polyline, std::string> route;  // Its points, or the name of one of the level's.
  // Units a second. Without it the route is a recorded trace, whose points are evenly timed.
  std::optional<double> speed;
  // None to face the way it came; one to keep throughout; or one for each point of the route.
  std::vector<double> headings;
  Cone cone;
  std::vector<Pause> pauses;
  Loop loop = Loop::kNone;
  double delay = 0;                     // In seconds; negative if it set out before step 0.
  std::optional<double> point_seconds;  // Of a trace; one step unless given.
};

// A part of a step in which an observer goes straight, and turns evenly if at all.
struct Stride {
  double first_share = 0;  // Of the step.
  double last_share = 1;
  Observer first;
  Observer last;

  Observer At(double share) const;
};

// Forgives the rounding in a length or a time that is meant to be a whole number of steps.
inline double StepsToCover(double amount, double per_step) {
  return std::ceil(amount / per_step - 1e-9);
}

class Itinerary {
 public:
  // An error's message begins with the patrol's field at fault.
  static absl::StatusOr<Itinerary> Of(const Level& level, const Patrol& patrol,
                                      double step_seconds);

  // To its end, or that of its first lap.
  double steps() const { return steps_; }
  Observer At(int step) const;
  // In order, from one step to the next.
  std::vector<Stride> StridesAfter(int step) const;

  int64_t StintCount() const { return std::ssize(stints_); }
  int64_t Bytes() const { return StintCount() * int64_t{sizeof(Stint)}; }

 private:
  // Time is measured as progress: in units of length with a speed, and in points of a trace.
  struct Stint {
    Point to;
    double length = 0;
    double end = 0;
    double heading = 0;  // At its end.
    double turn = 0;
  };
  struct Moment {
    size_t stint;
    double lap_start;
  };

  void AddStints(const Patrol& patrol, std::span<const Point> points, double per_second);
  double ProgressAt(int step) const { return step * per_step_ - delay_; }
  double Slack() const { return 1e-9 * per_step_; }
  Moment Locate(double progress) const;
  Observer During(size_t stint, double progress_in_lap) const;

  Cone cone_;
  bool loops_ = false;
  double per_step_ = 1;
  double delay_ = 0;
  double steps_ = 1;
  std::vector<Stint> stints_;  // The first takes no time.
};

}  // namespace skulk
