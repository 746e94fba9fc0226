#include <absl/strings/str_replace.h>

#include <pugixml.hpp>
#include <sstream>

#include "clients/cli/pipeline/summaries.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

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
