#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "clients/cli/progress.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/convert/episodes.h"
#include "server/convert/seekers.h"

namespace skulk::cli {
namespace {

absl::StatusOr<v1::Tactic> ParseTactic(const std::string& name) {
  for (const v1::Tactic tactic :
       {v1::TACTIC_SWEEP, v1::TACTIC_HIGHEST_CELL, v1::TACTIC_LAST_KNOWN}) {
    if (NameOf(tactic) == name) return tactic;
  }
  return InvalidArgument("--tactics: {} is not sweep, highest_cell or last_known", Quoted(name));
}

absl::Status SetSeekers(const Options& options, const v1::Box& bounds, v1::EpisodeSpec& spec) {
  const SeekOptions& given = options.seek;
  v1::Seeker& seeker = *spec.mutable_seeker();
  const double step = options.observers.step.value_or(
      DefaultEpisodeStep({FromProto(bounds.min()), FromProto(bounds.max())}));
  SKULK_RETURN_IF_ERROR(CheckPositive("--step", step));
  seeker.set_speed(TidyProduct(step, 1 / EpisodeSpec().step_seconds));
  seeker.set_radius(given.seeker_radius);
  seeker.set_knows_map(given.knows_map);
  seeker.set_keeps_own_map(given.has_separate_maps);
  seeker.set_notices_gradually(given.is_gradual || !options.perception.model.empty());
  if (given.turn_rate) seeker.set_turn_rate(*given.turn_rate);
  if (given.give_up_seconds) seeker.set_give_up_seconds(*given.give_up_seconds);
  if (given.seekers) spec.set_seekers(*given.seekers);
  *spec.mutable_cone() = ConeOf(options.observers);
  for (const std::string& name : given.tactics) {
    SKULK_ASSIGN_OR_RETURN(const v1::Tactic tactic, ParseTactic(name));
    spec.add_tactics(tactic);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::EpisodeSpec> SpecOf(Client& client, const Options& options,
                                       const v1::Level& level) {
  const SeekOptions& given = options.seek;
  v1::EpisodeSpec spec;
  spec.set_level_id(level.id());
  spec.set_seed(given.seed);
  if (given.episodes) spec.set_episodes(*given.episodes);
  if (given.max_steps) spec.set_max_steps(*given.max_steps);
  if (options.hider.cell) spec.set_cell_size(*options.hider.cell);
  SKULK_RETURN_IF_ERROR(SetSeekers(options, level.summary().bounds(), spec));

  v1::EpisodeHider& hider = *spec.mutable_hider();
  SKULK_ASSIGN_OR_RETURN(const v1::Strategy strategy, ParseStrategy("--strategy", given.strategy));
  hider.set_strategy(strategy);
  SKULK_RETURN_IF_ERROR(CheckPositive("--speed", given.speed));
  hider.set_speed(TidyProduct(given.speed, spec.seeker().speed()));
  hider.set_radius(options.match.radius);
  hider.set_stance(StanceOf(options.observers));
  if (!spec.seeker().notices_gradually()) {
    if (!options.perception.max_distance) return spec;
    return InvalidArgument("--max-distance: it matters only with --gradual or --model");
  }
  v1::Perception& perception = *spec.mutable_perception();
  SKULK_ASSIGN_OR_RETURN(*perception.mutable_model_id(),
                         ModelIdOf(client, options.perception.model));
  if (options.perception.max_distance)
    perception.set_max_distance(*options.perception.max_distance);
  return spec;
}

void PrintResult(const v1::EpisodeResult& result) {
  const v1::EpisodeSpec& spec = result.spec();
  Print(fmt::format(
      "{}, seed {}: {} against {} at {:.3g} of the seeker's speed\n"
      "Steps of {:.6g} in {:g} s, a cone of {:g} degrees and range {:.6g}, the map {}\n\n",
      CountOf(spec.episodes(), "episode"), spec.seed(), CountOf(spec.seekers(), "seeker"),
      NameOf(spec.hider().strategy()), spec.hider().speed() / spec.seeker().speed(),
      spec.seeker().speed() * spec.step_seconds(), spec.step_seconds(), spec.cone().field_of_view(),
      spec.cone().range(), spec.seeker().knows_map() ? "known" : "unknown"));
  const auto with_interval = [](const v1::Estimate& estimate, double scale, int digits,
                                const char* unit) {
    return fmt::format("{0:.{3}f}{4} ({1:.{3}f} to {2:.{3}f})", scale * estimate.value(),
                       scale * estimate.low(), scale * estimate.high(), digits, unit);
  };
  std::vector<Row> rows = {
      {"tactic", "found", "mean steps to find", "median", "against last_known"}};
  for (const v1::TacticScore& score : result.scores()) {
    rows.push_back(
        {NameOf(score.tactic()), with_interval(score.capture_rate(), 100, 1, "%"),
         with_interval(score.mean_steps(), 1, 1, ""), fmt::format("{:g}", score.median_steps()),
         score.has_ratio_to_last_known() ? with_interval(score.ratio_to_last_known(), 1, 2, "x")
                                         : ""});
  }
  PrintTable("<>>>>", rows);
  Print(fmt::format("\nIn brackets are 95% confidence intervals. No find counts as {}.\n",
                    CountOf(spec.max_steps(), "step")));
}

}  // namespace

absl::Status Seek(Client& client, const Options& options) {
  const std::string& report = options.result.report;
  SKULK_RETURN_IF_ERROR(CheckWritable(report));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  v1::PlayEpisodesRequest request;
  SKULK_ASSIGN_OR_RETURN(*request.mutable_spec(), SpecOf(client, options, open.level));
  if (!report.empty()) request.mutable_report();
  if (options.seek.replay) request.mutable_report()->set_episode(*options.seek.replay);

  ProgressBar bar;
  std::string page;
  SKULK_RETURN_IF_ERROR(client.PlayEpisodes(request, [&](const v1::PlayEpisodesResponse& response) {
    if (response.has_progress()) bar.Show("seeking", response.progress());
    page += response.chunk().data();
    if (!response.has_result()) return absl::OkStatus();
    bar.Clear();
    options.json ? PrintJson(response.result()) : PrintResult(response.result());
    return absl::OkStatus();
  }));
  return report.empty() ? absl::OkStatus() : Save(report, page);
}

}  // namespace skulk::cli
