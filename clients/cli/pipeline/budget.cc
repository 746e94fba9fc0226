#include "clients/cli/pipeline/budget.h"

#include <absl/strings/str_join.h>
#include <google/protobuf/util/message_differencer.h>

#include <nlohmann/json.hpp>

#include "clients/cli/output.h"
#include "clients/cli/pipeline/values.h"
#include "core/base/sha256.h"
#include "server/convert/analysis.h"

namespace skulk::cli {
namespace {

using Need = Measure::Need;
using Unit = Measure::Unit;

const Measure& MeasureOf(const JsonCursor& given) {
  const std::string name = given.Text();
  const auto found = std::ranges::find(Measures(), name, &Measure::name);
  if (found != Measures().end()) return *found;
  const auto append_name = [](std::string* text, const Measure& each) { *text += each.name; };
  given.Check(Expected("one of " + absl::StrJoin(Measures(), ", ", append_name), given.json()));
  return Measures()[0];
}

std::vector<std::string_view> KeysOf(const Measure& measure) {
  std::vector<std::string_view> keys = {"name", "measure"};
  if (measure.need == Need::kStrategy || measure.need == Need::kUncertainty) {
    keys.emplace_back("strategy");
  }
  if (measure.need == Need::kLongestLife) keys.insert(keys.end(), {"from", "work_budget"});
  if (measure.need == Need::kArrival) {
    keys.insert(keys.end(), {"from", "to", "deadline", "work_budget"});
  }
  if (measure.unit == Unit::kYesOrNo) {
    keys.emplace_back("is");
  } else {
    keys.insert(keys.end(), {"at_least", "at_most", "within"});
  }
  return keys;
}

v1::PathQuestion PathOf(const JsonCursor& given, bool has_goal) {
  v1::PathQuestion path;
  path.set_kind(has_goal ? v1::PATH_KIND_EARLIEST_ARRIVAL : v1::PATH_KIND_LONGEST_LIVED);
  path.set_strict(true);
  if (const JsonCursor budget = given["work_budget"]) path.set_work_budget(budget.Count(INT64_MAX));
  if (const JsonCursor from = given["from"]; from.json().is_string()) {
    path.set_from_name(from.Text());
  } else {
    *path.mutable_from() = PointOf(from);
  }
  std::string name = "from " + (path.has_from() ? Describe(path.from()) : path.from_name());
  if (const JsonCursor to = given["to"]; to.json().is_string()) {
    path.set_to_name(to.Text());
    name += " to " + path.to_name();
  } else if (IsRegion(to)) {
    *path.mutable_to_region() = RegionOf(to);
    name += " to region " + Sha256(to.json().dump()).substr(0, 6);
  } else if (has_goal) {
    *path.mutable_to() = PointOf(to);
    name += " to " + Describe(path.to());
  }
  if (const JsonCursor deadline = given["deadline"]) {
    path.set_deadline(deadline.Number());
    name += fmt::format(" by {} s", path.deadline());
  }
  path.set_name(name);
  return path;
}

// Returns its place among the spec's, which may have it already.
int AddPath(const v1::PathQuestion& path, v1::AnalysisSpec& spec) {
  Repeated<v1::PathQuestion>& paths = *spec.mutable_questions()->mutable_paths();
  for (int i = 0; i < paths.size(); ++i) {
    if (google::protobuf::util::MessageDifferencer::Equals(paths[i], path)) return i;
  }
  *paths.Add() = path;
  return paths.size() - 1;
}

Quantity QuantityOf(const Measure& measure, const JsonCursor& given, v1::AnalysisSpec& spec) {
  Quantity quantity = {.measure = &measure, .label = std::string(measure.name)};
  v1::Questions& questions = *spec.mutable_questions();
  switch (measure.need) {
    case Need::kUncertainty:
      if (!questions.has_uncertainty()) given.Fail("its scenario needs the key uncertainty");
      [[fallthrough]];
    case Need::kStrategy:
      if (given["strategy"]) quantity.strategy = StrategyOf(given["strategy"]);
      if (std::ranges::count(spec.strategies(), quantity.strategy) == 0) {
        spec.add_strategies(quantity.strategy);
      }
      quantity.label += " of " + NameOf(quantity.strategy);
      break;
    case Need::kArrival:
    case Need::kLongestLife:
      quantity.path = AddPath(PathOf(given, measure.need == Need::kArrival), spec);
      quantity.deadline = questions.paths(quantity.path).deadline();
      quantity.label += " " + questions.paths(quantity.path).name();
      break;
    case Need::kAmbushes:
      if (!questions.has_ambushes()) given.Fail("its scenario needs the key ambushes");
      break;
    case Need::kNeverSeen:
      questions.mutable_never_seen();
      break;
    case Need::kSpots:
      questions.mutable_spots();
      break;
    case Need::kCapacity:
      spec.mutable_capacity();
      break;
  }
  return quantity;
}

}  // namespace

std::string Budget::Limits() const {
  const Measure& measure = *quantity.measure;
  if (measure.unit == Unit::kYesOrNo) return measure.Format(at_least.value_or(0));
  std::vector<std::string> limits;
  if (at_least) limits.push_back("at least " + measure.Format(*at_least));
  if (at_most) limits.push_back("at most " + measure.Format(*at_most));
  if (within) limits.push_back(fmt::format("within {:.4g}% of the baseline", 100 * *within));
  return absl::StrJoin(limits, " and ");
}

Budget ReadBudget(const JsonCursor& given, v1::AnalysisSpec& spec) {
  // So that a misspelling of that key is named, and not just missed.
  if (!given["measure"]) {
    given.AllowKeys({"name", "measure", "strategy", "from", "to", "deadline", "work_budget", "is",
                     "at_least", "at_most", "within"});
  }
  const Measure& measure = MeasureOf(given["measure"]);
  given.AllowKeys(KeysOf(measure));
  for (const auto& [key, value] : given.Entries()) {
    if (!value && key != "name") given[key].Fail("is null; give a value, or leave the key out");
  }
  Budget budget = {.quantity = QuantityOf(measure, given, spec)};
  const auto limit_of = [&](const JsonCursor& limit) -> std::optional<double> {
    if (!limit) return std::nullopt;
    return measure.unit == Unit::kShare ? ShareOf(limit) : limit.Number();
  };
  budget.at_least = limit_of(given["at_least"]);
  budget.at_most = limit_of(given["at_most"]);
  if (given["within"]) budget.within = PercentageOf(given["within"]);
  if (measure.unit == Unit::kYesOrNo) {
    budget.at_least = budget.at_most = !given["is"] || given["is"].Flag() ? 1 : 0;
  }
  if (!budget.at_least && !budget.at_most && !budget.within) {
    given.Fail("give a limit: at_least, at_most or within");
  }
  if (budget.at_least && budget.at_most && *budget.at_least > *budget.at_most) {
    given.Fail("at_least is above at_most, so nothing could pass");
  }
  if (given["name"]) budget.name = given["name"].Text();
  if (budget.name.empty()) budget.name = budget.quantity.label;
  return budget;
}

}  // namespace skulk::cli
