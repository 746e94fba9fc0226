// One tick of all the seekers of a match, after Russell's paper. docs/seeking.md explains it.
#pragma once

#include "core/seeking/briefing.h"
#include "core/seeking/search_map.h"

namespace skulk {

struct SearchResult {
  std::vector<SeekerMove> moves;  // One for each seeker.
  SearchMemory memory;
  std::vector<SearchMap> maps;  // On request, in the order of their first seekers.
};

// There must be a seeker. Cells are doubled in size until the memory is sure to fit its bytes. An
// error's message begins with the field at fault.
absl::StatusOr<SearchResult> Search(const Briefing& briefing, const SearchMemory& before,
                                    const TerrainSource& terrains, const Context& context);

}  // namespace skulk
