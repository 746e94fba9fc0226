// Perception models and their examples, as the user names them and reads of them.
#pragma once

#include <optional>
#include <string>

#include "clients/cli/client.h"
#include "clients/cli/output.h"

namespace skulk::cli {

// Imports an ONNX file, or finds the stored model whose id begins so. No text, or "default", gives
// the empty id of the built-in model. Errors begin with the text.
absl::StatusOr<std::string> ModelIdOf(Client& client, const std::string& file_or_id);

// Sends the file in `request`. A new model that it gives no name takes the file's.
absl::StatusOr<v1::ImportModelResponse> ImportFile(Client& client, const std::string& path,
                                                   v1::ImportModelRequest request);

absl::Status ReadExamples(const std::string& path, std::optional<double> max_distance,
                          google::protobuf::RepeatedPtrField<v1::Example>* out);

// Those two, then its distance, bearing, sight, rate and awareness.
Row RowOf(const v1::Notice& notice, const std::string& observer, const std::string& target);

// A row for each score, under its name.
void PrintScores(const std::vector<std::pair<std::string, v1::ModelScore>>& scores);
void PrintTrainingSummary(const v1::TrainingSummary& summary);

}  // namespace skulk::cli
