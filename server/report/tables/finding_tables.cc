#include <absl/strings/ascii.h>

#include "server/convert/analysis.h"
#include "server/report/tables/table.h"

namespace skulk {
namespace {

// "lasts" for PATH_END_LASTS.
std::string WithoutPrefix(const std::string& constant, std::string_view prefix) {
  return absl::AsciiStrToLower(constant.substr(prefix.size()));
}

// A row for each of the places, in order of rank: its patch, and then fields of its own.
template <typename Place, typename PatchOf, typename AddFields>
ExportedTable PatchTable(std::string name, std::string_view own_columns,
                         const Repeated<Place>& places, PatchOf patch_of, AddFields add_fields) {
  ExportedTable table = {std::move(name),
                         fmt::format("rank,area,x,y,{}{}", kBoundsColumns, own_columns)};
  return table.AddRows(places.size(), [&places, patch_of, add_fields](int i, CsvWriter& csv) {
    const v1::Patch& patch = std::invoke(patch_of, places[i]);
    csv.Add(i + 1, patch.area(), Tidy{patch.place().x()}, Tidy{patch.place().y()});
    AddBounds(patch.bounds(), csv);
    add_fields(places[i], csv);
  });
}

ExportedTable SpotTable(const v1::HidingSpots& spots) {
  return PatchTable("spots", ",survival,seconds,lasts_to_end,least_walk,mean_walk,still_seconds",
                    spots.spots(), &v1::HidingSpot::patch,
                    [](const v1::HidingSpot& spot, CsvWriter& csv) {
                      csv.Add(spot.survival(), spot.seconds(), spot.lasts_to_end(),
                              spot.least_walk(), spot.mean_walk(), spot.still_seconds());
                    });
}

ExportedTable NeverSeenTable(const v1::NeverSeen& never_seen) {
  return PatchTable("never_seen", "", never_seen.patches(), std::identity(),
                    [](const v1::Patch& /*patch*/, CsvWriter& /*csv*/) {});
}

ExportedTable AmbushTable(const v1::Ambushes& ambushes) {
  return PatchTable("ambushes", ",time,distance,patrol", ambushes.ambushes(), &v1::Ambush::patch,
                    [](const v1::Ambush& ambush, CsvWriter& csv) {
                      csv.Add(ambush.time(), ambush.distance(), ambush.patrol());
                    });
}

ExportedTable PathTable(const Repeated<v1::HiddenPath>& paths) {
  ExportedTable table = {"paths",
                         "path,name,kind,end,seconds,walked,seconds_to_spare,distance_left,"
                         "seen_between_steps,cut_short"};
  return table.AddRows(paths.size(), [&paths](int i, CsvWriter& csv) {
    const v1::HiddenPath& path = paths[i];
    csv.Add(i + 1, path.name(), WithoutPrefix(v1::PathKind_Name(path.kind()), "PATH_KIND_"),
            WithoutPrefix(v1::PathEnd_Name(path.end()), "PATH_END_"), path.seconds(), path.walked(),
            If(path.has_seconds_to_spare(), path.seconds_to_spare()),
            If(path.has_distance_left(), path.distance_left()),
            If(path.has_seen_between_steps(), path.seen_between_steps()), path.cut_short());
  });
}

ExportedTable WaypointTable(const Repeated<v1::HiddenPath>& paths) {
  ExportedTable table = {"waypoints", "path,time,x,y"};
  for (int number = 1; number <= paths.size(); ++number) {
    const Repeated<v1::Waypoint>& waypoints = paths[number - 1].waypoints();
    table.AddRows(waypoints.size(), [number, &waypoints](int i, CsvWriter& csv) {
      const v1::Point& position = waypoints[i].position();
      csv.Add(number, waypoints[i].time(), Tidy{position.x()}, Tidy{position.y()});
    });
  }
  return table;
}

ExportedTable LeastSpeedTable(const v1::LeastSpeeds& speeds) {
  ExportedTable table = {"least_speeds", "speed,survivors"};
  return table.AddRows(speeds.rungs_size(), [&speeds](int i, CsvWriter& csv) {
    csv.Add(speeds.rungs(i).speed(), speeds.rungs(i).survivors());
  });
}

ExportedTable CaseTable(const Repeated<v1::ComparedCase>& cases) {
  ExportedTable table = {
      "cases", fmt::format("case,scenario,speed,radius,starts,steps,strategy,{}", kOutcomeColumns)};
  for (int number = 1; number <= cases.size(); ++number) {
    const v1::ComparedCase& each = cases[number - 1];
    table.AddRows(each.outcomes_size(), [number, &each](int i, CsvWriter& csv) {
      csv.Add(number, each.scenario(), each.speed(), each.radius(), each.starts(), each.steps(),
              NameOf(each.outcomes(i).strategy()));
      AddOutcome(each.outcomes(i), csv);
    });
  }
  return table;
}

ExportedTable CaseCurveTable(const Repeated<v1::ComparedCase>& cases) {
  ExportedTable table = {"case_curves", "case,step,time"};
  for (const v1::Outcome& outcome : cases[0].outcomes()) {
    table.columns += "," + NameOf(outcome.strategy());
  }
  for (int number = 1; number <= cases.size(); ++number) {
    const v1::ComparedCase& each = cases[number - 1];
    table.AddRows(each.steps(), [number, &each](int step, CsvWriter& csv) {
      csv.Add(number, step, Tidy{step * each.step_seconds()});
      for (const v1::Outcome& outcome : each.outcomes()) csv.Add(outcome.survivors(step));
    });
  }
  return table;
}

ExportedTable UncertaintyTable(const v1::UncertainOutcomes& uncertain) {
  ExportedTable table = {"uncertainty", "strategy,mean_share,runs,runs_survived,starts"};
  for (const v1::UncertainOutcome& outcome : uncertain.outcomes()) {
    table.AddRows(outcome.starts_by_runs_survived_size(),
                  [&uncertain, &outcome](int survived, CsvWriter& csv) {
                    csv.Add(NameOf(outcome.strategy()), outcome.mean_share(), uncertain.runs(),
                            survived, outcome.starts_by_runs_survived(survived));
                  });
  }
  return table;
}

}  // namespace

void AddFindingTables(const Subject& subject, std::vector<ExportedTable>& tables) {
  const v1::Findings& findings = subject.findings;
  if (findings.has_spots()) tables.push_back(SpotTable(findings.spots()));
  if (findings.has_never_seen()) tables.push_back(NeverSeenTable(findings.never_seen()));
  if (findings.has_ambushes()) tables.push_back(AmbushTable(findings.ambushes()));
  if (!findings.paths().empty()) {
    tables.push_back(PathTable(findings.paths()));
    tables.push_back(WaypointTable(findings.paths()));
  }
  if (findings.has_least_speeds()) tables.push_back(LeastSpeedTable(findings.least_speeds()));
  if (!findings.cases().empty()) {
    tables.push_back(CaseTable(findings.cases()));
    tables.push_back(CaseCurveTable(findings.cases()));
  }
  if (findings.has_uncertainty()) tables.push_back(UncertaintyTable(findings.uncertainty()));
}

}  // namespace skulk
