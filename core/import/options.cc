#include "core/import/options.h"

#include <array>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/import/limits.h"

namespace skulk {

std::string_view OptionFor(Role role) {
  constexpr std::array<std::string_view, 11> kNames = {
      "",       "walls",  "movement_only", "sight_only", "low_cover", "doors",
      "floors", "routes", "points",        "regions",    "ignore"};
  return kNames[static_cast<size_t>(role)];
}

bool HasSelectors(const ImportOptions& options, Role role) {
  const auto found = options.selectors.find(role);
  return found != options.selectors.end() && !found->second.empty();
}

absl::Status Validate(const ImportOptions& options) {
  for (const auto& [role, selectors] : options.selectors) {
    if (std::ssize(selectors) > kMaxSelectors) {
      return TooLarge("{}: got {}; the limit is {}", OptionFor(role), selectors.size(),
                      kMaxSelectors);
    }
    for (const std::string& each : selectors)
      SKULK_RETURN_IF_ERROR(CheckLength(OptionFor(role), each));
  }
  if (std::ssize(options.legend) > kMaxSelectors) {
    return TooLarge("legend: got {}; the limit is {}", options.legend.size(), kMaxSelectors);
  }
  SKULK_RETURN_IF_ERROR(CheckLength("pick", options.pick));
  for (const auto& [field, value] : {std::pair{"scale", options.scale},
                                     {"curve_tolerance", options.curve_tolerance},
                                     {"storey_height", options.storey_height},
                                     {"eye_height", options.eye_height},
                                     {"crouch_height", options.crouch_height},
                                     {"knee_height", options.knee_height}}) {
    SKULK_RETURN_IF_ERROR(CheckPositive(field, value.value_or(1)));
  }
  SKULK_RETURN_IF_ERROR(CheckNotNegative("close_gaps", options.close_gaps.value_or(0)));
  SKULK_RETURN_IF_ERROR(CheckFinite("floor_height", options.floor_height.value_or(0)));
  if (const double slope = options.max_slope.value_or(0); !CheckShare("", slope, 89).ok()) {
    return InvalidArgument("max_slope: got {}; give 0 to 89 degrees", slope);
  }
  return CheckShare("threshold", options.threshold.value_or(0));
}

}  // namespace skulk
