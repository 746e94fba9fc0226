#include "clients/cli/level_text.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <map>

#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

void PrintNotes(const std::string& title, const Repeated<v1::Note>& notes) {
  constexpr int kMostShown = 20;
  if (notes.empty()) return;
  Print(fmt::format("\n{}\n", title));
  std::vector<Row> rows;
  rows.reserve(kMostShown);
  for (int i = 0; i < std::min(notes.size(), kMostShown); ++i) {
    rows.push_back({"", Describe(notes[i].place()), notes[i].message()});
  }
  PrintTable("<<<", rows);
  if (notes.size() > kMostShown) {
    Print(fmt::format("  and {} more, which --json lists\n", notes.size() - kMostShown));
  }
}

}  // namespace

void PrintLevel(std::vector<Row> facts, const v1::LevelSummary& summary,
                const v1::LevelDetails& details) {
  const std::map<std::string, bool> switches(details.switches().begin(), details.switches().end());
  const auto describe_switch = [](std::string* out, const auto& entry) {
    *out += entry.first + (entry.second ? " (on)" : " (off)");
  };
  facts.insert(facts.end(),
               {{"Bounds", fmt::format("{} to {} {}", Describe(summary.bounds().min()),
                                       Describe(summary.bounds().max()), summary.frame().units())},
                {"Area", fmt::format("{:.8g} open, {:.8g} walkable", summary.open_area(),
                                     summary.walkable_area())},
                {"Geometry", fmt::format("{} vertices, {} barrier{}", summary.vertices(),
                                         summary.barriers(), summary.barriers() == 1 ? "" : "s")},
                {"Switches", absl::StrJoin(switches, ", ", describe_switch)},
                {"Routes", absl::StrJoin(details.routes(), ", ")},
                {"Points", absl::StrJoin(details.points(), ", ")},
                {"Regions", absl::StrJoin(details.regions(), ", ")}});
  PrintFacts(std::move(facts));
  PrintNotes("Warnings", details.warnings());
}

void PrintRepairs(const v1::LevelDetails& details) {
  PrintNotes("Repairs", details.repairs());
  if (details.omitted_notes() > 0) {
    Print(fmt::format("\n{} further notes were not kept\n", details.omitted_notes()));
  }
}

}  // namespace skulk::cli
