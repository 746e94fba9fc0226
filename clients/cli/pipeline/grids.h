// The runs that a verdict must agree on, so that it is no artefact of one grid.
#pragma once

#include <array>
#include <string_view>

#include "skulk/v1/analysis.pb.h"

namespace skulk::cli {

struct GridRun {
  std::string_view key;     // In files.
  std::string_view phrase;  // In sentences.
  void (*change)(v1::AnalysisSpec&);
};

template <typename Value>
using ByGrid = std::array<Value, 3>;

// The first changes nothing.
const ByGrid<GridRun>& GridRuns();

}  // namespace skulk::cli
