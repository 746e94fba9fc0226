#include "clients/cli/arguments.h"
#include "clients/cli/commands.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::cli {
namespace {

// From X,Y or X,Y@HEADING.
absl::StatusOr<v1::TickObserver> ParseObserver(const std::string& text, ObserverOptions options) {
  const size_t at = text.find('@');
  if (at != std::string::npos) {
    options.heading = ParseNumber(Trim(text.substr(at + 1)));
    if (!options.heading)
      return InvalidArgument("--observer: expected X,Y@HEADING, but found {}", Quoted(text));
  }
  if (!options.heading)
    return InvalidArgument("--observer: say which way it faces, with X,Y@HEADING or --heading");
  return TickObserverAt(text.substr(0, at), options);
}

// Observers and targets are numbered from 1.
absl::StatusOr<v1::TickRequest> SceneOf(const Options& options) {
  const PerceptionOptions& given = options.perception;
  v1::TickRequest request;
  for (const std::string& text : options.match.observers) {
    v1::TickObserver& observer = *request.add_observers();
    SKULK_ASSIGN_OR_RETURN(observer, ParseObserver(text, options.observers));
    observer.set_id(std::to_string(request.observers_size()));
  }
  for (const std::string& text : options.targets) {
    v1::Target& target = *request.add_targets();
    target.set_id(std::to_string(request.targets_size()));
    SKULK_ASSIGN_OR_RETURN(*target.mutable_position(), ParsePoint("--target", text));
    target.set_radius(given.radius.value_or(0));
    target.set_stance(StanceOf(options.observers));
  }
  SKULK_ASSIGN_OR_RETURN(*request.mutable_switches(), SwitchesAtOnce(options.observers));
  v1::Perception& perception = *request.mutable_perception();
  if (given.max_distance) perception.set_max_distance(*given.max_distance);
  if (given.least_rate) perception.set_least_rate(*given.least_rate);
  if (given.gain) perception.set_gain(*given.gain);
  return request;
}

}  // namespace

absl::Status ShowPerception(Client& client, const Options& options) {
  const double seconds = options.perception.seconds;
  SKULK_RETURN_IF_ERROR(CheckNotNegative("--seconds", seconds));
  SKULK_ASSIGN_OR_RETURN(v1::TickRequest request, SceneOf(options));
  SKULK_ASSIGN_OR_RETURN(*request.mutable_perception()->mutable_model_id(),
                         ModelIdOf(client, options.perception.model));
  SKULK_ASSIGN_OR_RETURN(const OpenLevel open, OpenAndWarn(client, options));
  request.set_level_id(open.level.id());

  // Awareness is zero at a match's first tick.
  SKULK_ASSIGN_OR_RETURN(const v1::TickResponse first, client.Tick(request));
  request.set_token(first.token());
  request.set_time(seconds);
  SKULK_ASSIGN_OR_RETURN(const v1::TickResponse response, client.Tick(request));
  RemarkOn(response.warnings());
  std::vector<Row> rows = {{"observer", "target", "distance", "bearing", "sight", "rate",
                            fmt::format("awareness after {:g} s", seconds)}};
  for (int pair = 0; const v1::Notice& notice : response.notices()) {
    const auto [observer, target] = std::div(pair++, request.targets_size());
    rows.push_back(RowOf(notice, Describe(request.observers(observer).position()),
                         Describe(request.targets(target).position())));
  }
  PrintJsonOrTable(options.json, response, "<<>>>>>", rows);
  return absl::OkStatus();
}

}  // namespace skulk::cli
