#include "core/seeking/pursuit.h"

#include "core/navigation/following.h"

namespace skulk {
namespace {

// In degrees from the target.
double FlankingVeer(const BriefedSeeker& pursuer, std::span<const BriefedSeeker* const> team,
                    const Briefing& briefing, uint32_t target) {
  const Point centre = briefing.targets[target].position;
  const Point own = pursuer.footing - centre;
  std::vector<double> taken;  // Bearings from the target, less its own.
  for (const BriefedSeeker* mate : team) {
    const Point theirs = mate->footing - centre;
    const bool is_nearer =
        std::pair(SquaredLength(theirs), mate) < std::pair(SquaredLength(own), &pursuer);
    if (is_nearer && mate->SightingOf(target) != nullptr) {
      taken.push_back(std::remainder(DegreesOf(theirs) - DegreesOf(own), 360));
    }
  }
  std::ranges::sort(taken);
  // It makes for the middle of the widest gap. A near one counts for more, so it does not waver.
  std::pair<double, double> best = {-kInfinity, 0};
  for (size_t i = 0; i < taken.size(); ++i) {
    const double end = i + 1 < taken.size() ? taken[i + 1] : taken[0] + 360;
    const double middle = std::remainder((taken[i] + end) / 2, 360);
    best = std::max(best, {end - taken[i] - std::abs(middle) / 2, middle});
  }
  // Near the target it goes nearly sideways, to pass behind those who are there already.
  const double contact = pursuer.traits->radius + briefing.targets[target].radius;
  const double nearness = std::clamp(2 - Length(own) / (2 * contact), 0.0, 1.0);
  const double most = std::lerp(40.0, 85.0, nearness);
  return std::clamp(-best.second, -most, most);
}

}  // namespace

std::optional<Polyline> WayToTouch(uint32_t target, const BriefedSeeker& pursuer,
                                   std::span<const BriefedSeeker* const> team,
                                   const Briefing& briefing) {
  constexpr double kSecondsOfRoom = 0.5;
  const Seeker& traits = *pursuer.traits;
  const Point from = pursuer.footing;
  const Point centre = briefing.targets[target].position;
  const double gap = Distance(from, centre) - traits.radius - briefing.targets[target].radius;
  if (gap <= 0) return Polyline();
  const auto allows = [&](const Segment& move) {
    return traits.leash.Holds(move.to) && briefing.walker.Allows(move, traits.radius);
  };
  const Point touch = StepTowards(from, centre, gap);
  if (!allows({from, touch})) return std::nullopt;

  const double reach = traits.speed * briefing.step_seconds;
  const double veer = gap > reach ? FlankingVeer(pursuer, team, briefing, target) : 0;
  const double contact = Distance(from, centre) - gap;
  // It veers less where there is less room, and never out of a straight line to the target.
  for (const double share : {1.0, 0.75, 0.5, 0.25}) {
    if (veer == 0) break;
    const Point direction = DirectionOf(DegreesOf(centre - from) + share * veer);
    const Point step = from + direction * reach;
    const Point ahead = from + direction * std::clamp(traits.speed * kSecondsOfRoom, reach, gap);
    const Point flank = StepTowards(centre, step, contact);
    if (allows({from, ahead}) && allows({ahead, StepTowards(centre, ahead, contact)}) &&
        allows({from, step}) && allows({step, flank})) {
      return Polyline{step, flank};
    }
  }
  return AfterOneStep(std::array{from, touch}, briefing.walker, {}, traits.radius, reach);
}

}  // namespace skulk
