#include "clients/cli/pipeline/summaries.h"

#include <absl/strings/str_replace.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "clients/cli/output.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string FindingOf(const Judgement& judgement) {
  const Budget& budget = judgement.budget;
  return fmt::format("is {}, and must be {}", budget.quantity.measure->Format(judgement.Given()),
                     budget.Limits());
}

// Empty if nothing has changed.
std::string ChangeIn(const Trial& trial) {
  if (!trial.level_changed && !trial.scenario_changed) return "";
  const std::string one = trial.level_changed ? "the level has" : "the scenario has";
  return (trial.level_changed && trial.scenario_changed ? "the level and the scenario have" : one) +
         " changed since the baseline";
}

std::vector<std::string> AllWarningsOf(const Trial& trial) {
  std::vector<std::string> all = trial.warnings;
  all.insert(all.end(), trial.level_warnings.begin(), trial.level_warnings.end());
  return all;
}

void PrintLine(std::string_view word, const std::string& text) {
  Print(fmt::format("  {:<11}{}\n", word, Printable(text)));
}

void PrintVerdicts(const Trial& trial, bool with_passes) {
  Print(Printable(trial.Title()) + "\n");
  for (const Judgement& judgement : trial.judgements) {
    if (judgement.verdict == Verdict::kPass && !with_passes) continue;
    PrintLine(WordFor(judgement.verdict), judgement.budget.name + ": " + FindingOf(judgement));
    if (!judgement.reason.empty()) PrintLine("", judgement.reason);
  }
  if (!trial.error.ok()) PrintLine("error", MessageOf(trial.error));
}

void PrintWarnings(const Trial& trial) {
  constexpr size_t kMostOfLevel = 3;
  const std::vector<std::string> all = AllWarningsOf(trial);
  const size_t shown = std::min(all.size(), trial.warnings.size() + kMostOfLevel);
  for (size_t i = 0; i < shown; ++i) PrintLine("warning", all[i]);
  if (shown < all.size()) PrintLine("", fmt::format("--json lists {} more", all.size() - shown));
}

void PrintAdvice(const Trial& trial) {
  if (const std::string change = ChangeIn(trial); !change.empty()) PrintLine("changed", change);
  for (const NextStep& step : trial.next_steps) {
    PrintLine("next", step.purpose + ":");
    PrintLine("", step.command);
  }
}

Json JsonOf(const Judgement& judgement) {
  const Budget& budget = judgement.budget;
  const auto optional = [](std::optional<double> value) {
    return value ? JsonOfValue(*value) : nullptr;
  };
  Json json = {{"name", budget.name},
               {"measure", budget.quantity.measure->name},
               {"quantity", budget.quantity.label},
               {"verdict", WordFor(judgement.verdict)},
               {"reason", judgement.reason},
               {"atLeast", optional(budget.at_least)},
               {"atMost", optional(budget.at_most)},
               {"within", optional(budget.within)}};
  for (size_t grid = 0; grid < GridRuns().size(); ++grid) {
    const std::optional<Reading>& reading = judgement.readings[grid];
    if (!reading) continue;
    json["runs"].push_back({{"grid", GridRuns()[grid].key},
                            {"low", JsonOfValue(reading->low)},
                            {"high", JsonOfValue(reading->high)},
                            {"baseline", optional(judgement.baseline[grid])},
                            {"detail", reading->detail}});
  }
  return json;
}

// XML has no way to write most control characters, nor the last two of the first plane.
std::string ForXml(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}});
}

void Set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = ForXml(text).c_str();
}

void AddLine(pugi::xml_node node, const char* element, std::string_view text) {
  const pugi::xml_node child = node.child(element);
  if (child.empty()) {
    node.append_child(element).text() = ForXml(text).c_str();
  } else {
    child.text() = fmt::format("{}\n{}", child.text().get(), ForXml(text)).c_str();
  }
}

void SetTime(pugi::xml_node node, double seconds) {
  Set(node, "time", fmt::format("{:.3f}", seconds));
}

void SetCounts(pugi::xml_node node, std::string_view name, double seconds) {
  const auto count = [&](const char* path) { return node.select_nodes(path).size(); };
  Set(node, "name", name);
  node.append_attribute("tests") = count(".//testcase");
  node.append_attribute("failures") = count(".//failure");
  node.append_attribute("errors") = count(".//error");
  node.append_attribute("skipped") = count(".//skipped");
  SetTime(node, seconds);
}

const char* ElementFor(Verdict verdict) {
  return std::array{"system-out", "skipped", "failure", "error"}[static_cast<size_t>(verdict)];
}

pugi::xml_node AddCase(pugi::xml_node suite, const std::string& group, const std::string& name,
                       Verdict verdict, const std::string& message) {
  pugi::xml_node test = suite.append_child("testcase");
  Set(test, "classname", group);
  Set(test, "name", name);
  const std::string text = fmt::format("{}: {}", WordFor(verdict), message);
  AddLine(test, ElementFor(verdict), text);
  if (verdict != Verdict::kPass) Set(test.first_child(), "message", text);
  return test;
}

