// SPDX-License-Identifier: Apache-2.0

#include "ticker.h"

#include <cmath>
#include <random>
#include <utility>

#include "tick_stream.h"

namespace skulk::client {
namespace {

constexpr int kMostBreaks = 2;
constexpr int kMostSilences = 3;

std::string RandomId() {
  std::random_device random;
  std::string id(16, '0');
  for (char& digit : id) digit = "0123456789abcdef"[random() % 16];
  return id;
}

}  // namespace

Ticker::Ticker(Line& line, Level& level, Outbox& outbox, Inbox& inbox, std::string match_id)
    : line_(line),
      level_(level),
      outbox_(outbox),
      inbox_(inbox),
      match_id_(match_id.empty() ? RandomId() : std::move(match_id)) {}

void Ticker::Run() {
  while (!line_.is_closed()) {
    if (const grpc::Status status = level_.Provide(line_); status.ok()) {
      PlayOneStream();
    } else {
      Recover(status, FailureOf(status));
    }
  }
}

void Ticker::PlayOneStream() {
  grpc::Status status;
  Failure failure = Failure::kSilent;
  {
    TickStream stream(line_);
    if (stream.Open()) {
      inbox_.SetConnected(true);
      Play(stream);
    }
    inbox_.SetConnected(false);
    status = stream.Finish();
    const std::optional<std::string>& token = stream.closing_token();
    if (token && !token->empty()) token_ = *token;
    if (!stream.was_silent()) failure = FailureOf(status);
    // After a closing reply, the status is the server's own.
    if (token && (failure == Failure::kBroken || failure == Failure::kSilent)) {
      failure = MayPass(status) ? Failure::kNotNow : Failure::kRefused;
    }
  }
  Recover(status, failure);
}

void Ticker::Play(TickStream& stream) {
  const auto is_due = [&] { return outbox_.IsDue(); };
  const std::string level_id = level_.id();
  for (bool is_first = true; stream.IdleUntil(is_due); is_first = false) {
    in_flight_ = outbox_.Take();
    if (!in_flight_) return;
    v1::TickRequest& request = *in_flight_;
    request.set_level_id(level_id);
    request.set_match_id(match_id_);
    request.set_with_token(true);
    request.set_token(is_first ? token_ : "");
    // Twice as long after each silence, for the server may be making the tick's tables.
    std::optional<v1::TickResponse> answer =
        stream.Ask(request, std::ldexp(line_.silence_seconds(), silences_));
    if (!answer) return;

    request.set_token(std::exchange(token_, answer->token()));
    answer->clear_token();
    v1::RecordedTick tick;
    *tick.mutable_request() = std::move(request);
    *tick.mutable_response() = *std::move(answer);
    inbox_.Add(std::move(tick));
    Land();
    line_.ResetBackOff();
  }
}

void Ticker::Recover(const grpc::Status& status, Failure failure) {
  if (failure == Failure::kNoLevel && !level_.NoteMissing()) failure = Failure::kRefused;
  if (failure == Failure::kRefused) {
    Refuse(status);
  } else if (failure == Failure::kBroken || failure == Failure::kSilent) {
    Blame(status, failure);
  } else {
    Retry();
    if (failure == Failure::kNotNow && !IsShed(status)) inbox_.Report(status);
  }
  line_.BackOff();
  // Connecting again is of no use until there is something new to send.
  if (failure == Failure::kRefused) line_.WaitUntil([&] { return outbox_.IsDue(); });
}

// Drops the tick in flight or, if there is none, the one that waits.
void Ticker::Refuse(const grpc::Status& status) {
  if (!in_flight_) in_flight_ = outbox_.Take();
  if (in_flight_) outbox_.Salvage(*std::move(in_flight_), status);
  Land();
  inbox_.Report(status);
}

void Ticker::Blame(const grpc::Status& status, Failure failure) {
  const bool is_silence = failure == Failure::kSilent;
  if (!in_flight_ || (is_silence ? ++silences_ < kMostSilences : ++breaks_ < kMostBreaks)) {
    Retry();
    inbox_.Report(status);
    return;
  }
  const char* charge = is_silence ? " went unanswered three times" : " ended two connections";
  inbox_.Report({status.error_code(), "tick " + std::to_string(in_flight_->tick()) + charge +
                                          ", and is dropped: " + status.error_message()});
  Land();
}

void Ticker::Retry() {
  if (in_flight_) outbox_.PutBack(*std::move(in_flight_));
  in_flight_.reset();
}

void Ticker::Land() {
  in_flight_.reset();
  breaks_ = silences_ = 0;
}

}  // namespace skulk::client
