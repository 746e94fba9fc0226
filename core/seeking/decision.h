// What seekers do with what their squads know.
#pragma once

#include "core/seeking/memory.h"
#include "core/seeking/squad.h"
#include "core/seeking/sweep_plan.h"

namespace skulk {

// What the others of its team are doing. Each seeker adds its own part.
struct TeamPlan {
  std::vector<const BriefedSeeker*> members;
  std::vector<Claim> claims;
  std::vector<uint32_t> pursued;
  std::vector<uint32_t> watched;  // Of those, the ones that a pursuer sees for itself.
};

// What one seeker decides with.
struct Beat {
  const Terrain& terrain;
  Squad& squad;
  TeamPlan& team;
  SeekerMemory& memory;
};

// A move for each seeker, given a beat for each. Brings their memories up to date.
absl::StatusOr<std::vector<SeekerMove>> Decide(const Briefing& briefing,
                                               std::span<const Beat> beats, const Context& context);

}  // namespace skulk