void AddSuite(pugi::xml_node root, const Trial& trial) {
  pugi::xml_node suite = root.append_child("testsuite");
  const std::string title = trial.Title();
  std::vector<pugi::xml_node> tests;
  for (const Judgement& judgement : trial.judgements) {
    tests.push_back(
        AddCase(suite, title, judgement.budget.name, judgement.verdict,
                FindingOf(judgement) + (judgement.reason.empty() ? "" : "; " + judgement.reason)));
    if (judgement.verdict == Verdict::kPass) continue;
    const char* element = ElementFor(judgement.verdict);
    if (!ChangeIn(trial).empty()) AddLine(tests.back(), element, ChangeIn(trial));
    for (const NextStep& step : trial.next_steps) {
      AddLine(tests.back(), element, step.purpose + ": " + step.command);
    }
  }
  if (!trial.error.ok()) {
    tests.push_back(AddCase(suite, title, "analysis", Verdict::kError, MessageOf(trial.error)));
  }
  for (const pugi::xml_node test : tests) {
    // They share their analyses.
    SetTime(test, trial.seconds / static_cast<double>(tests.size()));
    // As GitLab and Jenkins name a file.
    if (!trial.report.empty()) AddLine(test, "system-out", "[[ATTACHMENT|" + trial.report + "]]");
  }
  for (const std::string& warning : AllWarningsOf(trial)) AddLine(suite, "system-err", warning);
  SetCounts(suite, title, trial.seconds);
}

}  // namespace

int CheckResult::Count(Verdict verdict) const {
  int count = verdict == Verdict::kError && !error.ok() ? 1 : 0;
  for (const Trial& trial : trials) {
    count += verdict == Verdict::kError && !trial.error.ok() ? 1 : 0;
    count += static_cast<int>(std::ranges::count(trial.judgements, verdict, &Judgement::verdict));
  }
  return count;
}

Verdict CheckResult::verdict() const {
  Verdict worst = error.ok() ? Verdict::kPass : Verdict::kError;
  for (const Trial& trial : trials) worst = std::max(worst, trial.verdict());
  return worst;
}

void PrintCheck(const CheckResult& result) {
  if (result.trials.empty()) return;
  const bool has_several = result.trials.size() > 1;
  for (const Trial& trial : result.trials) {
    PrintVerdicts(trial, /*with_passes=*/true);
    PrintWarnings(trial);
    if (!trial.report.empty()) PrintLine("report", trial.report);
    if (!has_several && trial.verdict() != Verdict::kPass) PrintAdvice(trial);
    Print("\n");
  }
  std::string_view heading = "What did not pass\n\n";
  for (const Trial& trial : result.trials) {
    if (!has_several || trial.verdict() == Verdict::kPass) continue;
    Print(std::exchange(heading, ""));
    PrintVerdicts(trial, /*with_passes=*/false);
    if (!trial.report.empty()) PrintLine("report", trial.report);
    PrintAdvice(trial);
    Print("\n");
  }
  const int errors = result.Count(Verdict::kError);
  Print(fmt::format(
      "{} passed, {} failed, {} undecided, {} error{}. Analyses: {} run, {} from the cache.\n",
      result.Count(Verdict::kPass), result.Count(Verdict::kFail), result.Count(Verdict::kUndecided),
      errors, errors == 1 ? "" : "s", result.jobs, result.cache_hits));
}

std::string JsonOf(const CheckResult& result) {
  Json json = {{"verdict", WordFor(result.verdict())},   {"error", MessageOf(result.error)},
               {"engineVersion", result.engine_version}, {"analysesRun", result.jobs},
               {"analysesFromCache", result.cache_hits}, {"checks", Json::array()}};
  for (const Trial& trial : result.trials) {
    Json& added = json["checks"].emplace_back(Json{{"level", trial.level},
                                                   {"scenario", trial.scenario},
                                                   {"levelId", trial.level_id},
                                                   {"verdict", WordFor(trial.verdict())},
                                                   {"error", MessageOf(trial.error)},
                                                   {"warnings", AllWarningsOf(trial)},
                                                   {"importNotes", trial.import_notes},
                                                   {"levelChanged", trial.level_changed},
                                                   {"scenarioChanged", trial.scenario_changed},
                                                   {"nextSteps", Json::array()},
                                                   {"report", trial.report},
                                                   {"budgets", Json::array()}});
    for (const NextStep& step : trial.next_steps) {
      added["nextSteps"].push_back({{"purpose", step.purpose}, {"command", step.command}});
    }
    for (const Judgement& judgement : trial.judgements)
      added["budgets"].push_back(JsonOf(judgement));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string JUnitOf(const CheckResult& result) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  for (const Trial& trial : result.trials) AddSuite(root, trial);
  if (!result.error.ok()) {
    const pugi::xml_node suite = root.append_child("testsuite");
    SetTime(AddCase(suite, result.project, "project", Verdict::kError, MessageOf(result.error)), 0);
    SetCounts(suite, result.project, 0);
  }
  SetCounts(root, result.project, result.seconds);
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace skulk::cli
