// SPDX-License-Identifier: Apache-2.0

#include "skulk/client/match.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <thread>
#include <utility>

#include "ticker.h"
#include "warmer.h"
#include "waypoints.h"

namespace skulk::client {
namespace {

grpc::Status Check(const std::string& address, const MatchOptions& options) {
  const std::string scheme = address.substr(0, address.find("://"));
  if (address.empty() || scheme == "http" || scheme == "https") {
    return {grpc::INVALID_ARGUMENT, "address: give gRPC's HOST:PORT, and credentials for TLS"};
  }
  // gRPC aborts on a header that holds anything else.
  const auto is_visible = [](char each) { return each > ' ' && each <= '~'; };
  if (!std::all_of(options.token.begin(), options.token.end(), is_visible)) {
    return {grpc::INVALID_ARGUMENT, "token: it must be printable ASCII, with no space or newline"};
  }
  if (options.silence_seconds > 0) return grpc::Status::OK;
  return {grpc::INVALID_ARGUMENT, "silence_seconds: it must be above zero"};
}

}  // namespace

struct Match::Parts {
  template <typename IdOrDefinition>
  Parts(const std::string& address, IdOrDefinition given, const MatchOptions& options)
      : level(std::move(given)),
        inbox(options.kept_ticks),
        refusal(Check(address, options)),
        tick_line(address, options),
        warm_line(address, options),
        ticker(tick_line, level, outbox, inbox, options.match_id) {
    if (!refusal.ok()) {
      inbox.Report(refusal);
      return;
    }
    ticking = std::thread(&Ticker::Run, &ticker);
    warming = std::thread(&Warmer::Run, &warmer);
  }

  ~Parts() {
    if (!refusal.ok()) return;
    tick_line.Close();
    warm_line.Close();
    ticking.join();
    warming.join();
  }

  Level level;
  Outbox outbox;
  Inbox inbox;
  // Of the address or the options.
  const grpc::Status refusal;
  Line tick_line, warm_line;
  Ticker ticker;
  Warmer warmer{warm_line, level, inbox};
  std::thread ticking, warming;
};

Match::Match(const std::string& address, v1::LevelDefinition definition,
             const MatchOptions& options)
    : parts_(std::make_unique<Parts>(address, std::move(definition), options)) {}

Match::Match(const std::string& address, std::string level_id, const MatchOptions& options)
    : parts_(std::make_unique<Parts>(address, std::move(level_id), options)) {}

Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

std::shared_future<WarmOutcome> Match::Warm(v1::WarmLevelRequest sample) {
  if (parts_->refusal.ok()) return parts_->warmer.Add(std::move(sample));
  std::promise<WarmOutcome> outcome;
  outcome.set_value({{}, parts_->refusal});
  return outcome.get_future();
}

std::uint64_t Match::Send(v1::TickRequest request) {
  const std::uint64_t tick = parts_->outbox.Add(std::move(request));
  parts_->tick_line.Wake();
  return tick;
}

Latest Match::Latest(double time) const { return parts_->inbox.At(time); }

std::optional<v1::Point> Match::Position(std::string_view id, double time) const {
  const std::shared_ptr<const v1::RecordedTick> tick = parts_->inbox.Newest();
  return tick ? PositionAt(*tick, id, time) : std::nullopt;
}

grpc::Status Match::Save(const std::string& path) const {
  v1::Recording recording;
  recording.set_version(1);
  parts_->inbox.CopyRecentTo(recording);
  parts_->level.CopyTo(recording);
  std::string json;
  if (const auto status = google::protobuf::util::MessageToJsonString(recording, &json);
      !status.ok()) {
    return {grpc::INTERNAL, status.ToString()};
  }
  std::ofstream file(path, std::ios::binary);
  file << json << '\n';
  file.close();
  if (!file.fail()) return grpc::Status::OK;
  return {grpc::FAILED_PRECONDITION, path + ": " + std::generic_category().message(errno)};
}

}  // namespace skulk::client
