#include "server/convert/analysis.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <numeric>

#include "core/base/engine_version.h"
#include "core/base/status.h"
#include "server/convert/enums.h"

namespace skulk {
namespace {

// The API's enums list the same values in the same order, after an unspecified one.
static_assert(static_cast<int>(Strategy::kLookahead) + 1 == v1::STRATEGY_LOOKAHEAD);
static_assert(static_cast<int>(CrowdRule::kRandom) + 1 == v1::CROWD_RULE_RANDOM);
static_assert(static_cast<int>(AnalysisWarning::Code::kNoStarts) + 1 ==
              v1::ANALYSIS_WARNING_CODE_NO_STARTS);

StartFilter FilterOf(const v1::StartFilter& given) {
  StartFilter filter;
  if (given.has_region()) filter.region = FromProto(given.region().polygons());
  if (given.has_region_name()) filter.region = given.region_name();
  if (given.has_reachable_from()) filter.reachable_from = FromProto(given.reachable_from());
  if (given.has_reachable_from_name()) filter.reachable_from = given.reachable_from_name();
  return filter;
}

absl::StatusOr<CrowdSpec> CrowdsOf(const v1::AnalysisSpec& spec) {
  CrowdSpec crowds{.seed = spec.seed()};
  for (const int rule : spec.crowds()) {
    if (rule < v1::CROWD_RULE_FORWARD || rule > v1::CROWD_RULE_RANDOM) {
      return InvalidArgument("crowds[{}]: give forward, reverse or random", crowds.rules.size());
    }
    crowds.rules.push_back(static_cast<CrowdRule>(rule - 1));
  }
  if (spec.has_capacity()) crowds.capacity_budget = 1'000'000'000;
  if (spec.capacity().has_work_budget()) {
    crowds.capacity_budget = std::min<uint64_t>(spec.capacity().work_budget(), INT64_MAX);
  }
  return crowds;
}

void ToProto(const CapacityOutcome& capacity, v1::Capacity* out) {
  constexpr int kMostBottlenecks = 100;
  out->set_lower_bound(capacity.paths.size());
  out->set_upper_bound(capacity.cut.size());
  if (capacity.spaced) out->set_spaced(capacity.spaced->size());
  for (const Bottleneck& bottleneck : capacity.bottlenecks) {
    if (out->bottlenecks_size() == kMostBottlenecks) return;
    v1::Bottleneck* added = out->add_bottlenecks();
    added->set_hiders(bottleneck.hiders);
    added->set_first_step(bottleneck.first_step);
    added->set_last_step(bottleneck.last_step);
    skulk::ToProto(bottleneck.area, added->mutable_area());
  }
}

}  // namespace

absl::StatusOr<AnalysisSpec> FromProto(const v1::AnalysisSpec& spec) {
  const absl::StatusOr<Stance> stance = FromProto(spec.hider().stance());
  SKULK_RETURN_IF_ERROR(Within("hider.", stance.status()));
  absl::StatusOr<Scenario> scenario = FromProto(spec.scenario());
  SKULK_RETURN_IF_ERROR(Within("scenario.", scenario.status()));
  AnalysisSpec out{.scenario = *std::move(scenario),
                   .body = {spec.hider().radius(), *stance},
                   .speed = spec.hider().speed(),
                   .starts = FilterOf(spec.starts()),
                   .grid_shift = FromProto(spec.grid_shift())};
  double slowest = out.speed;
  for (const double speed : spec.questions().comparison().speeds()) {
    if (speed > 0) slowest = std::min(slowest, speed);
  }
  out.cell_size =
      spec.has_cell_size() ? spec.cell_size() : DefaultCellSize(slowest, out.scenario.step_seconds);
  for (const int strategy : spec.strategies()) {
    if (strategy == v1::STRATEGY_UNSPECIFIED || !v1::Strategy_IsValid(strategy)) {
      return UnknownValue(fmt::format("strategies[{}]", out.strategies.size()), strategy);
    }
    out.strategies.push_back(FromProto(static_cast<v1::Strategy>(strategy)));
  }
  out.centering = FromProto(spec.centering());
  SKULK_ASSIGN_OR_RETURN(out.crowds, CrowdsOf(spec));
  return out;
}

CenteringWeights FromProto(const v1::CenteringWeights& given) {
  CenteringWeights weights;
  if (given.has_nearest_edge()) weights.nearest_edge = given.nearest_edge();
  if (given.has_farthest_edge()) weights.farthest_edge = given.farthest_edge();
  if (given.has_nearest_vertex()) weights.nearest_vertex = given.nearest_vertex();
  return weights;
}

Grid FromProto(const v1::Grid& grid) {
  return {grid.cell_size(),
          grid.first_column(),
          grid.first_row(),
          static_cast<int>(grid.columns()),
          static_cast<int>(grid.rows()),
          FromProto(grid.shift())};
}

v1::Outcome SummaryOf(const Outcome& outcome) {
  v1::Outcome summary;
  summary.set_strategy(ToProto(outcome.strategy));
  summary.set_final_survivors(outcome.survivors.back());
  if (outcome.rescue_share) summary.set_rescue_share(*outcome.rescue_share);
  if (outcome.mean_distance) summary.set_mean_distance(*outcome.mean_distance);
  const double total = std::accumulate(outcome.survivors.begin(), outcome.survivors.end(), 0.0);
  summary.set_mean_survival(total == 0 ? 0 : total / outcome.survivors.front());
  return summary;
}

v1::AnalysisResult SummaryOf(const AnalysisPlan& plan, const AnalysisResult& result) {
  v1::AnalysisResult summary;
  summary.set_engine_version(std::string(EngineVersion()));
  summary.set_cells(result.cells);
  summary.set_steps(plan.timeline.steps());
  summary.set_starts(result.starts);
  summary.set_step_seconds(plan.timeline.step_seconds());
  summary.set_reach(plan.reach);
  v1::Grid& grid = *summary.mutable_grid();
  grid.set_cell_size(plan.grid.cell_size);
  grid.set_first_column(plan.grid.first_column);
  grid.set_first_row(plan.grid.first_row);
  grid.set_columns(plan.grid.width);
  grid.set_rows(plan.grid.height);
  if (plan.grid.shift != Point()) ToProto(plan.grid.shift, grid.mutable_shift());
  for (const AnalysisWarning& warning : result.warnings) {
    v1::AnalysisWarning* added = summary.add_warnings();
    added->set_code(static_cast<v1::AnalysisWarningCode>(static_cast<int>(warning.code) + 1));
    added->set_message(warning.message);
  }
  for (const Outcome& outcome : result.outcomes) *summary.add_outcomes() = SummaryOf(outcome);
  for (const CrowdOutcome& crowd : result.crowds.crowds) {
    v1::Crowd* added = summary.add_crowds();
    added->set_rule(ToProto(crowd.rule));
    added->set_backwards(crowd.rule == CrowdRule::kReverse);
    added->set_final_survivors(crowd.survivors.back());
  }
  if (result.crowds.capacity) ToProto(*result.crowds.capacity, summary.mutable_capacity());
  return summary;
}

std::vector<v1::CrowdRule> CrowdsIn(const v1::AnalysisResult& summary) {
  std::vector<v1::CrowdRule> rules;
  for (const v1::Crowd& crowd : summary.crowds()) rules.push_back(crowd.rule());
  if (summary.has_capacity()) rules.push_back(v1::CROWD_RULE_CAPACITY);
  if (summary.capacity().has_spaced()) rules.push_back(v1::CROWD_RULE_SPACED);
  return rules;
}

std::string NameOf(v1::CrowdRule rule) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::CrowdRule_Name(rule), "CROWD_RULE_"));
}

std::string NameOf(v1::MapKind map) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::MapKind_Name(map), "MAP_KIND_"));
}

void AppendPiece(const v1::AnalysisResult& piece, v1::AnalysisResult& whole) {
  if (piece.first_step() == 0) {
    whole = piece;
    return;
  }
  whole.mutable_hidden_area()->MergeFrom(piece.hidden_area());
  for (int i = 0; i < whole.outcomes_size(); ++i) {
    whole.mutable_outcomes(i)->mutable_survivors()->MergeFrom(piece.outcomes(i).survivors());
  }
  for (int i = 0; i < whole.crowds_size(); ++i) {
    whole.mutable_crowds(i)->mutable_survivors()->MergeFrom(piece.crowds(i).survivors());
  }
}

std::string NameOf(v1::Strategy strategy) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Strategy_Name(strategy), "STRATEGY_"));
}

}  // namespace skulk
