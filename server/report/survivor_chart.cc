#include "server/report/survivor_chart.h"

#include <absl/strings/str_join.h>

#include <array>

#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/report/colours.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr double kLineWidth = 2.25;
constexpr Pen kStandStill = {{0x767C85}, kLineWidth};

template <typename Message>
std::span<const uint32_t> SurvivorsOf(const Message& message) {
  return {message.survivors().data(), static_cast<size_t>(message.survivors_size())};
}

// A strategy has the same colour in every chart.
Pen PenOf(v1::Strategy strategy) {
  if (strategy == v1::STRATEGY_STAND_STILL) return kStandStill;
  return {ColourAmong((strategy - v1::STRATEGY_OPTIMAL) % kDistinctColours, kDistinctColours),
          kLineWidth};
}

Chart ChartOfStrategies(const Subject& subject) {
  const v1::AnalysisResult& result = subject.result;
  Panel panel = {"Hiders not yet seen"};
  for (const v1::Outcome& outcome : result.outcomes()) {
    panel.curves.push_back({NameOf(outcome.strategy()), PenOf(outcome.strategy()),
                            SurvivorsOf(outcome), result.step_seconds()});
  }
  for (const v1::Crowd& crowd : result.crowds()) {
    const Colour colour = ColourAmong(kDistinctColours - crowd.rule(), kDistinctColours);
    panel.curves.push_back(
        {NameOf(crowd.rule()) + (crowd.backwards() ? " crowd, from the end" : " crowd"),
         {colour, kLineWidth, 5},
         SurvivorsOf(crowd),
         result.step_seconds()});
  }
  std::string headline = fmt::format(
      "{} over {}, at {}.", Counted(result.starts(), "start", "starts"),
      InSeconds(DurationOf(subject)), Units(subject).Speed(subject.spec.hider().speed()));
  if (result.has_capacity()) {
    headline += fmt::format("   The capacity is {}.", InHiders(result.capacity()));
  }
  return {{TitleOf(subject, "survivor curves"), headline}, {panel}};
}

// The index of `value`, which is added if it is new.
int IndexIn(std::vector<std::string>& values, const std::string& value) {
  const auto index = static_cast<int>(std::ranges::find(values, value) - values.begin());
  if (index == std::ssize(values)) values.push_back(value);
  return index;
}

// What cases differ in. Each difference tells apart either the curves of a panel, or the panels.
class Differences {
 public:
  explicit Differences(const Subject& subject) : units_(subject) {
    for (const v1::ComparedCase& each : subject.findings.cases()) {
      const auto words = WordsFor(each);
      for (int i = 0; i < kAspects; ++i) IndexIn(values_[i], words[i]);
    }
    // While colours last, all cases share a panel. After that, only those along the longest list.
    const bool all_fit = subject.findings.cases_size() <= kDistinctColours;
    int longest = 0;
    for (int i = 0; i < kAspects; ++i) {
      if (values_[i].size() >= values_[longest].size()) longest = i;
    }
    for (int i = 0; i < kAspects; ++i) {
      if (values_[i].size() == 1 && i != longest) continue;
      (all_fit || i == longest ? of_curves_ : of_panels_).push_back(i);
    }
  }

  std::string CurveName(const v1::ComparedCase& each) const { return Join(each, of_curves_); }
  std::string PanelName(const v1::ComparedCase& each) const { return Join(each, of_panels_); }
  bool CurvesDifferOnlyInSpeed() const { return of_curves_ == std::vector{kSpeed}; }

  // "radius 0.5 and 3 speeds".
  std::string Summary() const {
    constexpr std::array kPlurals = {"scenarios", "radii", "speeds"};
    std::vector<std::string> parts;
    for (int i = 0; i < kAspects; ++i) {
      if (values_[i].size() > 1) {
        parts.push_back(fmt::format("{} {}", values_[i].size(), kPlurals[i]));
      } else if (values_[i][0] != kOwnScenario) {
        parts.push_back(values_[i][0]);
      }
    }
    return absl::StrJoin(parts, " and ");
  }

 private:
  static constexpr const char* kOwnScenario = "as given";
  static constexpr int kAspects = 3;
  static constexpr int kSpeed = 2;

  std::array<std::string, kAspects> WordsFor(const v1::ComparedCase& each) const {
    return {each.scenario().empty() ? kOwnScenario : each.scenario(),
            fmt::format("radius {:g}", each.radius()),
            fmt::format("{:g} {}/s", each.speed(), units_.name())};
  }

  std::string Join(const v1::ComparedCase& each, const std::vector<int>& aspects) const {
    const auto words = WordsFor(each);
    return absl::StrJoin(aspects, ", ", [&](std::string* text, int i) { *text += words[i]; });
  }

  Units units_;
  std::array<std::vector<std::string>, kAspects> values_;
  std::vector<int> of_curves_;
  std::vector<int> of_panels_;
};

Chart ChartOfCases(const Subject& subject) {
  const Repeated<v1::ComparedCase>& cases = subject.findings.cases();
  const Differences differences(subject);
  std::vector<std::string> curve_names;
  for (const v1::ComparedCase& each : cases) IndexIn(curve_names, differences.CurveName(each));

  Chart chart = {{TitleOf(subject, "survivor curves of " + Counted(cases.size(), "case", "cases")),
                  fmt::format("Hiders not yet seen, for {}.", differences.Summary())}};
  // Speed is nothing to one who stands still, so that is one curve under the others.
  const bool has_baseline = differences.CurvesDifferOnlyInSpeed() && cases[0].outcomes_size() > 1;
  std::vector<std::string> titles;
  for (int strategy = 0; strategy < cases[0].outcomes_size(); ++strategy) {
    for (const v1::ComparedCase& each : cases) {
      const v1::Outcome& outcome = each.outcomes(strategy);
      if (has_baseline && outcome.strategy() == v1::STRATEGY_STAND_STILL) continue;
      const std::string group = differences.PanelName(each);
      const std::string title = NameOf(outcome.strategy()) + (group.empty() ? "" : ": " + group);
      const int panel = IndexIn(titles, title);
      if (panel == std::ssize(chart.panels)) {
        chart.panels.push_back({title});
        const auto still =
            std::ranges::find(each.outcomes(), v1::STRATEGY_STAND_STILL, &v1::Outcome::strategy);
        if (has_baseline && still != each.outcomes().end()) {
          chart.panels.back().curves.push_back(
              {NameOf(still->strategy()), kStandStill, SurvivorsOf(*still), each.step_seconds()});
        }
      }
      const std::string name = differences.CurveName(each);
      const Colour colour =
          ColourAmong(IndexIn(curve_names, name), static_cast<int>(curve_names.size()));
      chart.panels[panel].curves.push_back(
          {name, {colour, kLineWidth}, SurvivorsOf(outcome), each.step_seconds()});
    }
  }
  return chart;
}

}  // namespace

Chart SurvivorChart(const Subject& subject) {
  return subject.findings.cases().empty() ? ChartOfStrategies(subject) : ChartOfCases(subject);
}

}  // namespace skulk
