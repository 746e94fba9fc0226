#include "server/report/difference/figures.h"

#include <map>

#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

// Each has a name of its own.
using Figures = std::vector<std::pair<std::string, double>>;

void AddOutcomes(const v1::AnalysisResult& result, Figures& figures) {
  for (const v1::Outcome& outcome : result.outcomes()) {
    const std::string name = NameOf(outcome.strategy());
    figures.emplace_back(name + ": never seen", outcome.final_survivors());
    figures.emplace_back(name + ": mean survival in steps", outcome.mean_survival());
  }
  for (const v1::Crowd& crowd : result.crowds()) {
    figures.emplace_back(NameOf(crowd.rule()) + " crowd: never seen", crowd.final_survivors());
  }
  if (!result.has_capacity()) return;
  const v1::Capacity& capacity = result.capacity();
  figures.emplace_back("capacity", capacity.lower_bound());
  if (capacity.upper_bound() > capacity.lower_bound()) {
    figures.emplace_back("capacity: upper bound", capacity.upper_bound());
  }
  if (capacity.has_spaced()) figures.emplace_back("capacity: two radii apart", capacity.spaced());
}

void AddPaths(const v1::Findings& findings, Figures& figures) {
  std::map<std::string, int> uses;
  for (int i = 0; i < findings.paths_size(); ++i) {
    const v1::HiddenPath& path = findings.paths(i);
    std::string name =
        path.name().empty() ? NameOfPath(findings, i) : fmt::format("path '{}'", path.name());
    if (const int use = ++uses[name]; use > 1) name += fmt::format(" ({})", use);
    if (path.kind() == v1::PATH_KIND_EARLIEST_ARRIVAL) {
      figures.emplace_back(name + ": arrives", path.end() == v1::PATH_END_ARRIVES);
    }
    figures.emplace_back(name + ": seconds", path.seconds());
    figures.emplace_back(name + ": walked", path.walked());
  }
}

void AddFindings(const v1::Findings& findings, Figures& figures) {
  const auto add_places = [&](const std::string& name, const auto& places) {
    figures.emplace_back(name + ": count", places.count());
    figures.emplace_back(name + ": area", places.area());
  };
  if (findings.has_never_seen()) add_places("never-seen floor", findings.never_seen());
  if (findings.has_spots()) add_places("spots", findings.spots());
  if (findings.has_ambushes()) add_places("ambushes", findings.ambushes());
  AddPaths(findings, figures);
  for (const v1::UncertainOutcome& outcome : findings.uncertainty().outcomes()) {
    figures.emplace_back(NameOf(outcome.strategy()) + ": mean share of runs survived",
                         outcome.mean_share());
  }
}

Figures FiguresOf(const Subject& subject) {
  Figures figures = {{"floor area", subject.prepared.level->level->walkable_area()},
                     {"steps", subject.result.steps()},
                     {"starts", subject.result.starts()}};
  AddOutcomes(subject.result, figures);
  AddFindings(subject.findings, figures);
  return figures;
}

}  // namespace

std::vector<v1::FigureChange> CompareFigures(const Subject& before, const Subject& after) {
  std::vector<v1::FigureChange> changes;
  const auto change_in = [&](const std::string& name) -> v1::FigureChange& {
    const auto found = std::ranges::find(changes, name, &v1::FigureChange::name);
    if (found != changes.end()) return *found;
    changes.emplace_back().set_name(name);
    return changes.back();
  };
  for (const auto& [name, value] : FiguresOf(after)) change_in(name).set_new_value(value);
  for (const auto& [name, value] : FiguresOf(before)) change_in(name).set_old_value(value);
  return changes;
}

}  // namespace skulk
