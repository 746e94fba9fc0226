#include "core/seeking/look.h"

namespace skulk {

Box BoundsOf(const View& view) {
  const Box reach = BoxAround(view.eye(), view.range());
  Box box;
  box.Add(view.eye());
  for (const Sector& sector : view.sectors()) {
    box.Add(reach.Clamp(sector.seen.from));
    box.Add(reach.Clamp(sector.seen.to));
  }
  return box;
}

std::vector<Sighted> ParcelsIn(const View& view, const Parcels& parcels) {
  const bool sees_solids = parcels.level().Has(kMovementOnly | kLowCover);
  const Disc reach = {view.eye(), view.range() + 1.5 * parcels.grid().cell_size};
  std::vector<Sighted> look;
  parcels.ForEachIn(BoundsOf(view), [&](uint32_t index) {
    const Parcel& parcel = parcels[index];
    if ((!sees_solids && !parcels.IsFloor(index)) || !reach.Holds(parcel.centre)) return;
    const auto is_seen = [&](Point point) { return view.Contains(point); };
    const auto seen =
        std::ranges::count_if(parcel.corners, is_seen) + (is_seen(parcel.centre) ? 1 : 0);
    if (seen > 0) look.push_back({index, static_cast<float>(seen) / 5});
  });
  return look;
}

std::vector<Belief::Miss> MissesOf(std::span<const Sighted> look, const BriefedSeeker& seeker,
                                   double visibility, const Parcels& parcels,
                                   const Briefing& briefing) {
  // Looking on at the same part of a parcel says little of the rest.
  constexpr double kWorthOfPart = 0.25;
  std::vector<double> chances(look.size(), visibility);
  for (size_t i = 0; i < look.size() && briefing.light; ++i) {
    chances[i] *= briefing.light(parcels[look[i].parcel].centre);
  }
  if (seeker.traits->notices_gradually) {
    const Attention& attention = briefing.attention;
    Viewer viewer(briefing.map, briefing.scene, Stance::kStanding);
    const Eyes eyes(viewer, seeker.eye);
    std::vector<Cues> cues(look.size());
    for (size_t i = 0; i < look.size(); ++i) {
      cues[i] = eyes.Locate(parcels[look[i].parcel].centre, attention.max_distance);
      cues[i].sight = chances[i];
    }
    chances = briefing.network.RatesOf(cues);
    for (double& chance : chances) {
      const double gained = attention.AwarenessAfter(kGlanceSeconds, 0, chance);
      chance = gained > 0 ? std::min(gained / seeker.traits->alert_at, 1.0) : 0;
    }
  }

  const double glances = briefing.seconds_since_last / kGlanceSeconds;
  std::vector<Belief::Miss> misses(look.size());
  for (size_t i = 0; i < look.size(); ++i) {
    const double chance = chances[i] * (look[i].share < 1 ? kWorthOfPart * look[i].share : 1);
    misses[i] = {look[i].parcel,
                 chance < 1 ? static_cast<float>(std::pow(1 - chance, glances)) : 0};
  }
  return misses;
}

}  // namespace skulk
