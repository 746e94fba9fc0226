#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/level_text.h"
#include "clients/cli/patrols.h"
#include "clients/cli/pipeline/project.h"
#include "core/base/status.h"
#include "core/import/option_names.h"
#include "server/api/image_style.h"
#include "server/convert/shapes.h"
#include "server/inspection.h"

namespace skulk::cli {
namespace {

std::string ContentsOf(const v1::Part& part) {
  const std::map<std::string, uint32_t> contents(part.contents().begin(), part.contents().end());
  std::vector<std::string> counts;
  for (const auto& [noun, count] : contents) {
    const bool takes_es = noun.ends_with("sh") || noun.ends_with('x');
    std::string plural = noun + (takes_es ? "es" : "s");
    if (noun.ends_with("ty")) plural = noun.substr(0, noun.size() - 1) + "ies";
    counts.push_back(fmt::format("{} {}", count, count == 1 ? noun : plural));
  }
  if (part.hidden()) counts.emplace_back("hidden");
  return absl::StrJoin(counts, ", ");
}

// In a long list, those with a role are the last to be left out.
void PrintParts(const Repeated<v1::Part>& parts) {
  constexpr int kMostShown = 60;
  if (parts.empty()) return;
  const auto has_role = [](const v1::Part& part) {
    return part.role() != v1::PART_ROLE_UNSPECIFIED;
  };
  int64_t room = kMostShown - std::count_if(parts.begin(), parts.end(), has_role);
  std::vector<Row> rows = {{"part", "holds", "taken as", "because"}};
  for (const v1::Part& part : parts) {
    if (std::ssize(rows) > kMostShown || (!has_role(part) && room-- <= 0)) continue;
    const std::string role(OptionFor(static_cast<Role>(part.role())));
    rows.push_back({part.kind() + ":" + part.name(), ContentsOf(part),
                    absl::StrReplaceAll(role, {{"_", "-"}}), part.reason()});
  }
  Print("\n");
  PrintTable("<<<<", rows);
  if (parts.size() > kMostShown) {
    Print(fmt::format("and {} more, which --json lists\n", parts.size() - kMostShown));
  }
}

void PrintList(const std::string& title, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  Print("\n" + title + "\n");
  PrintTable(std::string(rows[0].size(), '<'), rows);
}

void PrintInspection(const v1::InspectFilesResponse& found, const std::string& path) {
  PrintFacts({{"File", path}, {"Format", found.format()}});
  PrintParts(found.parts());
  std::vector<Row> picks;
  std::vector<Row> notes;
  for (const v1::Pick& pick : found.picks())
    picks.push_back({"", pick.value(), pick.description()});
  for (const std::string& remark : found.remarks()) notes.push_back({"", remark});
  PrintList("Choices for --pick", picks);
  PrintList("Notes", notes);
  if (!found.problem().empty()) return;
  Print("\n");
  PrintLevel({{"Id", found.level_id()}}, found.summary(), found.details());
}

// Those of --route, and those that the project's guards walk on the level and the level lacks.
absl::StatusOr<NamedRoutes> OtherRoutesOf(const Options& options) {
  NamedRoutes routes;
  const auto add = [&](const std::string& name, const v1::Patrol& patrol) {
    const Polyline route = FromProto(patrol.route().points());
    if (!route.empty()) routes.emplace_back(name, route);
  };
  for (const std::string& path : options.observers.routes) {
    v1::Patrol patrol;
    SKULK_RETURN_IF_ERROR(ReadRoute(path, patrol));
    add(StemOf(path), patrol);
  }
  if (options.pipeline.project.empty()) return routes;
  SKULK_ASSIGN_OR_RETURN(const Project project, ReadProject(options.pipeline.project));
  const std::vector<std::string> names = project.NamesOf(options.level);
  for (const PinnedScenario& scenario : project.scenarios) {
    if (std::ranges::find_first_of(names, scenario.levels) == names.end()) continue;
    for (int guard = 0; const v1::Patrol& patrol : scenario.spec.scenario().patrols()) {
      add(fmt::format("{}: guard {}", scenario.name, guard++), patrol);
    }
  }
  return routes;
}

absl::StatusOr<Inspection> InspectionOf(const LevelSource& source, const Options& options) {
  SKULK_RETURN_IF_ERROR(source.InUsersTerms(Validate(source.options)));
  Inspection asked = {source.options, options.local.budgets};
  const std::string& image = options.result.image;
  if (image.empty()) return asked;
  SKULK_ASSIGN_OR_RETURN(const v1::ImageFormat format, ImageFormatOf("--image", image));
  SKULK_RETURN_IF_ERROR(CheckWritable(image));
  v1::PictureStyle style;
  style.set_format(format);
  if (options.result.width) style.set_width(*options.result.width);
  SKULK_ASSIGN_OR_RETURN(asked.picture, StyleOf(style));
  SKULK_ASSIGN_OR_RETURN(asked.other_routes, OtherRoutesOf(options));
  return asked;
}

}  // namespace

absl::Status InspectLevel(const Options& options) {
  const std::string& image = options.result.image;
  SKULK_ASSIGN_OR_RETURN(const LevelSource source, SourceOf(options.level, options));
  SKULK_ASSIGN_OR_RETURN(const Inspection asked, InspectionOf(source, options));
  SKULK_ASSIGN_OR_RETURN(Bundle bundle, BundleOf(source.path));
  absl::StatusOr<v1::InspectFilesResponse> found = Inspect(bundle, asked);
  SKULK_RETURN_IF_ERROR(source.InUsersTerms(found.status()));

  const std::string picture = std::move(*found->mutable_picture());
  found->clear_picture();
  if (options.json) {
    PrintJson(*found);
  } else {
    PrintInspection(*found, source.path);
  }
  if (found->problem().empty()) return image.empty() ? absl::OkStatus() : Save(image, picture);
  absl::Status problem =
      source.InUsersTerms({found->needs_choice() ? absl::StatusCode::kFailedPrecondition
                                                 : absl::StatusCode::kInvalidArgument,
                           found->problem()});
  // To list the choices is all that was asked.
  if (!found->needs_choice() || !image.empty() || !GivenOptions(source.options).empty())
    return problem;
  Remark(MessageOf(problem));
  return absl::OkStatus();
}

absl::Status ConvertLevel(const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const LevelSource source, SourceOf(options.level, options));
  SKULK_ASSIGN_OR_RETURN(LevelFile file, ReadLevel(source));
  if (!options.name.empty()) file.name = options.name;
  SKULK_RETURN_IF_ERROR(CheckLength("--name", file.name));
  const std::string text = WriteLevelJson(file);
  // What is written is sure to open, and its warnings are told.
  SKULK_ASSIGN_OR_RETURN(Bundle written, Bundle::Of("level", text));
  const auto found = Inspect(written, {.budgets = options.local.budgets});
  SKULK_RETURN_IF_ERROR(Within(source.path + ": ", found.status()));
  RemarkOnWarnings(found->details(), source.path);
  if (options.output.empty()) {
    Print(text);
    return absl::OkStatus();
  }
  if (IsSameFile(options.output, source.path)) {
    return InvalidArgument("--output: {} is the file being read; give another", options.output);
  }
  return Save(options.output, text);
}

}  // namespace skulk::cli
