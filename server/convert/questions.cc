#include "server/convert/questions.h"

#include "core/base/numbers.h"
#include "server/convert/analysis.h"
#include "server/convert/enums.h"

namespace skulk {
namespace {

// The API's enums list the same values in the same order, after an unspecified one.
static_assert(static_cast<int>(PathKind::kEarliestArrival) + 1 == v1::PATH_KIND_EARLIEST_ARRIVAL);
static_assert(static_cast<int>(PathEnd::kFallsShort) + 1 == v1::PATH_END_FALLS_SHORT);

absl::StatusOr<PathQuestion> PathOf(const v1::PathQuestion& given) {
  if (given.kind() == v1::PATH_KIND_UNSPECIFIED) return InvalidArgument("kind: give one");
  if (!v1::PathKind_IsValid(given.kind())) return UnknownValue("kind", given.kind());
  PathQuestion path = {.name = given.name(),
                       .kind = static_cast<PathKind>(given.kind() - 1),
                       .strict = given.strict()};
  if (given.has_from()) path.from = FromProto(given.from());
  if (given.has_from_name()) path.from = given.from_name();
  if (given.has_to()) path.to = FromProto(given.to());
  if (given.has_to_name()) path.to = given.to_name();
  if (given.has_to_region()) path.to_region = FromProto(given.to_region().polygons());
  if (given.has_deadline()) path.deadline = given.deadline();
  if (given.has_work_budget())
    path.work_budget = std::min<uint64_t>(given.work_budget(), INT64_MAX);
  return path;
}

absl::StatusOr<std::vector<NamedScenario>> ScenariosOf(std::string_view field,
                                                       const Repeated<v1::NamedScenario>& given) {
  std::vector<NamedScenario> scenarios;
  for (const v1::NamedScenario& each : given) {
    absl::StatusOr<Scenario> scenario = FromProto(each.scenario());
    SKULK_RETURN_IF_ERROR(Within(fmt::format("questions.{}[{}].scenario.", field, scenarios.size()),
                                 scenario.status()));
    scenarios.push_back({each.name(), *std::move(scenario)});
  }
  return scenarios;
}

void ToProto(const Patch& patch, const Grid& grid, v1::Patch* out) {
  out->set_area(patch.area);
  skulk::ToProto(patch.bounds, out->mutable_bounds());
  skulk::ToProto(grid.Centre(patch.place), out->mutable_place());
}

template <typename Item, typename Message>
void SetTotals(const Ranking<Item>& ranking, Message* out) {
  out->set_count(ranking.count);
  out->set_area(TidyProduct(ranking.area, 1));
}

void ToProto(const HidingSpots& spots, const AnalysisPlan& plan, v1::HidingSpots* out) {
  SetTotals(spots.ranking, out);
  const auto seconds_of = [&](uint32_t steps) {
    return plan.timeline.TimeOf(static_cast<int>(steps) - 1);
  };
  for (const HidingSpot& spot : spots.ranking.items) {
    v1::HidingSpot* added = out->add_spots();
    ToProto(spot.patch, plan.grid, added->mutable_patch());
    added->set_survival(spot.survival);
    added->set_seconds(seconds_of(spot.survival));
    added->set_lasts_to_end(std::cmp_equal(spot.survival, plan.timeline.steps()));
    added->set_least_walk(spot.least_walk);
    added->set_mean_walk(spot.mean_walk);
    added->set_still_seconds(seconds_of(spot.still_survival));
  }
}

void ToProto(const NeverSeen& never_seen, const Grid& grid, v1::NeverSeen* out) {
  SetTotals(never_seen.ranking, out);
  out->set_floor_area(never_seen.floor_area);
  for (const auto& [patch] : never_seen.ranking.items) ToProto(patch, grid, out->add_patches());
}

void ToProto(const Ambushes& ambushes, const AnalysisPlan& plan, v1::Ambushes* out) {
  SetTotals(ambushes.ranking, out);
  for (const auto& [patch, approach] : ambushes.ranking.items) {
    v1::Ambush* added = out->add_ambushes();
    ToProto(patch, plan.grid, added->mutable_patch());
    added->set_time(plan.timeline.TimeOf(approach.step));
    added->set_distance(approach.distance);
    added->set_patrol(approach.patrol);
  }
}

void ToProto(const HiddenPath& path, const PathQuestion& question, const Timeline& timeline,
             v1::HiddenPath* out) {
  out->set_name(question.name);
  out->set_kind(static_cast<v1::PathKind>(static_cast<int>(question.kind) + 1));
  out->set_end(static_cast<v1::PathEnd>(static_cast<int>(path.end) + 1));
  const Polyline& places = path.places;
  for (int step = 0; step < std::ssize(places); ++step) {
    const bool is_waiting = step > 0 && step + 1 < std::ssize(places) &&
                            places[step - 1] == places[step] && places[step] == places[step + 1];
    if (is_waiting) continue;
    v1::Waypoint* waypoint = out->add_waypoints();
    skulk::ToProto(places[step], waypoint->mutable_position());
    waypoint->set_time(timeline.TimeOf(step));
    out->set_seconds(waypoint->time());
  }
  out->set_walked(Length(places));
  if (path.seconds_to_spare) out->set_seconds_to_spare(*path.seconds_to_spare);
  if (path.distance_left) out->set_distance_left(*path.distance_left);
  if (path.seen_between_steps) out->set_seen_between_steps(*path.seen_between_steps);
  out->set_cut_short(path.cut_short);
}

void ToProto(const LeastSpeeds& least, v1::LeastSpeeds* out) {
  out->set_max_speed(least.max_speed);
  for (const auto& [speed, survivors] : least.rungs) {
    v1::LeastSpeeds::Rung* rung = out->add_rungs();
    rung->set_speed(speed);
    rung->set_survivors(survivors);
  }
}

void ToProto(const ComparedCase& compared, v1::ComparedCase* out) {
  out->set_scenario(compared.scenario);
  out->set_speed(compared.speed);
  out->set_radius(compared.radius);
  out->set_starts(compared.starts);
  out->set_step_seconds(compared.step_seconds);
  for (const Outcome& outcome : compared.outcomes) {
    out->set_steps(outcome.survivors.size());
    v1::Outcome& added = *out->add_outcomes() = SummaryOf(outcome);
    added.mutable_survivors()->Add(outcome.survivors.begin(), outcome.survivors.end());
  }
}

void ToProto(const UncertainOutcomes& all, v1::UncertainOutcomes* out) {
  out->set_runs(all.runs);
  out->set_starts(all.starts);
  for (const UncertainOutcome& outcome : all.outcomes) {
    v1::UncertainOutcome* added = out->add_outcomes();
    added->set_strategy(skulk::ToProto(outcome.strategy));
    double survived = 0;
    for (const uint32_t starts : outcome.starts_by_runs_survived) {
      survived += static_cast<double>(starts) * added->starts_by_runs_survived_size();
      added->add_starts_by_runs_survived(starts);
    }
    if (all.starts > 0)
      added->set_mean_share(survived / static_cast<double>(all.starts * all.runs));
  }
}

void ToProto(const Confirmed& confirmed, v1::Confirmed* out) {
  out->set_sampled(confirmed.sampled);
  out->set_low(confirmed.low);
  out->set_high(confirmed.high);
}

void ToProto(const Recheck& recheck, v1::Recheck* out) {
  ToProto(recheck.still_survivors, out->mutable_still_survivors());
  ToProto(recheck.still_survival, out->mutable_still_survival());
  if (recheck.optimal_survivors)
    ToProto(*recheck.optimal_survivors, out->mutable_optimal_survivors());
  if (recheck.never_seen) ToProto(*recheck.never_seen, out->mutable_never_seen());
  if (recheck.ambushes) ToProto(*recheck.ambushes, out->mutable_ambushes());
}

RecheckQuestion RecheckOf(const v1::RecheckQuestion& given) {
  RecheckQuestion recheck = {.of_optimal = given.of_optimal()};
  if (given.has_samples()) recheck.samples = given.samples();
  if (given.has_work_budget())
    recheck.work_budget = std::min<uint64_t>(given.work_budget(), INT64_MAX);
  return recheck;
}

}  // namespace

absl::StatusOr<Questions> QuestionsOf(const v1::AnalysisSpec& spec) {
  const v1::Questions& given = spec.questions();
  Questions questions = {.never_seen = given.has_never_seen()};
  if (given.has_spots()) {
    SpotQuestion& spots =
        questions.spots.emplace(SpotQuestion{.min_area = given.spots().min_area()});
    if (given.spots().has_min_seconds()) spots.min_seconds = given.spots().min_seconds();
  }
  if (given.has_ambushes()) {
    questions.ambushes = {given.ambushes().distance(), given.ambushes().on_foot()};
  }
  for (const v1::PathQuestion& each : given.paths()) {
    absl::StatusOr<PathQuestion> path = PathOf(each);
    SKULK_RETURN_IF_ERROR(
        Within(fmt::format("questions.paths[{}].", questions.paths.size()), path.status()));
    questions.paths.push_back(*std::move(path));
  }
  const auto& speeds = given.comparison().speeds();
  if (given.least_speed().has_max_speed()) {
    questions.max_speed = given.least_speed().max_speed();
  } else if (given.has_least_speed()) {
    questions.max_speed =
        std::max(spec.hider().speed(), speeds.empty() ? 0 : std::ranges::max(speeds));
  }
  if (given.has_comparison()) {
    const auto& radii = given.comparison().radii();
    SKULK_ASSIGN_OR_RETURN(auto scenarios,
                           ScenariosOf("comparison.scenarios", given.comparison().scenarios()));
    questions.comparison = {
        {speeds.begin(), speeds.end()}, {radii.begin(), radii.end()}, std::move(scenarios)};
  }
  if (given.has_uncertainty()) {
    const v1::Uncertainty& uncertainty = given.uncertainty();
    SKULK_ASSIGN_OR_RETURN(auto alternatives,
                           ScenariosOf("uncertainty.alternatives", uncertainty.alternatives()));
    questions.uncertainty = {std::move(alternatives), uncertainty.variations(),
                             uncertainty.speed_spread(), uncertainty.pause_spread(),
                             uncertainty.delay_spread()};
  }
  if (given.has_recheck()) questions.recheck = RecheckOf(given.recheck());
  return questions;
}

v1::Findings ToProto(const Findings& findings, const AnalysisPlan& plan, const Inquiry& inquiry) {
  v1::Findings out;
  if (findings.spots) ToProto(*findings.spots, plan, out.mutable_spots());
  if (findings.never_seen) ToProto(*findings.never_seen, plan.grid, out.mutable_never_seen());
  if (findings.ambushes) ToProto(*findings.ambushes, plan, out.mutable_ambushes());
  for (size_t i = 0; i < findings.paths.size(); ++i) {
    ToProto(findings.paths[i], inquiry.paths[i].question, plan.timeline, out.add_paths());
  }
  if (findings.least_speeds) ToProto(*findings.least_speeds, out.mutable_least_speeds());
  for (const ComparedCase& compared : findings.cases) ToProto(compared, out.add_cases());
  if (findings.uncertainty) ToProto(*findings.uncertainty, out.mutable_uncertainty());
  if (findings.recheck) ToProto(*findings.recheck, out.mutable_recheck());
  return out;
}

}  // namespace skulk
