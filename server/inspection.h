// What a level's files hold, and the level that they make: for InspectFiles, and for the command,
// which has the files at hand.
#pragma once

#include "core/base/limits.h"
#include "core/import/import.h"
#include "server/report/level_sheet.h"
#include "skulk/v1/import.pb.h"

namespace skulk {

struct Inspection {
  ImportOptions options;
  Budgets budgets;
  std::optional<ImageStyle> picture;
  NamedRoutes other_routes;  // To draw beside the level's own.
  bool wants_definition = false;
};

// Why the files make no level is told in the response, unless nothing else was learnt of them.
absl::StatusOr<v1::InspectFilesResponse> Inspect(Bundle& bundle, const Inspection& asked,
                                                 const Context& context = {});

// The name that the file gives the level, or else the file's own.
std::string NameOf(const Import& import, const Bundle& bundle);

}  // namespace skulk
