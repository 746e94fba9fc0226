#include "server/report/page/hider_data.h"

#include <map>

#include "core/analysis/best_path.h"
#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/jobs/crowd_artifacts.h"
#include "server/report/page/rehearsal.h"
#include "server/report/page/spread_sample.h"

namespace skulk::page {
namespace {

constexpr int kMostHiders = 240;
constexpr int kLeastHiders = 8;
constexpr int kMostMoves = 500'000;  // For one strategy, unless that leaves too few hiders.
// Without a playbook, each takes two sweeps of its own.
constexpr size_t kMostLoneHiders = 3;

class Casting {
 public:
  Casting(const Subject& subject, const Frames& frames, const Context& context)
      : subject_(subject),
        plan_(subject.prepared.plan),
        map_(subject.prepared.level->sight),
        frames_(frames),
        context_(context) {}

  absl::StatusOr<std::vector<Cell>> PickStarts() const {
    SpreadSample sample(plan_.grid);
    const auto offer = [&](int64_t index, std::span<const uint32_t> survival) {
      for (const uint32_t steps : survival) {
        if (steps > 0) sample.Offer({plan_.grid.CellOf(index)});
        ++index;
      }
      return context_.CheckCancelled();
    };
    SKULK_RETURN_IF_ERROR(
        subject_.stored.ReadSurvival(subject_.result.outcomes(0).strategy(), offer));
    const int count = std::clamp(kMostMoves / frames_.steps, kLeastHiders, kMostHiders);
    std::vector<Cell> starts;
    for (const SpreadSample::Member& member : sample.Pick(count)) starts.push_back(member.cell);
    return starts;
  }

  absl::StatusOr<Troupe> Follow(Strategy strategy, std::span<const Cell> starts,
                                const TableSource& tables) const {
    if (strategy == Strategy::kStandStill) return StandStill(starts);
    absl::StatusOr<Troupe> troupe =
        Rehearse(map_, plan_, strategy, starts, frames_, tables, context_);
    if (strategy == Strategy::kOptimal && absl::IsResourceExhausted(troupe.status())) {
      return FollowBestPaths(starts.first(std::min(starts.size(), kMostLoneHiders)));
    }
    return troupe;
  }

  absl::StatusOr<Troupe> Follow(v1::CrowdRule rule) const {
    SKULK_ASSIGN_OR_RETURN(const auto picked, PickMembers(rule));
    Troupe troupe(frames_, picked.size());
    SKULK_RETURN_IF_ERROR(ForEachPath(rule, [&](const v1::CrowdPath& path) {
      const auto member = picked.find(path.hider());
      if (member == picked.end()) return;
      for (int i = 0; i < path.cells_size(); ++i) {
        troupe.Record(member->second, path.first_step() + i,
                      plan_.grid.Centre(plan_.grid.CellOf(path.cells(i))));
      }
    }));
    return troupe;
  }

 private:
  absl::StatusOr<Troupe> StandStill(std::span<const Cell> starts) const {
    Troupe troupe(frames_, starts.size());
    for (size_t hider = 0; hider < starts.size(); ++hider) {
      SKULK_ASSIGN_OR_RETURN(const int survival, Survival(v1::STRATEGY_STAND_STILL, starts[hider]));
      troupe.Record(hider, 0, plan_.grid.Centre(starts[hider]));
      troupe.Record(hider, survival - 1, plan_.grid.Centre(starts[hider]));
    }
    return troupe;
  }

  absl::StatusOr<Troupe> FollowBestPaths(std::span<const Cell> starts) const {
    Troupe troupe(frames_, starts.size());
    for (size_t hider = 0; hider < starts.size(); ++hider) {
      SKULK_ASSIGN_OR_RETURN(const int survival, Survival(v1::STRATEGY_OPTIMAL, starts[hider]));
      SKULK_ASSIGN_OR_RETURN(const std::vector<Cell> path,
                             FindBestPath(map_, plan_, starts[hider], survival, context_));
      for (int step = 0; step < survival; ++step) {
        troupe.Record(hider, step, plan_.grid.Centre(path[step]));
      }
    }
    return troupe;
  }

  absl::StatusOr<uint32_t> Survival(v1::Strategy strategy, Cell start) const {
    SKULK_RETURN_IF_ERROR(context_.CheckCancelled());
    return subject_.stored.SurvivalAt(strategy, plan_.grid.IndexOf(start));
  }

  // From each one's number in the crowd to its number in the troupe.
  absl::StatusOr<std::map<uint32_t, size_t>> PickMembers(v1::CrowdRule rule) const {
    // They are spread at the step where the crowd is whole.
    const int step = rule == v1::CROWD_RULE_REVERSE ? frames_.steps - 1 : 0;
    SpreadSample sample(plan_.grid);
    SKULK_RETURN_IF_ERROR(ForEachPath(rule, [&](const v1::CrowdPath& path) {
      const int index = step - static_cast<int>(path.first_step());
      if (index < 0 || index >= path.cells_size()) return;
      sample.Offer({plan_.grid.CellOf(path.cells(index)), path.hider()});
    }));
    std::map<uint32_t, size_t> picked;
    for (const SpreadSample::Member& member : sample.Pick(kMostHiders)) {
      picked.emplace(member.tag, picked.size());
    }
    return picked;
  }

  absl::Status ForEachPath(v1::CrowdRule rule,
                           absl::FunctionRef<void(const v1::CrowdPath&)> visit) const {
    return ReadCrowd(subject_.stored, rule, [&](const v1::ReadCrowdResponse& piece) {
      for (const v1::CrowdPath& path : piece.paths()) visit(path);
      return context_.CheckCancelled();
    });
  }

  const Subject& subject_;
  const AnalysisPlan& plan_;
  const SightMap& map_;
  Frames frames_;
  const Context& context_;
};

}  // namespace

absl::StatusOr<Json> EmbedHiders(const Subject& subject, const Frames& frames,
                                 const Lattice& lattice, const TableSource& tables,
                                 Document& document, const Context& context) {
  const Casting casting(subject, frames, context);
  SKULK_ASSIGN_OR_RETURN(const std::vector<Cell> starts, casting.PickStarts());
  Json troupes = Json::object();
  bool is_sample = false;
  for (const v1::Outcome& outcome : subject.result.outcomes()) {
    SKULK_ASSIGN_OR_RETURN(const Troupe troupe,
                           casting.Follow(FromProto(outcome.strategy()), starts, tables));
    is_sample |= troupe.size() < subject.result.starts();
    troupes[v1::Strategy_Name(outcome.strategy())] = troupe.Embed(lattice, document);
  }
  for (const v1::CrowdRule rule : CrowdsIn(subject.result)) {
    SKULK_ASSIGN_OR_RETURN(const Troupe troupe, casting.Follow(rule));
    is_sample |= troupe.size() == kMostHiders;
    troupes[v1::CrowdRule_Name(rule)] = troupe.Embed(lattice, document);
  }
  if (is_sample) {
    document.AddNote(
        "The hiders on the map are a sample, spread evenly. Every figure counts all of them.");
  }
  return troupes;
}

int64_t HiderBytes(const AnalysisPlan& plan) {
  int64_t bytes = 0;
  for (const Strategy strategy : plan.strategies) {
    bytes = std::max(bytes, RehearsalBytes(plan, strategy, kMostHiders));
    if (strategy == Strategy::kOptimal) {
      bytes = std::max(bytes, BestPathBytes(plan, plan.timeline.steps()));
    }
  }
  return bytes;
}

}  // namespace skulk::page
