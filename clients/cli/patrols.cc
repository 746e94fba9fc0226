#include "clients/cli/patrols.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/route_file.h"
#include "core/formats/text.h"
#include "core/level/definition.h"
#include "server/convert/shapes.h"

namespace skulk::cli {
namespace {

absl::Status SetRoute(const std::string& file_or_name, const v1::LevelDetails& level,
                      v1::Patrol& patrol) {
  if (FileExists(file_or_name) || level.routes().empty()) return ReadRoute(file_or_name, patrol);
  const std::vector<std::string> names(level.routes().begin(), level.routes().end());
  if (std::ranges::count(names, file_or_name) == 0) {
    return Within("--route: there is no such file, and ",
                  UnknownName("route", file_or_name, names));
  }
  patrol.set_route_name(file_or_name);
  return absl::OkStatus();
}

void SetHeading(double heading, v1::Patrol& patrol) {
  patrol.clear_headings();
  patrol.add_headings(heading);
}

absl::Status AddPause(const std::string& text, v1::Patrol& patrol) {
  const std::pair<std::string, std::string> timed = absl::StrSplit(text, absl::MaxSplits('@', 1));
  const std::pair<std::string, std::string> wait =
      absl::StrSplit(timed.first, absl::MaxSplits(':', 1));
  uint32_t point = 0;
  const std::optional<double> seconds = ParseNumber(wait.second);
  const std::optional<double> heading = ParseNumber(timed.second);
  if (!absl::SimpleAtoi(wait.first, &point) || !seconds || (!heading && timed.first != text)) {
    return InvalidArgument("pause: expected POINT:SECONDS or POINT:SECONDS@HEADING, but found {}",
                           Quoted(text));
  }
  v1::Pause& pause = *patrol.add_pauses();
  pause.set_point(point);
  pause.set_seconds(*seconds);
  if (heading) pause.set_heading(*heading);
  return absl::OkStatus();
}

absl::Status ApplySetting(const std::string& key, const std::string& text, v1::Patrol& patrol) {
  if (key == "pause") return AddPause(text, patrol);
  if (key == "loop") {
    const absl::StatusOr<v1::Loop> loop = ParseLoop(text);
    patrol.set_loop(loop.value_or(v1::LOOP_UNSPECIFIED));
    return Within("loop: ", loop.status());
  }
  if (std::ranges::count(std::array{"speed", "fov", "range", "heading", "delay"}, key) == 0) {
    return InvalidArgument(
        "unknown key {}; after the route come speed, fov, range, heading, loop, delay and pause",
        Quoted(key));
  }
  const std::optional<double> number = ParseNumber(text);
  if (!number) return InvalidArgument("{}: expected a number, but found {}", key, Quoted(text));
  if (key == "fov") patrol.mutable_cone()->set_field_of_view(*number);
  if (key == "range") patrol.mutable_cone()->set_range(*number);
  if (key == "heading") SetHeading(*number, patrol);
  if (key == "delay") patrol.set_delay(*number);
  if (key != "speed") return absl::OkStatus();
  if (patrol.has_speed()) {
    patrol.set_speed(patrol.speed() * *number);
  } else {
    patrol.set_point_seconds(kStepSeconds / *number);
  }
  return CheckPositive(key, *number);
}

}  // namespace

absl::Status ReadRoute(const std::string& path, v1::Patrol& patrol) {
  SKULK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const absl::StatusOr<RouteFile> route = ReadRouteFile(bytes);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", route.status()));
  if (!route->unused_columns.empty()) {
    Remark(fmt::format("{}: took x and y, and left out the columns {}", path,
                       absl::StrJoin(route->unused_columns, ", ")));
  }
  ToProto(route->points, patrol.mutable_route()->mutable_points());
  patrol.mutable_headings()->Add(route->headings.begin(), route->headings.end());
  return absl::OkStatus();
}

absl::StatusOr<v1::Loop> ParseLoop(std::string_view name) {
  const std::string plain = absl::StrReplaceAll(Lower(Trim(name)), {{"-", "_"}});
  if (plain == "none") return v1::LOOP_UNSPECIFIED;
  if (plain == "circuit") return v1::LOOP_CIRCUIT;
  if (plain == "back_and_forth") return v1::LOOP_BACK_AND_FORTH;
  return InvalidArgument("expected circuit, back_and_forth or none, but found {}", Quoted(name));
}

absl::StatusOr<v1::Scenario> ScenarioOf(const ObserverOptions& options, std::optional<double> step,
                                        const v1::LevelDetails& level) {
  if (step) SKULK_RETURN_IF_ERROR(CheckPositive("--step", *step));
  if (options.heading) SKULK_RETURN_IF_ERROR(CheckFinite("--heading", *options.heading));
  v1::Scenario scenario;
  scenario.set_step_seconds(kStepSeconds);
  if (options.duration) scenario.set_duration(*options.duration);
  std::vector<std::vector<std::string>> settings(options.routes.size());
  for (const std::string& route : options.routes) {
    SKULK_RETURN_IF_ERROR(SetRoute(route, level, *scenario.add_patrols()));
  }
  for (const std::string& guard : options.guards) {
    std::vector<std::string>& parts = settings.emplace_back() = absl::StrSplit(guard, ',');
    SKULK_RETURN_IF_ERROR(SetRoute(parts[0], level, *scenario.add_patrols()));
    parts.erase(parts.begin());
  }
  if (scenario.patrols().empty()) {
    if (level.routes().empty()) {
      return InvalidArgument("--route: give a WKT or CSV file, for the level names no route");
    }
    for (const std::string& name : level.routes()) scenario.add_patrols()->set_route_name(name);
    settings.resize(level.routes_size());
    Remark("chose --route " + absl::StrJoin(level.routes(), " --route "));
  }
  for (int i = 0; i < scenario.patrols_size(); ++i) {
    v1::Patrol& patrol = *scenario.mutable_patrols(i);
    if (step) patrol.set_speed(*step / kStepSeconds);
    if (options.heading) SetHeading(*options.heading, patrol);
    *patrol.mutable_cone() = ConeOf(options);
    for (const std::string& setting : settings[i]) {
      const std::pair<std::string, std::string> pair =
          absl::StrSplit(setting, absl::MaxSplits('=', 1));
      SKULK_RETURN_IF_ERROR(
          Within("--guard: ",
                 ApplySetting(Lower(Trim(pair.first)), std::string(Trim(pair.second)), patrol)));
    }
  }
  SKULK_RETURN_IF_ERROR(AddSwitches(options, scenario));
  return scenario;
}

}  // namespace skulk::cli
