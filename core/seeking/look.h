// What one look shows of the parcels, and how likely it is to miss someone on them.
#pragma once

#include "core/seeking/belief.h"
#include "core/seeking/briefing.h"

namespace skulk {

// A parcel is judged at its centre and corners, exactly, so a cone has no holes at any range.
struct Sighted {
  uint32_t parcel;
  float share;  // Of those five points. It is above zero.
};

Box BoundsOf(const View& view);
std::vector<Sighted> ParcelsIn(const View& view, const Parcels& parcels);

// For a look that has lasted since the last tick.
std::vector<Belief::Miss> MissesOf(std::span<const Sighted> look, const BriefedSeeker& seeker,
                                   double visibility, const Parcels& parcels,
                                   const Briefing& briefing);

}  // namespace skulk
