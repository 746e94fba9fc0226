#include "core/hiding/lookahead.h"

namespace skulk {
namespace {

// What a move must gain, as shares of the value, so that near equals cause no jitter.
constexpr float kCostOfStride = 1e-4;
constexpr float kCostOfSettingOff = 1e-3;
constexpr float kCostOfTurningBack = 1e-3;

// An errand goes on while it keeps this share of the best value nearby. The hider then waits where
// it is until the share falls further, so that it is not pulled to and fro.
constexpr float kShareForErrand = 0.5;
constexpr float kShareForWaiting = 0.4;

constexpr int kStay = 0;
constexpr int kErrand = Appraiser::kPlaces - 1;

// Staying, two rings of points, and last a place for the errand.
struct Options {
  Appraiser::PerPlace x = {};
  Appraiser::PerPlace y = {};
  std::array<double, kErrand> share = {};
  std::array<int, kErrand> degrees = {};
};

const Options& AllOptions() {
  static const Options options = [] {
    Options all;
    int index = kStay + 1;
    for (const auto& [share, points] : {std::pair(1.0, 20), std::pair(0.5, 10)}) {
      for (int degrees = 0; degrees < 360; degrees += 360 / points, ++index) {
        const Point offset = OnCircle({}, share, degrees);
        all.x[index] = offset.x;
        all.y[index] = offset.y;
        all.share[index] = share;
        all.degrees[index] = degrees;
      }
    }
    return all;
  }();
  return options;
}

float CostOf(int option, std::optional<int> course) {
  if (option == kStay) return 0;
  const Options& options = AllOptions();
  const double of_course =
      course ? kCostOfTurningBack *
                   (1 - OnCircle({}, 1, 360 + options.degrees[option] - *course).x) / 2
             : kCostOfSettingOff;
  return kCostOfStride * options.share[option] + of_course;
}

class Choice {
 public:
  Choice(const Outlook& outlook, const Hider& hider, Vicinity& vicinity)
      : outlook_(outlook), hider_(hider), vicinity_(vicinity) {}

  double stride() const { return hider_.reach * outlook_.steps_in_stride; }
  bool IsStrideOneStep() const { return outlook_.exposure_ahead == outlook_.exposure; }

  bool IsHiddenAhead(Point aim) const {
    return IsStrideOneStep() || outlook_.exposure_ahead->Hides(aim, hider_.radius);
  }
  bool CanStay() { return vicinity_.IsSafeToStay() && IsHiddenAhead(hider_.position); }

  // The best option that is safe for a step and, if `for_stride`, at the end of its stride.
  std::optional<Move> BestOf(Appraiser::PerPlace values, bool for_stride) {
    const Options& options = AllOptions();
    for (;;) {
      const auto best = static_cast<int>(std::ranges::max_element(values) - values.begin());
      if (std::exchange(values[best], -1) < 0) return std::nullopt;
      if (best == kStay) {
        if (for_stride ? CanStay() : vicinity_.IsSafeToStay()) return Move{hider_.position, true};
        continue;
      }
      const int course = options.degrees[best];
      const Point to = OnCircle(hider_.position, options.share[best] * hider_.reach, course);
      const Point aim =
          for_stride ? OnCircle(hider_.position, options.share[best] * stride(), course) : to;
      if (vicinity_.IsSafe(to) && (aim == to || (vicinity_.IsLegal(aim) && IsHiddenAhead(aim)))) {
        return Move{to, true, course, aim};
      }
    }
  }

 private:
  const Outlook& outlook_;
  const Hider& hider_;
  Vicinity& vicinity_;
};

}  // namespace

std::optional<Move> MostPromisingMove(const Outlook& outlook, const Hider& hider,
                                      Vicinity& vicinity, Appraiser& appraiser) {
  Choice choice(outlook, hider, vicinity);
  const Move stay = {hider.position, true};
  const double spread = appraiser.Reset(outlook.prospects, hider.position, choice.stride());
  const double least_cost = kCostOfStride / 2 + (hider.course ? 0 : kCostOfSettingOff);
  if (!hider.errand && spread < least_cost && choice.CanStay()) return stay;

  Appraiser::PerPlace x = AllOptions().x;
  Appraiser::PerPlace y = AllOptions().y;
  if (hider.errand) {
    const Point offset = (hider.errand->ahead - hider.position) / choice.stride();
    x[kErrand] = offset.x;
    y[kErrand] = offset.y;
  }
  Appraiser::PerPlace values = appraiser.ValuesAt(*outlook.scenes.front(), x, y);
  if (hider.errand) {
    const float best = std::ranges::max(values);
    if (values[kErrand] >= kShareForErrand * best && vicinity.IsHidden(hider.errand->step) &&
        choice.IsHiddenAhead(hider.errand->ahead)) {
      return Move{hider.errand->step, true};
    }
    if (values[kStay] >= kShareForWaiting * best && choice.CanStay()) return stay;
  }
  values[kErrand] = -1;
  for (int option = 0; option < kErrand; ++option)
    values[option] *= 1 - CostOf(option, hider.course);
  std::optional<Move> move = choice.BestOf(values, /*for_stride=*/true);
  if (!move && !choice.IsStrideOneStep()) move = choice.BestOf(values, /*for_stride=*/false);
  return move;
}

}  // namespace skulk
