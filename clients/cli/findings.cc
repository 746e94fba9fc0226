#include "clients/cli/findings.h"

#include "clients/cli/output.h"
#include "core/base/numbers.h"
#include "server/convert/analysis.h"

namespace skulk::cli {
namespace {

constexpr int kMostFindingsShown = 8;

std::string Figure(double value) { return fmt::format("{:.4g}", value); }
std::string Share(double share) { return fmt::format("{:.1f}%", 100 * share); }

// The first few, each with its rank, place and area before what `describe` adds.
template <typename Item, typename Columns>
void PrintRanking(const Repeated<Item>& items, uint32_t count, const Row& more, Columns describe) {
  if (items.empty()) return;
  std::vector<Row> rows = {{"", "at", "area"}};
  rows[0].insert(rows[0].end(), more.begin(), more.end());
  for (int i = 0; i < std::min(items.size(), kMostFindingsShown); ++i) {
    const auto [patch, columns] = describe(items[i]);
    Row& row = rows.emplace_back(
        Row{std::to_string(i + 1), Describe(patch.place()), Figure(patch.area())});
    row.insert(row.end(), columns.begin(), columns.end());
  }
  if (count > kMostFindingsShown)
    rows.push_back({"", fmt::format("and {} more", count - kMostFindingsShown)});
  PrintTable("><" + std::string(1 + more.size(), '>'), rows);
}

void PrintSpots(const v1::HidingSpots& spots) {
  Print(
      fmt::format("\nHiding spots: {}, with an area of {}\n", spots.count(), Figure(spots.area())));
  PrintRanking(spots.spots(), spots.count(), {"lasts", "standing still", "least walk", "mean walk"},
               [](const v1::HidingSpot& spot) {
                 return std::pair(spot.patch(),
                                  Row{spot.lasts_to_end() ? "to the end" : Seconds(spot.seconds()),
                                      Seconds(spot.still_seconds()), Figure(spot.least_walk()),
                                      Figure(spot.mean_walk())});
               });
}

void PrintNeverSeen(const v1::NeverSeen& floor) {
  Print(fmt::format("\nFloor that is never seen: {} of {} ({})\n", Figure(floor.area()),
                    Figure(floor.floor_area()),
                    Share(floor.area() == 0 ? 0 : floor.area() / floor.floor_area())));
  PrintRanking(floor.patches(), floor.count(), {},
               [](const v1::Patch& patch) { return std::pair(patch, Row()); });
}

void PrintAmbushes(const v1::Ambushes& ambushes) {
  Print(fmt::format("\nAmbushes: {}, with an area of {}\n", ambushes.count(),
                    Figure(ambushes.area())));
  PrintRanking(ambushes.ambushes(), ambushes.count(), {"observer", "comes within", "when"},
               [](const v1::Ambush& ambush) {
                 return std::pair(ambush.patch(),
                                  Row{std::to_string(ambush.patrol()), Figure(ambush.distance()),
                                      Seconds(ambush.time())});
               });
}

void PrintPaths(const Repeated<v1::HiddenPath>& paths) {
  std::vector<Row> rows = {{"path", "walks", "outcome"}};
  for (const v1::HiddenPath& path : paths) {
    rows.push_back({path.name(), Figure(path.walked()), Describe(path)});
  }
  Print("\n");
  PrintTable("<><", rows);
}

void PrintLeastSpeeds(const v1::LeastSpeeds& least, uint32_t starts) {
  std::vector<Row> rows = {{"units a second", "never seen", "share"}};
  const int last = least.rungs_size() - 1;
  const int intervals = std::min(last, kMostFindingsShown);
  for (int i = 0; i <= intervals; ++i) {
    const v1::LeastSpeeds::Rung& rung = least.rungs(i == 0 ? 0 : last * i / intervals);
    rows.push_back({Figure(rung.speed()), std::to_string(rung.survivors()),
                    Percentage(rung.survivors(), starts)});
  }
  Print(fmt::format("\nBy the hider's speed, up to {}\n", Figure(least.max_speed())));
  PrintTable(">>>", rows);
}

void PrintCases(const Repeated<v1::ComparedCase>& cases) {
  std::vector<Row> rows = {{"scenario", "units a second", "radius", "starts"}};
  for (const v1::Outcome& outcome : cases[0].outcomes())
    rows[0].push_back(NameOf(outcome.strategy()));
  for (const v1::ComparedCase& each : cases) {
    Row& row = rows.emplace_back(Row{each.scenario().empty() ? "as given" : each.scenario(),
                                     Figure(each.speed()), Figure(each.radius()),
                                     std::to_string(each.starts())});
    for (const v1::Outcome& outcome : each.outcomes()) {
      row.push_back(Percentage(outcome.final_survivors(), each.starts()));
    }
  }
  Print("\nStarts that are never seen, in each case\n");
  PrintTable("<" + std::string(rows[0].size() - 1, '>'), rows);
}

void PrintUncertainty(const v1::UncertainOutcomes& all) {
  std::vector<Row> rows = {
      {"strategy", "mean share survived", "survive every run", "survive none"}};
  for (const v1::UncertainOutcome& outcome : all.outcomes()) {
    const auto& starts = outcome.starts_by_runs_survived();
    rows.push_back({NameOf(outcome.strategy()), Share(outcome.mean_share()),
                    Percentage(*starts.rbegin(), all.starts()),
                    Percentage(starts[0], all.starts())});
  }
  Print(fmt::format("\n{} starts against {} possible patrols\n", all.starts(), all.runs()));
  PrintTable("<>>>", rows);
}

void PrintRecheck(const v1::Recheck& recheck) {
  std::vector<Row> rows = {{"of", "sampled", "share"}};
  for (const auto& [name, confirmed] :
       {std::pair{"stand_still's survivors", recheck.still_survivors()},
        {"stand_still's survival", recheck.still_survival()},
        {"optimal's survivors", recheck.optimal_survivors()},
        {"never-seen floor", recheck.never_seen()},
        {"ambushes", recheck.ambushes()}}) {
    if (confirmed.sampled() == 0) continue;
    rows.push_back({name, std::to_string(confirmed.sampled()), Share(confirmed.low())});
    if (confirmed.high() > confirmed.low()) rows.back()[2] += " to " + Share(confirmed.high());
  }
  Print("\nWhat stays hidden between the steps too\n");
  PrintTable("<>>", rows);
}

std::string EndOf(const v1::HiddenPath& path) {
  if (path.end() == v1::PATH_END_NO_ROOM)
    return "has no start, for the hider fits on no cell there";
  if (path.waypoints().empty()) return "is seen at the start";
  const std::string place = Describe(path.waypoints().rbegin()->position());
  switch (path.end()) {
    case v1::PATH_END_ARRIVES:
      return fmt::format("arrives at {}, with {} to spare", Seconds(path.seconds()),
                         Seconds(path.seconds_to_spare()));
    case v1::PATH_END_FALLS_SHORT:
      if (!path.has_distance_left()) return "has no goal, for the hider fits on no cell there";
      return fmt::format("cannot arrive, and comes within {} at {}, at {}",
                         Figure(path.distance_left()), place, Seconds(path.seconds()));
    case v1::PATH_END_FOUND:
      return fmt::format("is found after {}, at {}", Seconds(path.seconds()), place);
    default:
      return "lasts to the end";
  }
}

}  // namespace

std::string Describe(const v1::HiddenPath& path) {
  std::string text = EndOf(path);
  if (path.has_seen_between_steps()) {
    text += fmt::format(", but is seen between two steps at {:.2f} s", path.seen_between_steps());
  }
  return text + (path.cut_short() ? "; the search for a strict path ran out of budget" : "");
}

void PrintFindings(const v1::Findings& findings, const v1::AnalysisResult& result) {
  if (findings.has_spots()) PrintSpots(findings.spots());
  if (findings.has_never_seen()) PrintNeverSeen(findings.never_seen());
  if (findings.has_ambushes()) PrintAmbushes(findings.ambushes());
  if (!findings.paths().empty()) PrintPaths(findings.paths());
  if (findings.has_least_speeds()) PrintLeastSpeeds(findings.least_speeds(), result.starts());
  if (!findings.cases().empty()) PrintCases(findings.cases());
  if (findings.has_uncertainty()) PrintUncertainty(findings.uncertainty());
  if (findings.has_recheck()) PrintRecheck(findings.recheck());
}

}  // namespace skulk::cli
