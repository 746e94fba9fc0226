#include <absl/strings/str_join.h>

#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/level_source.h"
#include "clients/cli/output.h"
#include "clients/cli/patrols.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

// Views are printed as they come, so the columns have fixed widths.
void PrintViewRow(const v1::View& view, const Options& options) {
  constexpr std::string_view kLayout = "{:>6}  {:>8}  {:>12}  {}{}\n";
  const auto shadows = [&](const auto& value) {
    return options.shadows ? fmt::format("{:>7}  ", value) : "";
  };
  if (view.step() == 0) {
    Print(fmt::format(kLayout, "step", "time", "area seen", shadows("shadows"), "from"));
  }
  const auto describe = [](std::string* out, const v1::Observer& observer) {
    *out += Describe(observer.position());
  };
  Print(fmt::format(kLayout, view.step(), fmt::format("{:.1f} s", view.time()),
                    fmt::format("{:#.7g}", view.area()), shadows(view.shadows_size()),
                    absl::StrJoin(view.observers(), " ", describe)));
}

}  // namespace

absl::Status ShowVisibility(Client& client, const Options& options) {
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  v1::StreamViewsRequest request;
  request.set_level_id(open.level.id());
  SKULK_ASSIGN_OR_RETURN(*request.mutable_scenario(),
                         ScenarioOf(options.observers, options.observers.step, open.details));
  request.set_stance(StanceOf(options.observers));
  request.set_with_shadows(options.shadows);
  if (options.arc_tolerance) request.set_arc_tolerance(*options.arc_tolerance);

  SKULK_RETURN_IF_ERROR(client.StreamViews(request, [&](const v1::View& view) {
    if (options.json) {
      Print((view.step() == 0 ? "{\"views\":[\n" : ",\n") + JsonOf(view));
    } else {
      PrintViewRow(view, options);
    }
    return absl::OkStatus();
  }));
  if (options.json) Print("\n]}\n");
  return absl::OkStatus();
}

absl::Status ShowLinesOfSight(Client& client, const Options& options) {
  v1::SightLine line;
  SKULK_ASSIGN_OR_RETURN(*line.mutable_observer(),
                         ObserverAt("--from", options.from, options.observers));
  line.set_stance(StanceOf(options.observers));

  v1::CheckLinesOfSightRequest request;
  for (const std::string& target : options.targets) {
    SKULK_ASSIGN_OR_RETURN(*line.mutable_target(), ParsePoint("--to", target));
    *request.add_lines() = line;
  }
  SKULK_ASSIGN_OR_RETURN(*request.mutable_switches(), SwitchesAtOnce(options.observers));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());

  SKULK_ASSIGN_OR_RETURN(const auto response, client.CheckLinesOfSight(request));
  std::vector<Row> rows;
  rows.reserve(response.seen_size());
  for (int i = 0; i < response.seen_size(); ++i) {
    rows.push_back({Describe(request.lines(i).target()), response.seen(i) ? "seen" : "hidden"});
  }
  PrintJsonOrTable(options.json, response, "<<", rows);
  return absl::OkStatus();
}

}  // namespace skulk::cli
