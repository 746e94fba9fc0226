#include "core/questions/inquiry.h"

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/questions/least_walk.h"
#include "core/questions/path_search.h"

namespace skulk {
namespace {

// Adds up what the questions take. They are answered one after another.
class Cost {
 public:
  explicit Cost(const AnalysisPlan& plan) : plan_(plan), work_(WorkOf(plan)) {}

  void Add(double work, int64_t passing_bytes, int64_t maps, int64_t kept_bytes = 0) {
    work_ += work;
    passing_bytes_ = std::max(passing_bytes_, passing_bytes);
    // Each map is held as it is and packed.
    kept_bytes_ += kept_bytes + maps * plan_.grid.Size() * int64_t{2 * sizeof(float)};
  }

  // Of a pass over every cell and step that is not in vectors.
  double PassOf(size_t offsets) const {
    constexpr double kSlowness = 8;
    return kSlowness * static_cast<double>(plan_.grid.Size() * offsets) * plan_.timeline.steps();
  }

  // The board and the planes that the first questions share take what the analysis does.
  int64_t Bytes() const { return plan_.bytes + passing_bytes_ + kept_bytes_; }

  absl::Status Check(const Budgets& budgets) const {
    if (work_ <= budgets.work) return CheckMemory(Bytes(), budgets);
    return TooLarge(
        "cell_size: with its questions the job counts as {:.3g} cells x steps x move offsets, and "
        "the budget is {:.3g}; give a larger size, ask less, or raise --max-work",
        work_, budgets.work);
  }

