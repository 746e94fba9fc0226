// Runs a planned analysis. The result depends on neither the threads nor the vectors used.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/crowd_study.h"
#include "core/analysis/plan.h"
#include "core/analysis/survival.h"
#include "core/hiding/table_shelf.h"

namespace skulk {

struct Outcome {
  Strategy strategy;
  std::vector<uint32_t> survivors;  // Per step.
  SurvivalPlane survival;           // Zero where there is no start.
  // How many of those whom `optimal` saves from standing still it saves too, as a share. It can
  // pass 1, for it is not bound to the grid. Nothing if `optimal` saves none.
  std::optional<double> rescue_share;
  std::optional<double> mean_distance;  // Walked while hidden; for a reactive strategy.
};

struct AnalysisWarning {
  enum class Code { kCoarseGrid, kSealedOff, kNoStarts };

  Code code;
  std::string message;
};

struct AnalysisResult {
  int64_t cells = 0;
  int64_t starts = 0;
  std::vector<int64_t> hidden_cells;  // Per step, starts or not.
  std::vector<Outcome> outcomes;      // In the plan's order.
  std::vector<AnalysisWarning> warnings;
  CrowdStudy crowds;
};

absl::StatusOr<AnalysisResult> RunAnalysis(const SightMap& map, const AnalysisPlan& plan,
                                           const TableSource& tables, const Context& context = {});

// The part of that which follows the sweep.
absl::StatusOr<AnalysisResult> FinishAnalysis(const SightMap& map, const AnalysisPlan& plan,
                                              Board& board, Survival survival,
                                              const TableSource& tables, const Context& context);
// For progress, with the sweep as one stage.
int64_t StagesAfterSweep(const AnalysisPlan& plan);
int64_t StagesOf(std::span<const AnalysisPlan> plans);

}  // namespace skulk
