// SPDX-License-Identifier: Apache-2.0

#include "ticker.h"

#include <random>
#include <utility>

#include "failures.h"
#include "tick_stream.h"

namespace skulk::client {
namespace {

std::string RandomId() {
  std::random_device random;
  std::string id(16, '0');
  for (char& digit : id) digit = "0123456789abcdef"[random() % 16];
  return id;
}

}  // namespace

Ticker::Ticker(Line& line, Level& level, Outbox& outbox, Inbox& inbox)
    : line_(line), level_(level), outbox_(outbox), inbox_(inbox), match_id_(RandomId()) {}

void Ticker::Run() {
  while (!line_.is_closed()) {
    if (const grpc::Status status = level_.Provide(line_); status.ok()) {
      PlayOneStream();
    } else {
      inbox_.Report(status);
      line_.BackOff();
    }
  }
}

void Ticker::PlayOneStream() {
  grpc::Status status;
  bool was_in_flight = false;
  {
    TickStream stream(line_);
    if (stream.Open()) {
      inbox_.SetConnected(true);
      was_in_flight = Play(stream);
    }
    inbox_.SetConnected(false);
    status = stream.Finish();
    if (const std::optional<std::string>& token = stream.closing_token()) {
      if (!token->empty()) token_ = *token;
      if (status.error_code() == grpc::UNAVAILABLE) was_in_flight = false;
    }
  }
  Recover(status, was_in_flight);
}

bool Ticker::Play(TickStream& stream) {
  const auto has_tick = [&] {
    if (!unanswered_) unanswered_ = outbox_.Take();
    return unanswered_.has_value();
  };
  const std::string level_id = level_.id();
  for (bool is_first = true; stream.IdleUntil(has_tick) && unanswered_; is_first = false) {
    v1::TickRequest& request = *unanswered_;
    request.set_level_id(level_id);
    request.set_match_id(match_id_);
    request.set_with_token(true);
    request.set_token(is_first ? token_ : "");
    std::optional<v1::TickResponse> answer = stream.Ask(request);
    if (!answer) return true;

    request.set_token(std::exchange(token_, answer->token()));
    answer->clear_token();
    v1::RecordedTick tick;
    *tick.mutable_request() = std::move(request);
    *tick.mutable_response() = *std::move(answer);
    inbox_.Add(std::move(tick));
    unanswered_.reset();
    has_ended_a_connection_ = false;
    line_.ResetBackOff();
  }
  return false;
}

void Ticker::Recover(const grpc::Status& status, bool was_in_flight) {
  const Failure failure = FailureOf(status);
  const bool is_mendable = failure == Failure::kNoLevel && level_.NoteMissing();
  std::optional<grpc::Status> error = is_mendable ? std::nullopt : std::optional(status);
  std::optional<v1::TickRequest> tick = std::exchange(unanswered_, std::nullopt);
  const bool was_suspect = std::exchange(has_ended_a_connection_, false);
  if (tick && was_in_flight && failure == Failure::kRefused) {
    outbox_.Salvage(*std::move(tick), status);
    inbox_.Report(status);
    // The connection is sound, and the next tick may be too.
    return;
  }
  const bool is_to_blame = was_in_flight && failure == Failure::kBroken;
  if (tick && is_to_blame && was_suspect) {
    error = {status.error_code(),
             "tick " + std::to_string(tick->tick()) +
                 " ended two connections, and was dropped: " + status.error_message()};
  } else if (is_to_blame || was_suspect) {
    unanswered_ = std::move(tick);
    has_ended_a_connection_ = true;
  } else if (tick) {
    outbox_.PutBack(*std::move(tick));
  }
  if (error) inbox_.Report(*error);
  line_.BackOff();
}

}  // namespace skulk::client
