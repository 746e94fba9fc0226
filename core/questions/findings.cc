#include "core/questions/findings.h"

#include "core/analysis/starts.h"
#include "core/base/status.h"

namespace skulk {
namespace {

// Zero where there is no start.
absl::StatusOr<SurvivalPlane> StandingStill(const AnalysisPlan& plan, Board& board,
                                            const Context& context) {
  SKULK_ASSIGN_OR_RETURN(Survival survival, FindSurvival(board, {context.is_cancelled}));
  SKULK_RETURN_IF_ERROR(KeepStarts(plan, board, survival, context));
  return std::move(survival.standing_still);
}

absl::Status AnswerOnBoard(const SightMap& map, const AnalysisPlan& plan, const Inquiry& inquiry,
                           const Context& context, Stages& stages, Findings& findings) {
  const bool is_about_starts = inquiry.spots || inquiry.ambushes || inquiry.fastest;
  if (!is_about_starts && inquiry.paths.empty()) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  SKULK_ASSIGN_OR_RETURN(findings.paths, FindHiddenPaths(map, inquiry.paths, board,
                                                         stages.Next(std::ssize(inquiry.paths))));
  if (!is_about_starts) return absl::OkStatus();

  SKULK_ASSIGN_OR_RETURN(const SurvivalPlane still, StandingStill(plan, board, context));
  if (inquiry.fastest) {
    SKULK_ASSIGN_OR_RETURN(findings.least_speeds,
                           FindLeastSpeeds(map, *inquiry.fastest, still, stages.Next()));
  }
  SKULK_ASSIGN_OR_RETURN(Board neighbours, NeighbourBoard(map, plan, plan.body, context));
  if (inquiry.spots) {
    SKULK_ASSIGN_OR_RETURN(
        findings.spots, FindHidingSpots(*inquiry.spots, board, neighbours, still, stages.Next()));
  }
  if (inquiry.ambushes) {
    SKULK_ASSIGN_OR_RETURN(findings.ambushes,
                           FindAmbushes(*inquiry.ambushes, neighbours, still, stages.Next()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Findings> Answer(const SightMap& map, const AnalysisPlan& plan,
                                const Inquiry& inquiry, const TableSource& tables,
                                const Context& context) {
  Findings findings;
  Stages stages(context, inquiry.StageCount());
  SKULK_RETURN_IF_ERROR(AnswerOnBoard(map, plan, inquiry, context, stages, findings));
  if (inquiry.never_seen) {
    SKULK_ASSIGN_OR_RETURN(findings.never_seen, FindNeverSeen(map, plan, stages.Next()));
  }
  for (const CaseGroup& group : inquiry.cases) {
    SKULK_ASSIGN_OR_RETURN(std::vector<ComparedCase> cases,
                           Compare(map, group, tables, stages.Next(StagesOf(group.plans))));
    std::ranges::move(cases, std::back_inserter(findings.cases));
  }
  if (!inquiry.runs.empty()) {
    SKULK_ASSIGN_OR_RETURN(findings.uncertainty,
                           RunAll(map, inquiry.runs, tables, stages.Next(StagesOf(inquiry.runs))));
  }
  return findings;
}

}  // namespace skulk
