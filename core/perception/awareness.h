// How a rate of detection builds up, by equations 3 and 4 of Estgren's paper.
#pragma once

#include <absl/status/status.h>

namespace skulk {

struct Attention {
  double max_distance = 200;
  double least_rate = 0.2;  // Awareness rises only at a rate above this.
  double gain = 5;          // A second, at a rate of 1.
  double decay = 1;         // A second.

  // From 0 to 1. Cutting the time into parts gives the same.
  double AwarenessAfter(double seconds, double awareness, double rate) const;
};

// An error's message begins with the field at fault.
absl::Status Validate(const Attention& attention);

}  // namespace skulk
