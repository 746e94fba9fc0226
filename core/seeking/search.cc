#include "core/seeking/search.h"

#include "core/base/status.h"
#include "core/seeking/decision.h"
#include "core/seeking/limits.h"

namespace skulk {
namespace {

using Rosters = std::map<uint64_t, std::vector<const BriefedSeeker*>>;

int64_t MostBytes(const Rosters& rosters, const Parcels& parcels) {
  int64_t bytes = sizeof(SearchMemory::cell_size) + 1;
  for (const auto& [key, members] : rosters) {
    const int64_t count = Squad::KnowsMap(members) ? parcels.floor_count() : parcels.size();
    bytes += SearchMemory::kBytesOfSquad + count / 4 +
             Squad::RoomForScents(members) * (SearchMemory::kBytesOfScent + 2 * count) +
             std::ssize(members) * SearchMemory::kBytesOfSeeker;
  }
  return bytes;
}

absl::StatusOr<SharedTerrain> FinestThatFits(const Briefing& briefing, const Rosters& rosters,
                                             const TerrainSource& terrains) {
  const Level& level = briefing.map.level();
  TerrainKey key = {briefing.settings.cell_size.value_or(DefaultSearchCellSize(level)),
                    briefing.seekers[0].traits->radius};
  SKULK_RETURN_IF_ERROR(Within("search.", Parcels::GridOver(level, key.cell_size).status()));
  for (;; key.cell_size *= 2) {
    SKULK_ASSIGN_OR_RETURN(SharedTerrain terrain, terrains(key));
    const int64_t bytes = MostBytes(rosters, terrain->parcels());
    if (bytes <= briefing.bytes_of_memory) return terrain;
    if (key.cell_size > level.bounds().Diagonal()) {
      return TooLarge(
          "observers: the maps of the seekers need {} bytes of the token even with the largest "
          "cells, and {} are left; let more of them share a map, or list fewer pairs or NPCs",
          bytes, briefing.bytes_of_memory);
    }
  }
}

Marks Remarked(const Marks& marks, const Parcels& from, const Parcels& to) {
  Marks moved(marks.empty() ? 0 : to.size());
  for (uint32_t parcel = 0; parcel < moved.size(); ++parcel) {
    const uint32_t holder = from.At(to[parcel].centre);
    if (holder < marks.size()) moved[parcel] = marks[holder];
  }
  return moved;
}

void Resample(SquadMemory& memory, const Parcels& from, const Parcels& to) {
  memory.known = Remarked(memory.known, from, to);
  memory.swept = Remarked(memory.swept, from, to);
  for (Scent& scent : memory.scents) scent.shares = Resampled(scent.shares, from, to);
}

uint64_t SquadKeyOf(const BriefedSeeker& seeker) {
  // Apart from any team of the same name.
  return seeker.team && !seeker.traits->keeps_own_map ? *seeker.team : ~seeker.key;
}

std::vector<SearchMap> MapsOf(const std::map<uint64_t, Squad>& squads, const Briefing& briefing) {
  std::vector<SearchMap> maps;
  for (const auto& [key, squad] : squads) {
    SearchMap& map = maps.emplace_back(MapOf(squad));
    for (const BriefedSeeker* member : squad.members()) {
      map.seekers.push_back(member - briefing.seekers.data());
    }
  }
  std::ranges::sort(maps, {}, &SearchMap::seekers);
  return maps;
}

}  // namespace

absl::StatusOr<SearchResult> Search(const Briefing& briefing, const SearchMemory& before,
                                    const TerrainSource& terrains, const Context& context) {
  Rosters rosters;
  std::map<double, SharedTerrain> by_radius;
  for (const BriefedSeeker& seeker : briefing.seekers) {
    rosters[SquadKeyOf(seeker)].push_back(&seeker);
    by_radius[seeker.traits->radius];
  }
  if (std::ssize(by_radius) > kMaxSeekerRadii) {
    return TooLarge("observers: the seekers have {} different radii; the limit is {}",
                    by_radius.size(), kMaxSeekerRadii);
  }
  SearchResult result;
  SKULK_ASSIGN_OR_RETURN(const SharedTerrain first, FinestThatFits(briefing, rosters, terrains));
  const Parcels& parcels = first->parcels();
  const double cell_size = result.memory.cell_size = parcels.grid().cell_size;
  for (auto& [radius, terrain] : by_radius) {
    terrain = first;
    if (radius == terrain->radius()) continue;
    SKULK_ASSIGN_OR_RETURN(terrain, terrains({cell_size, radius}));
  }

  std::map<uint64_t, Squad> squads;
  for (const auto& [key, members] : rosters) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    SquadMemory& memory = result.memory.squads[key];
    if (const auto kept = before.squads.find(key);
        kept != before.squads.end() &&
        Parcels::GridOver(briefing.map.level(), before.cell_size).ok()) {
      memory = kept->second;
      if (before.cell_size != cell_size) {
        SKULK_ASSIGN_OR_RETURN(const SharedTerrain earlier,
                               terrains({before.cell_size, first->radius()}));
        Resample(memory, earlier->parcels(), parcels);
      }
    }
    squads.try_emplace(key, briefing, members, parcels, memory);
  }

  std::map<uint64_t, TeamPlan> teams;
  const auto team_of = [&](const BriefedSeeker& each) -> TeamPlan& {
    return teams[each.team.value_or(~each.key)];
  };
  for (const BriefedSeeker& seeker : briefing.seekers) team_of(seeker).members.push_back(&seeker);
  std::vector<Beat> beats;
  for (const BriefedSeeker& seeker : briefing.seekers) {
    SeekerMemory& memory = result.memory.seekers[seeker.key];
    if (const auto kept = before.seekers.find(seeker.key); kept != before.seekers.end()) {
      memory = kept->second;
    }
    beats.push_back({*by_radius[seeker.traits->radius], squads.at(SquadKeyOf(seeker)),
                     team_of(seeker), memory});
  }
  SKULK_ASSIGN_OR_RETURN(result.moves, Decide(briefing, beats, context));
  if (briefing.settings.wants_maps) result.maps = MapsOf(squads, briefing);
  return result;
}

}  // namespace skulk
