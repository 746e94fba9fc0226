#include "clients/cli/pipeline/summaries.h"

#include <absl/strings/str_join.h>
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

Json JsonOf(const Judgement& judgement) {
  const Budget& budget = judgement.budget;
  const auto optional = [](std::optional<double> value) {
    return value ? JsonOfValue(*value) : nullptr;
  };
  Json json = {{"name", budget.name},
               {"measure", budget.quantity.measure->name},
               {"quantity", budget.quantity.label},
               {"verdict", NameOf(judgement.verdict)},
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

void SetCounts(pugi::xml_node node, std::string_view name) {
  const auto count = [&](const char* path) { return node.select_nodes(path).size(); };
  Set(node, "name", name);
  node.append_attribute("tests") = count(".//testcase");
  node.append_attribute("failures") = count(".//failure");
  node.append_attribute("errors") = count(".//error");
  node.append_attribute("skipped") = count(".//skipped");
}

void AddCase(pugi::xml_node suite, const std::string& group, const std::string& name,
             Verdict verdict, const std::string& message) {
  pugi::xml_node test = suite.append_child("testcase");
  Set(test, "classname", group);
  Set(test, "name", name);
  constexpr std::array kElements = {"system-out", "skipped", "failure", "error"};
  pugi::xml_node outcome = test.append_child(kElements[static_cast<size_t>(verdict)]);
  const std::string text = fmt::format("{}: {}", NameOf(verdict), message);
  if (verdict != Verdict::kPass) Set(outcome, "message", text);
  outcome.text() = ForXml(text).c_str();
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
  const auto print_line = [](std::string_view word, const std::string& text) {
    Print(fmt::format("  {:<11}{}\n", word, Printable(text)));
  };
  for (const Trial& trial : result.trials) {
    Print(Printable(trial.Title()) + "\n");
    for (const Judgement& judgement : trial.judgements) {
      print_line(NameOf(judgement.verdict), judgement.budget.name + ": " + FindingOf(judgement));
      if (!judgement.reason.empty()) print_line("", judgement.reason);
    }
    if (!trial.error.ok()) print_line("error", MessageOf(trial.error));
    for (const std::string& warning : trial.warnings) print_line("warning", warning);
    if (!trial.report.empty()) print_line("report", trial.report);
    Print("\n");
  }
  if (result.trials.empty()) return;
  Print(fmt::format("{} passed, {} failed, {} undecided. Analyses: {} run, {} from the cache.\n",
                    result.Count(Verdict::kPass), result.Count(Verdict::kFail),
                    result.Count(Verdict::kUndecided), result.jobs, result.cache_hits));
}

std::string JsonOf(const CheckResult& result) {
  Json json = {{"verdict", NameOf(result.verdict())},    {"error", MessageOf(result.error)},
               {"engineVersion", result.engine_version}, {"analysesRun", result.jobs},
               {"analysesFromCache", result.cache_hits}, {"checks", Json::array()}};
  for (const Trial& trial : result.trials) {
    Json& added = json["checks"].emplace_back(Json{{"level", trial.level},
                                                   {"scenario", trial.scenario},
                                                   {"levelId", trial.level_id},
                                                   {"verdict", NameOf(trial.verdict())},
                                                   {"error", MessageOf(trial.error)},
                                                   {"warnings", trial.warnings},
                                                   {"report", trial.report},
                                                   {"budgets", Json::array()}});
    for (const Judgement& judgement : trial.judgements)
      added["budgets"].push_back(JsonOf(judgement));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string JUnitOf(const CheckResult& result) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  for (const Trial& trial : result.trials) {
    pugi::xml_node suite = root.append_child("testsuite");
    const std::string title = trial.Title();
    for (const Judgement& judgement : trial.judgements) {
      AddCase(suite, title, judgement.budget.name, judgement.verdict,
              FindingOf(judgement) + (judgement.reason.empty() ? "" : "; " + judgement.reason));
    }
    if (!trial.error.ok())
      AddCase(suite, title, "analysis", Verdict::kError, MessageOf(trial.error));
    if (!trial.warnings.empty()) {
      suite.append_child("system-err").text() = ForXml(absl::StrJoin(trial.warnings, ". ")).c_str();
    }
    SetCounts(suite, title);
  }
  if (!result.error.ok()) {
    const pugi::xml_node suite = root.append_child("testsuite");
    AddCase(suite, result.project, "project", Verdict::kError, MessageOf(result.error));
    SetCounts(suite, result.project);
  }
  SetCounts(root, result.project);
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace skulk::cli
