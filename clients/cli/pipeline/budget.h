#pragma once

#include <optional>

#include "clients/cli/pipeline/measures.h"
#include "core/formats/json_cursor.h"

namespace skulk::cli {

struct Budget {
  std::string name;
  Quantity quantity;
  std::optional<double> at_least;
  std::optional<double> at_most;
  std::optional<double> within;  // A share of the baseline.

  // As in "at most 5%".
  std::string Limits() const;
};

// Adds to the spec what the budget needs to know.
Budget ReadBudget(const JsonCursor& given, v1::AnalysisSpec& spec);

}  // namespace skulk::cli
