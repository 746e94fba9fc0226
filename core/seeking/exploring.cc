#include "core/seeking/exploring.h"

#include <bit>

#include "core/base/dice.h"

namespace skulk {
namespace {

// A distance that it is worth going to keep off what teammates are about to see, and to lean away
// from the nearest of them.
double Crowding(Point place, const BriefedSeeker& seeker, const TeamPlan& team,
                const Level& level) {
  double nearest = level.bounds().Diagonal();
  const double widest_berth = nearest / 4;
  double trespass = 0;
  for (const Claim& claim : team.claims) {
    const double distance = Distance(claim.place, place);
    nearest = std::min(nearest, distance);
    trespass += std::max(std::min(claim.range, widest_berth) - distance, 0.0);
  }
  for (const BriefedSeeker* mate : team.members) {
    if (mate != &seeker) nearest = std::min(nearest, Distance(mate->footing, place));
  }
  return 2 * trespass - nearest / 2;
}

}  // namespace

std::optional<uint32_t> NearestUnswept(const BriefedSeeker& seeker, const Beat& beat,
                                       const Travel& travel) {
  constexpr double kCellsOfLoyalty = 2;
  const Sketch& sketch = beat.squad.sketch();
  const Parcels& parcels = beat.terrain.parcels();
  std::optional<std::tuple<bool, double, uint32_t>> best;
  for (uint32_t parcel = 0; parcel < sketch.size(); ++parcel) {
    if (beat.squad.IsSwept(parcel) || !travel.Reaches(parcel)) continue;
    const Point centre = parcels[parcel].centre;
    double cost = travel.DistanceTo(parcel) - (centre == beat.memory.goal ? kCellsOfLoyalty : 0);
    cost += Crowding(centre, seeker, beat.team, parcels.level()) / parcels.grid().cell_size;
    const std::tuple rank = {sketch.IsKnown(parcel), cost, parcel};
    best = std::min(best.value_or(rank), rank);
  }
  return best ? std::optional(std::get<2>(*best)) : std::nullopt;
}

// By a race of exponential clocks.
uint32_t RandomParcel(const BriefedSeeker& seeker, const Briefing& briefing, const Travel& travel) {
  Dice dice(briefing.settings.seed ^ seeker.key, std::bit_cast<uint64_t>(briefing.time));
  const Parcels& parcels = travel.terrain().parcels();
  std::pair<double, uint32_t> earliest = {kInfinity, 0};
  for (uint32_t parcel = 0; parcel < travel.sketch().size(); ++parcel) {
    if (!travel.Reaches(parcel)) continue;
    const double time = -std::log1p(-dice.Between(0, 1)) / parcels[parcel].area;
    earliest = std::min(earliest, {time, parcel});
  }
  return earliest.second;
}

}  // namespace skulk
