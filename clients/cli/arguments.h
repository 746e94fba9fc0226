// From what the user typed to the API's messages. Errors begin with the flag or the file.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "clients/cli/client.h"
#include "clients/cli/options.h"

namespace skulk::cli {

// Whether it names no file, and could begin the id of a level or a model.
bool LooksLikeId(const std::string& text);
// An error unless just one id of that kind begins so.
absl::Status CheckOneFound(std::string_view kind, const std::string& prefix, int found);

absl::StatusOr<v1::Point> ParsePoint(const std::string& flag, const std::string& text);
absl::Status ParseLabels(const std::vector<std::string>& texts,
                         google::protobuf::Map<std::string, std::string>& labels);
absl::StatusOr<v1::Strategy> ParseStrategy(const std::string& flag, const std::string& name);
// Unspecified for an empty name.
absl::StatusOr<v1::MapKind> ParseMap(const std::string& name);
// From the file's ending; an empty path passes.
absl::StatusOr<v1::ImageFormat> ImageFormatOf(const std::string& flag, const std::string& path);

// A request as Protobuf's JSON, in a file that people edit.
absl::Status ReadRequest(const std::string& path, google::protobuf::Message& request);

v1::Npc NpcOf(const Options& options);
v1::Cone ConeOf(const ObserverOptions& options);
v1::Stance StanceOf(const ObserverOptions& options);
absl::StatusOr<v1::Observer> ObserverAt(const std::string& flag, const std::string& position,
                                        const ObserverOptions& options);
absl::StatusOr<v1::TickObserver> TickObserverAt(const std::string& position,
                                                const ObserverOptions& options);
absl::Status AddSwitches(const ObserverOptions& options, v1::Scenario& scenario);
// For a question about one moment.
absl::StatusOr<google::protobuf::Map<std::string, bool>> SwitchesAtOnce(
    const ObserverOptions& options);

}  // namespace skulk::cli
