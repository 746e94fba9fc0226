#include "core/questions/findings.h"

#include "core/analysis/starts.h"
#include "core/base/status.h"

namespace skulk {
namespace {

// Of the starts, and of whatever else has been found.
absl::StatusOr<Recheck> RecheckAll(const SightMap& map, const AnalysisPlan& plan,
                                   const RecheckQuestion& question, Board& board,
                                   const Survival& survival, const Findings& findings,
                                   const Context& context) {
  const Rechecker rechecker(map, question, context);
  const auto steps = static_cast<uint32_t>(plan.timeline.steps());
  const auto still = [&](int64_t index) { return survival.standing_still[index]; };
  const auto lasting = [&](int64_t index) { return still(index) == steps ? steps : 0; };
  Recheck recheck;
  SKULK_ASSIGN_OR_RETURN(recheck.still_survivors, rechecker.Standing(board, lasting));
  SKULK_ASSIGN_OR_RETURN(recheck.still_survival,
                         rechecker.Standing(board, still, Rechecker::Share::kOfSteps));
  if (question.of_optimal) {
    SKULK_ASSIGN_OR_RETURN(recheck.optimal_survivors, rechecker.Moving(board, survival));
  }
  if (findings.ambushes) {
    const std::span<const uint32_t> waits = findings.ambushes->waits;
    SKULK_ASSIGN_OR_RETURN(recheck.ambushes,
                           rechecker.Standing(board, [&](int64_t index) { return waits[index]; }));
  }
  if (findings.never_seen) {
    const CellMap& floor = findings.never_seen->map;
    const auto unseen = [&](int64_t index) { return floor[index] == 1 ? steps : 0; };
    SKULK_ASSIGN_OR_RETURN(const Board of_point,
                           NeighbourBoard(map, plan, {0, plan.body.stance}, context));
    SKULK_ASSIGN_OR_RETURN(recheck.never_seen, rechecker.Standing(of_point, unseen));
  }
  context.report_progress(1);
  return recheck;
}

absl::Status AnswerOnBoard(const SightMap& map, const AnalysisPlan& plan, const Inquiry& inquiry,
                           const Context& context, Stages& stages, Findings& findings) {
  const bool is_about_starts =
      inquiry.spots || inquiry.ambushes || inquiry.fastest || inquiry.recheck;
  if (!is_about_starts && inquiry.paths.empty()) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(
      Board board, Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, context));
  SKULK_ASSIGN_OR_RETURN(findings.paths, FindHiddenPaths(map, inquiry.paths, board,
                                                         stages.Next(std::ssize(inquiry.paths))));
  if (!is_about_starts) return absl::OkStatus();

  SKULK_ASSIGN_OR_RETURN(Survival survival, FindSurvival(board, {context.is_cancelled}));
  SKULK_RETURN_IF_ERROR(KeepStarts(plan, board, survival, context));
  const SurvivalPlane& still = survival.standing_still;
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
  if (inquiry.recheck) {
    SKULK_ASSIGN_OR_RETURN(findings.recheck, RecheckAll(map, plan, *inquiry.recheck, board,
                                                        survival, findings, stages.Next()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Findings> Answer(const SightMap& map, const AnalysisPlan& plan,
                                const Inquiry& inquiry, const TableSource& tables,
                                const Context& context) {
  Findings findings;
  Stages stages(context, inquiry.StageCount());
  if (inquiry.never_seen) {
    SKULK_ASSIGN_OR_RETURN(findings.never_seen, FindNeverSeen(map, plan, stages.Next()));
  }
  SKULK_RETURN_IF_ERROR(AnswerOnBoard(map, plan, inquiry, context, stages, findings));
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
