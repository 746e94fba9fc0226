// How much of what is hidden at the steps stays hidden between them, judged from even samples.
#pragma once

#include "core/analysis/survival.h"
#include "core/sight/glimpses.h"

namespace skulk {

struct RecheckQuestion {
  int64_t samples = 256;  // For each share.
  bool of_optimal = false;
  int64_t work_budget = 1'000'000'000;
};

// With nothing sampled it is whole. The ends differ only if a search ran out of budget.
struct Confirmed {
  int64_t sampled = 0;
  double low = 1;
  double high = 1;
};

struct Recheck {
  Confirmed still_survivors;
  Confirmed still_survival;  // Of the steps for which all starts last.
  std::optional<Confirmed> optimal_survivors;
  std::optional<Confirmed> never_seen;
  std::optional<Confirmed> ambushes;
};

absl::Status Validate(const RecheckQuestion& question);

class Rechecker {
 public:
  // For how many steps a hider who stands on a cell is said to be hidden; zero to leave it out.
  using Claim = absl::FunctionRef<uint32_t(int64_t index)>;
  enum class Share { kOfCells, kOfSteps };

  Rechecker(const SightMap& map, const RecheckQuestion& question, const Context& context)
      : map_(map), question_(question), context_(context) {}

  absl::StatusOr<Confirmed> Standing(const Board& board, Claim claim,
                                     Share share = Share::kOfCells) const;
  // Of the starts from which some path lasts, those from which a strict one does.
  absl::StatusOr<Confirmed> Moving(Board& board, const Survival& survival) const;

 private:
  std::vector<int64_t> Sample(const Grid& grid, Claim claim) const;

  const SightMap& map_;
  RecheckQuestion question_;
  const Context& context_;
};

}  // namespace skulk
