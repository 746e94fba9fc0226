#include "clients/cli/output.h"

#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <cstdio>
#include <map>

#include "core/base/status.h"
#include "server/json/codec.h"

namespace skulk::cli {
namespace {

size_t CharacterCount(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void Remark(std::string_view text) {
  std::fflush(stdout);
  std::fputs(fmt::format("skulk: {}\n", Printable(text)).c_str(), stderr);
}

absl::Status FlushOutput() {
  if (std::fflush(stdout) == 0 && !std::ferror(stdout)) return absl::OkStatus();
  return absl::DataLossError("the output could not be written; is the disk full?");
}

std::string JsonOf(const google::protobuf::Message& message) {
  std::string json;
  AppendJson(message, &json);
  return json;
}

void PrintJson(const google::protobuf::Message& message) { Print(JsonOf(message) + "\n"); }

void PrintTable(std::string_view alignments, const std::vector<Row>& rows) {
  std::vector<size_t> widths(alignments.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], CharacterCount(Printable(row[i])));
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string text = Printable(row[i]);
      const std::string padding(widths[i] - CharacterCount(text), ' ');
      line += alignments[i] == '<' ? text + padding : padding + text;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    Print(line + "\n");
  }
}

void PrintFacts(std::vector<Row> rows) {
  std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
  PrintTable("<<", rows);
}

void PrintJsonOrTable(bool json, const google::protobuf::Message& message,
                      std::string_view alignments, const std::vector<Row>& rows) {
  if (json) {
    PrintJson(message);
  } else {
    PrintTable(alignments, rows);
  }
}

std::string Describe(const v1::Point& point) {
  return fmt::format("({:.10g}, {:.10g})", point.x(), point.y());
}

std::string Describe(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

std::string Describe(const google::protobuf::Map<std::string, std::string>& labels) {
  const std::map<std::string, std::string> sorted(labels.begin(), labels.end());
  return absl::StrJoin(sorted, " ", absl::PairFormatter("="));
}

std::string Seconds(double seconds) { return fmt::format("{:.1f} s", seconds); }

std::string CountOf(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ShortId(const std::string& id) { return id.substr(0, 12); }

}  // namespace skulk::cli
