#include "core/perception/awareness.h"

#include <algorithm>

#include "core/base/numbers.h"
#include "core/base/status.h"

namespace skulk {

double Attention::AwarenessAfter(double seconds, double awareness, double rate) const {
  return std::clamp(awareness + seconds * (rate > least_rate ? gain * rate : -decay), 0.0, 1.0);
}

absl::Status Validate(const Attention& attention) {
  SKULK_RETURN_IF_ERROR(CheckPositive("max_distance", attention.max_distance));
  SKULK_RETURN_IF_ERROR(CheckShare("least_rate", attention.least_rate));
  SKULK_RETURN_IF_ERROR(CheckNotNegative("gain", attention.gain));
  return CheckNotNegative("decay", attention.decay);
}

}  // namespace skulk
