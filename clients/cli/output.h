// Results go to standard output, as tables or JSON; everything else goes to standard error.
#pragma once

#include <absl/status/status.h>
#include <google/protobuf/map.h>
#include <google/protobuf/message.h>
#include <google/protobuf/timestamp.pb.h>

#include <string>
#include <string_view>
#include <vector>

#include "skulk/v1/common.pb.h"

namespace skulk::cli {

void Print(std::string_view text);
void Remark(std::string_view text);
// Each has a message.
template <typename Warnings>
void RemarkOn(const Warnings& warnings) {
  for (const auto& warning : warnings) Remark("warning: " + warning.message());
}
// An error if any of the output could not be written.
absl::Status FlushOutput();

// Protobuf's JSON on one line, with the fields that are at their defaults too.
std::string JsonOf(const google::protobuf::Message& message);
void PrintJson(const google::protobuf::Message& message);

using Row = std::vector<std::string>;
// `alignments` has '<' or '>' for each column.
void PrintTable(std::string_view alignments, const std::vector<Row>& rows);
// Names and values, but for those whose value is empty.
void PrintFacts(std::vector<Row> rows);
void PrintJsonOrTable(bool json, const google::protobuf::Message& message,
                      std::string_view alignments, const std::vector<Row>& rows);

std::string Describe(const v1::Point& point);
std::string Describe(const google::protobuf::Timestamp& time);
std::string Describe(const google::protobuf::Map<std::string, std::string>& labels);
std::string Seconds(double seconds);
// "1 tick" or "2 ticks".
std::string CountOf(int64_t count, std::string_view noun);
// Enough of a level's id to name it.
std::string ShortId(const std::string& id);

}  // namespace skulk::cli
