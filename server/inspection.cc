#include "server/inspection.h"

#include <filesystem>

#include "core/base/status.h"
#include "core/level/level_id.h"
#include "server/convert/import.h"
#include "server/convert/level.h"

namespace skulk {
namespace {

absl::StatusOr<v1::InspectFilesResponse> WithProblem(v1::InspectFilesResponse found,
                                                     const absl::Status& error,
                                                     const Context& context) {
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  found.set_problem(MessageOf(error));
  found.set_needs_choice(absl::IsFailedPrecondition(error));
  const bool has_news = !found.parts().empty() || !found.picks().empty() ||
                        !found.missing_files().empty() || found.needs_choice();
  if (has_news) return found;
  return error;
}

}  // namespace

absl::StatusOr<v1::InspectFilesResponse> Inspect(Bundle& bundle, const Inspection& asked,
                                                 const Context& context) {
  Import import = ImportLevel(bundle, asked.options, context);
  v1::InspectFilesResponse found;
  ToProto(import, &found);
  for (const std::string& path : bundle.missing()) found.add_missing_files(Legible(path, 1024));
  if (!import.definition.ok()) {
    return WithProblem(std::move(found), import.definition.status(), context);
  }
  const auto compiled = Level::Compile(*std::move(import.definition), asked.budgets, context);
  if (!compiled.ok()) return WithProblem(std::move(found), compiled.status(), context);

  const Level& level = **compiled;
  const double scale = level.definition().frame.scale;
  found.set_level_id(LevelId(level.definition()));
  *found.mutable_summary() = SummaryOf(level);
  *found.mutable_details() = DetailsOf(level);
  found.set_walkable_area(found.summary().walkable_area() / scale / scale);
  if (asked.wants_definition) ToProto(level.definition(), found.mutable_definition());
  if (!asked.picture) return found;
  SKULK_ASSIGN_OR_RETURN(
      *found.mutable_picture(),
      DrawLevel(level, NameOf(import, bundle), asked.other_routes, *asked.picture, context));
  return found;
}

std::string NameOf(const Import& import, const Bundle& bundle) {
  if (!import.name.empty()) return import.name;
  return Legible(std::filesystem::path(bundle.main().path).stem().string(), kMaxNameBytes);
}

}  // namespace skulk
