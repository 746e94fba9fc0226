// The runs that a verdict must agree on, so that it is no artefact of one grid.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "clients/cli/pipeline/budget.h"

namespace skulk::cli {

struct GridRun {
  enum class Scope { kAll, kPaths, kAllButPaths };

  std::string_view key;     // In files.
  std::string_view phrase;  // In sentences.
  Scope scope;
  void (*change)(v1::AnalysisSpec&, std::span<const Budget>);

  bool Covers(const Budget& budget) const {
    return scope == Scope::kAll || (scope == Scope::kPaths) == budget.quantity.measure->IsOfPath();
  }
};

// Nothing where a run has no value.
template <typename Value>
using ByGrid = std::array<std::optional<Value>, 5>;

// The first changes nothing.
std::span<const GridRun> GridRuns();

}  // namespace skulk::cli