 private:
  const AnalysisPlan& plan_;
  double work_;
  int64_t passing_bytes_ = 0;
  int64_t kept_bytes_ = 0;
};

Cost CostOf(const Inquiry& inquiry, const AnalysisPlan& plan) {
  constexpr size_t kNeighbours = 21;
  Cost cost(plan);
  const int64_t steps = plan.timeline.steps();
  const int64_t patches = PatchesBytes(plan);
  if (inquiry.spots) {
    cost.Add(cost.PassOf(plan.offsets.size()), patches + LeastWalkBytes(plan.grid, plan.offsets),
             2);
  }
  if (inquiry.never_seen) cost.Add(cost.PassOf(1), patches, 1);
  if (inquiry.ambushes) {
    const double across = 2 * inquiry.ambushes->distance / plan.grid.cell_size + 2;
    const double share = std::min(across * across / static_cast<double>(plan.grid.Size()), 1.0);
    const size_t visits =
        plan.timeline.itineraries().size() * (inquiry.ambushes->on_foot ? kNeighbours : 1);
    cost.Add(share * cost.PassOf(visits), patches + AmbushBytes(plan.grid), 2);
  }
  // A graph that one path needed is kept for the others.
  std::array<int64_t, 2> path_bytes = {};
  for (const PlannedPath& path : inquiry.paths) {
    path_bytes[path.question.kind == PathKind::kLeastWalking ? 1 : 0] =
        HiddenPathBytes(plan, path.question);
    const double search = path.question.strict ? static_cast<double>(path.question.work_budget) : 0;
    cost.Add(cost.PassOf(plan.offsets.size()) + search, path_bytes[0] + path_bytes[1], 0,
             steps * int64_t{10 * sizeof(Point)});
  }
  if (const auto& recheck = inquiry.recheck) {
    constexpr int kShares = 4;
    const auto checks = static_cast<double>(kShares * recheck->samples * steps *
                                            std::ssize(plan.timeline.itineraries()));
    cost.Add(checks * PathSearch::kCostOfCheck, patches + Glimpses::kMostBytes, 0);
    if (recheck->of_optimal) {
      cost.Add(cost.PassOf(1) + static_cast<double>(recheck->work_budget),
               HiddenPathBytes(plan, {}), 0);
    }
  }
  if (const auto& fastest = inquiry.fastest) {
    cost.Add(cost.PassOf(fastest->offsets.size()), LeastSpeedBytes(*fastest), 1,
             fastest->timeline.Bytes());
  }
  for (const CaseGroup& group : inquiry.cases) {
    int64_t sweeps = 0;
    for (const AnalysisPlan& each : group.plans) {
      const int64_t curves = std::ssize(each.strategies) * each.timeline.steps();
      cost.Add(WorkOf(each), sweeps + BytesToRun(each), 0,
               each.timeline.Bytes() + curves * int64_t{4 * sizeof(uint32_t)});
      sweeps += BytesToSweep(each);
    }
  }
  for (const AnalysisPlan& run : inquiry.runs) {
    const int64_t maps = &run == inquiry.runs.data() ? std::ssize(run.strategies) : 0;
    cost.Add(WorkOf(run), BytesToRun(run), maps, run.timeline.Bytes());
  }
  return cost;
}

absl::Status PlanPaths(std::span<const PathQuestion> questions, const AnalysisPlan& plan,
                       const Budgets& budgets, const Context& context, Inquiry& inquiry) {
  if (std::ssize(questions) > kMaxPathQuestions ||
      std::ssize(questions) * plan.timeline.steps() > kMaxPathSteps) {
    return TooLarge("questions.paths: got {} of {} steps; the limits are {}, and {} steps together",
                    questions.size(), plan.timeline.steps(), kMaxPathQuestions, kMaxPathSteps);
  }
  for (const PathQuestion& question : questions) {
    absl::StatusOr<PlannedPath> path = PlanPath(question, plan.timeline, budgets, context);
    SKULK_RETURN_IF_ERROR(
        Within(fmt::format("questions.paths[{}].", inquiry.paths.size()), path.status()));
    if (question.kind != PathKind::kLeastWalking) {
      SKULK_RETURN_IF_ERROR(CheckShortReach(plan, "paths"));
    }
    inquiry.paths.push_back(*std::move(path));
  }
  return absl::OkStatus();
}

}  // namespace

int64_t Inquiry::StageCount() const {
  int64_t stages = (spots ? 1 : 0) + (never_seen ? 1 : 0) + (ambushes ? 1 : 0) + (fastest ? 1 : 0);
  for (const CaseGroup& group : cases) stages += StagesOf(group.plans);
  return stages + (recheck ? 1 : 0) + std::ssize(paths) + StagesOf(runs);
}

absl::StatusOr<Inquiry> PlanInquiry(const Questions& questions, const Scenario& scenario,
                                    const AnalysisPlan& plan, const Budgets& budgets,
                                    const Context& context) {
  Inquiry inquiry = {questions.spots, questions.never_seen, questions.ambushes};
  if (questions.spots)
    SKULK_RETURN_IF_ERROR(Within("questions.spots.", Validate(*questions.spots)));
  if (questions.ambushes) {
    SKULK_RETURN_IF_ERROR(Within("questions.ambushes.", Validate(*questions.ambushes)));
  }
  SKULK_RETURN_IF_ERROR(PlanPaths(questions.paths, plan, budgets, context, inquiry));
  if (questions.comparison) {
    auto cases = PlanComparison(*questions.comparison, scenario, plan, context);
    SKULK_RETURN_IF_ERROR(Within("questions.comparison.", cases.status()));
    inquiry.cases = *std::move(cases);
  }
  if (questions.max_speed) {
    SKULK_RETURN_IF_ERROR(CheckPositive("questions.least_speed.max_speed", *questions.max_speed));
    SKULK_RETURN_IF_ERROR(SetSpeed(*questions.max_speed, inquiry.fastest.emplace(plan)));
  }
  if (questions.uncertainty) {
    auto runs = PlanRuns(*questions.uncertainty, scenario, plan, context);
    SKULK_RETURN_IF_ERROR(Within("questions.uncertainty.", runs.status()));
    inquiry.runs = *std::move(runs);
  }
  if (questions.recheck) {
    SKULK_RETURN_IF_ERROR(Within("questions.recheck.", Validate(*questions.recheck)));
    if (questions.recheck->of_optimal) SKULK_RETURN_IF_ERROR(CheckShortReach(plan, "paths"));
    inquiry.recheck = questions.recheck;
  }
  const Cost cost = CostOf(inquiry, plan);
  SKULK_RETURN_IF_ERROR(cost.Check(budgets));
  inquiry.bytes = cost.Bytes();
  return inquiry;
}

}  // namespace skulk
