#include <chrono>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/output.h"
#include "clients/cli/pipeline/advice.h"
#include "clients/cli/pipeline/investigator.h"
#include "clients/cli/pipeline/project.h"
#include "clients/cli/pipeline/report_folder.h"
#include "clients/cli/pipeline/shortfall.h"
#include "clients/cli/pipeline/summaries.h"
#include "core/base/sha256.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/geometry/shapes.h"
#include "server/api/canonical.h"

namespace skulk::cli {
namespace {

struct Task {
  const PinnedScenario* scenario;
  Trial trial;
  ByGrid<Order> orders;
};

void AddTimeOf(double& seconds, absl::FunctionRef<void()> work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

absl::StatusOr<std::vector<Task>> ChooseTasks(const Project& project,
                                              const std::vector<std::string>& only) {
  std::vector<Task> tasks;
  std::set<std::string> unused(only.begin(), only.end());
  for (const auto& entry : project.levels) {
    const std::string& level = entry.first;
    for (const PinnedScenario& scenario : project.scenarios) {
      if (std::ranges::count(scenario.levels, level) == 0) continue;
      bool is_chosen = only.empty();
      for (const std::string& name : {level, scenario.name, level + ":" + scenario.name}) {
        is_chosen |= std::ranges::count(only, name) > 0;
        unused.erase(name);
      }
      if (is_chosen) tasks.push_back({&scenario, {level, scenario.name}});
    }
  }
  if (!unused.empty()) {
    return InvalidArgument(
        "--only: {} is no level, scenario or LEVEL:SCENARIO that the project runs",
        Quoted(*unused.begin()));
  }
  if (std::ranges::all_of(tasks, [](const Task& task) { return task.scenario->budgets.empty(); })) {
    return InvalidArgument("there is no budget to check; add one to a scenario's budgets");
  }
  return tasks;
}

// Adding a budget must not change it.
std::string ScenarioId(v1::AnalysisSpec spec) {
  spec.clear_questions();
  spec.clear_strategies();
  spec.clear_capacity();
  return Sha256(CanonicalBytes(spec)).substr(0, 16);
}

void PlaceOrders(const Project& project, Investigator& investigator, Task& task) {
  Trial& trial = task.trial;
  const std::vector<Budget>& budgets = task.scenario->budgets;
  const LevelSource& source = project.levels.at(trial.level);
  const absl::StatusOr<LevelFacts>& level = investigator.Learn(trial.level, source);
  trial.error = level.status();
  if (!level.ok()) return;
  trial.level_id = level->id;
  trial.level_warnings = WarningsOf(level->details);
  trial.import_remarks = level->import_remarks;
  trial.scenario_id = ScenarioId(task.scenario->spec);
  const v1::AnalysisSpec spec = task.scenario->SpecOn(level->details);
  for (size_t grid = 0; grid < GridRuns().size(); ++grid) {
    const GridRun& run = GridRuns()[grid];
    const auto is_covered = [&](const Budget& budget) { return run.Covers(budget); };
    if (grid > 0 && std::ranges::none_of(budgets, is_covered)) continue;
    Order& order = task.orders[grid].emplace(Order{source, trial.level_id, spec});
    order.labels = {
        {"level", trial.level}, {"scenario", trial.scenario}, {"grid", std::string(run.key)}};
    run.change(order.spec, budgets);
    investigator.Place(order);
  }
}

absl::Status TakeReadings(Investigator& investigator, Task& task) {
  std::vector<Judgement> judgements(task.scenario->budgets.size());
  for (size_t i = 0; i < judgements.size(); ++i) judgements[i].budget = task.scenario->budgets[i];
  for (size_t grid = 0; grid < task.orders.size(); ++grid) {
    const std::optional<Order>& order = task.orders[grid];
    if (!order) continue;
    const absl::StatusOr<Answers> answers = investigator.Collect(*order);
    const absl::Status status = task.scenario->InFilesTerms(answers.status());
    // What only a recheck runs into leaves the verdict open, and is no fault of the project's.
    const bool is_refused = absl::IsResourceExhausted(status) || absl::IsInvalidArgument(status);
    if (grid == 0 || !is_refused) SKULK_RETURN_IF_ERROR(status);
    for (Judgement& judgement : judgements) {
      if (!GridRuns()[grid].Covers(judgement.budget)) continue;
      judgement.readings[grid] = status.ok() ? judgement.budget.quantity.ReadFrom(*answers)
                                             : Reading{-kInfinity, kInfinity, MessageOf(status)};
    }
    if (grid > 0) continue;
    for (const auto& warning : answers->result.warnings()) {
      task.trial.warnings.push_back(warning.message());
    }
  }
  task.trial.judgements = std::move(judgements);
  return absl::OkStatus();
}

absl::Status WritePage(Investigator& investigator, const ReportFolder& folder, Task& task) {
  Trial& trial = task.trial;
  const std::string title = trial.Title();
  SKULK_ASSIGN_OR_RETURN(
      const std::string page,
      investigator.ReportOn(task.orders[0].value_or(Order()),
                            std::ssize(title) <= kMaxNameBytes ? title : trial.level));
  SKULK_ASSIGN_OR_RETURN(trial.report, folder.Write(trial, page));
  return absl::OkStatus();
}

// A page is written as soon as it is made, for all of them might not fit in memory.
absl::Status AddVerdictsToPage(const Trial& trial) {
  if (trial.report.empty()) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(std::string page, ReadFile(trial.report));
  AddVerdicts(trial, page);
  return WriteFile(trial.report, page);
}

Accepted AcceptedOf(const Trial& trial, const std::string& engine_version) {
  Accepted accepted = {engine_version, trial.level_id, trial.scenario_id};
  for (const Judgement& judgement : trial.judgements) {
    std::ranges::transform(
        judgement.readings, accepted.values[judgement.budget.quantity.label].begin(),
        [](const std::optional<Reading>& reading) {
          return reading && reading->IsExact() ? std::optional(reading->low) : std::nullopt;
        });
  }
  return accepted;
}

absl::Status Accept(const CheckResult& result, const std::string& path, bool starts_afresh,
                    Baseline& baseline) {
  if (result.Count(Verdict::kError) > 0) {
    return FailedPrecondition("--accept: {} is left as it was, for not all could be measured",
                              path);
  }
  if (starts_afresh) baseline.clear();
  for (const Trial& trial : result.trials) {
    baseline[trial.level][trial.scenario] = AcceptedOf(trial, result.engine_version);
  }
  return Save(path, WriteBaseline(baseline));
}

void JudgeTrial(Trial& trial, const Baseline& baseline, const std::string& engine_version) {
  const Accepted present = AcceptedOf(trial, engine_version);
  const Accepted* accepted = nullptr;
  if (baseline.contains(trial.level) && baseline.at(trial.level).contains(trial.scenario)) {
    accepted = &baseline.at(trial.level).at(trial.scenario);
  }
  for (Judgement& judgement : trial.judgements) Judge(judgement, accepted, present);
  if (accepted == nullptr || trial.level_id.empty()) return;
  trial.level_changed = accepted->level_id != present.level_id;
  trial.scenario_changed = accepted->scenario_id != present.scenario_id;
}

void ExplainFailures(Investigator& investigator, const std::optional<Order>& order, Trial& trial) {
  for (Judgement& judgement : trial.judgements) {
    if (!order || judgement.verdict != Verdict::kFail) continue;
    const std::string why = ExplainShortfall(investigator, *order, judgement.budget.quantity);
    if (!why.empty()) judgement.reason += "; " + why;
  }
}

absl::Status RunProject(Client& client, const Options& all_options, CheckResult& result) {
  const PipelineOptions& options = all_options.pipeline;
  // First, so that no error can leave an earlier run's page to be taken for this one's.
  const ReportFolder reports(options.reports, options.project);
  const absl::StatusOr<Project> read = ReadProject(options.project);
  if (options.only.empty() || !read.ok()) reports.RemoveAll();
  SKULK_RETURN_IF_ERROR(read.status());
  const Project& project = *read;
  SKULK_ASSIGN_OR_RETURN(std::vector<Task> tasks, ChooseTasks(project, options.only));
  for (const Task& task : tasks) reports.Remove(task.trial);
  // Accepting all of it anew drops what the project no longer has, and mends a damaged file.
  const bool starts_afresh = options.accept && options.only.empty();
  const absl::StatusOr<Baseline> old = ReadBaseline(project.baseline_path);
  if (!starts_afresh) SKULK_RETURN_IF_ERROR(old.status());
  Baseline baseline = old.value_or(Baseline());
  if (options.accept) SKULK_RETURN_IF_ERROR(CheckWritable(project.baseline_path));
  if (!options.reports.empty()) SKULK_RETURN_IF_ERROR(MakeFolder(options.reports));
  if (!options.cache.empty()) {
    if (const absl::Status status = MakeFolder(options.cache); !status.ok()) {
      Remark("warning: " + MessageOf(status));
    }
  }
  SKULK_ASSIGN_OR_RETURN(result.engine_version, client.GetEngineVersion());

  Investigator investigator(client, ResultCache(options.cache), result.engine_version,
                            all_options.priority);
  for (Task& task : tasks) {
    AddTimeOf(task.trial.seconds, [&] { PlaceOrders(project, investigator, task); });
  }
  for (Task& task : tasks) {
    AddTimeOf(task.trial.seconds, [&] {
      absl::Status& error = task.trial.error;
      if (error.ok()) error = TakeReadings(investigator, task);
      if (error.ok() && !options.reports.empty()) error = WritePage(investigator, reports, task);
    });
    if (InterruptHandler::Signal() != 0) return absl::CancelledError("interrupted");
  }
  for (Task& task : tasks) result.trials.push_back(std::move(task.trial));

  const absl::Status status = options.accept
                                  ? Accept(result, project.baseline_path, starts_afresh, baseline)
                                  : absl::OkStatus();
  for (size_t i = 0; i < tasks.size(); ++i) {
    Trial& trial = result.trials[i];
    JudgeTrial(trial, baseline, result.engine_version);
    AddTimeOf(trial.seconds, [&] { ExplainFailures(investigator, tasks[i].orders[0], trial); });
    trial.next_steps = NextStepsFor(trial, project, all_options);
    trial.error.Update(AddVerdictsToPage(trial));
  }
  result.jobs = investigator.jobs_started();
  result.cache_hits = investigator.cache_hits();
  return InterruptHandler::Signal() == 0 ? status : absl::CancelledError("interrupted");
}

}  // namespace

absl::Status Check(Client& client, const Options& options) {
  const PipelineOptions& asked = options.pipeline;
  for (const std::string& path : {asked.junit, asked.html, options.output}) {
    SKULK_RETURN_IF_ERROR(CheckWritable(path));
  }
  // The files are written whatever happens, so that no stale pass is left for a build to read.
  CheckResult result = {.project = DecodeText(asked.project).value_or("")};
  AddTimeOf(result.seconds, [&] { result.error = RunProject(client, options, result); });
  if (options.json) {
    Print(JsonOf(result));
  } else {
    PrintCheck(result);
  }
  absl::Status status = result.error;
  if (!asked.junit.empty()) status.Update(Save(asked.junit, JUnitOf(result)));
  if (!asked.html.empty()) status.Update(Save(asked.html, HtmlOf(result, asked.html)));
  if (!options.output.empty()) status.Update(Save(options.output, JsonOf(result)));
  status.Update(FlushOutput());
  SKULK_RETURN_IF_ERROR(status);
  for (const Trial& trial : result.trials) {
    SKULK_RETURN_IF_ERROR(Within(trial.Title() + ": ", trial.error));
  }
  if (result.verdict() == Verdict::kPass) return absl::OkStatus();
  return EndQuietly(result.verdict() == Verdict::kFail ? 1 : 3);
}

}  // namespace skulk::cli
