#include "server/matches/tick_queue.h"

#include "core/seeking/limits.h"

namespace skulk {
namespace {

// But for that about a target who has since left the match.
absl::Status KeepEvidence(const v1::TickRequest& older, v1::TickRequest& request) {
  if (older.search().evidence().empty()) return absl::OkStatus();
  if (older.search().evidence_size() + request.search().evidence_size() > kMaxEvidence) {
    return TooLarge("search.evidence: over {} wait for an answer; read the replies", kMaxEvidence);
  }
  v1::Search kept;
  for (const v1::Evidence& evidence : older.search().evidence()) {
    const auto lists_it = [&](const v1::TickRequest& tick) {
      return std::ranges::count(tick.targets(), evidence.target_id(), &v1::Target::id) > 0;
    };
    if (lists_it(request) || !lists_it(older)) *kept.add_evidence() = evidence;
  }
  kept.mutable_evidence()->MergeFrom(request.search().evidence());
  request.mutable_search()->mutable_evidence()->Swap(kept.mutable_evidence());
  return absl::OkStatus();
}

}  // namespace

bool TickQueue::Add(v1::TickRequest request) {
  const std::scoped_lock lock(mutex_);
  if (reason_) return false;
  if (!std::exchange(has_begun_, true)) {
    level_id_ = request.level_id();
    match_id_ = request.match_id();
    first_ = {std::move(request), Match::Clock::now()};
  } else if (const absl::Status status = Supersede(request); status.ok()) {
    const uint32_t skipped = newest_ ? newest_->skipped + 1 : 0;
    newest_ = {std::move(request), Match::Clock::now(), skipped};
  } else {
    reason_ = status;
  }
  changed_.notify_one();
  return !reason_;
}

absl::Status TickQueue::Supersede(v1::TickRequest& request) {
  // After the first, the stream's own memory is newer than any token.
  request.clear_token();
  if (request.level_id() != level_id_ || request.match_id() != match_id_) {
    return InvalidArgument("{}: it differs from the first tick's; open a stream for each match",
                           request.level_id() != level_id_ ? "level_id" : "match_id");
  }
  if (!newest_) return absl::OkStatus();
  v1::TickRequest& older = newest_->request;
  if (older.with_token()) request.set_with_token(true);
  if (older.events_size() + request.events_size() > kMaxSwitchEvents ||
      (!request.events().empty() && std::cmp_greater(older.ByteSizeLong(), kMaxRequestBytes))) {
    return TooLarge("events: over {} wait for an answer; read the replies", kMaxSwitchEvents);
  }
  if (older.search().with_maps()) request.mutable_search()->set_with_maps(true);
  SKULK_RETURN_IF_ERROR(KeepEvidence(older, request));
  older.mutable_events()->MergeFrom(request.events());
  request.mutable_events()->Swap(older.mutable_events());
  return absl::OkStatus();
}

void TickQueue::Close(absl::Status reason) {
  const std::scoped_lock lock(mutex_);
  if (!reason.ok()) first_ = newest_ = std::nullopt;
  if (!reason_ || (reason_->ok() && !reason.ok())) reason_ = std::move(reason);
  changed_.notify_one();
}

std::optional<TickQueue::Waiting> TickQueue::Take(Match::Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  const auto has_news = [&] { return first_ || newest_ || reason_; };
  if (deadline == Match::Clock::time_point::max()) {
    changed_.wait(lock, has_news);
  } else {
    changed_.wait_until(lock, deadline, has_news);
    if (!reason_ && Match::Clock::now() >= deadline) return std::nullopt;
  }
  return std::exchange(first_ ? first_ : newest_, std::nullopt);
}

bool TickQueue::IsClosed() const {
  const std::scoped_lock lock(mutex_);
  return reason_.has_value();
}

absl::Status TickQueue::reason() const {
  const std::scoped_lock lock(mutex_);
  return reason_.value_or(absl::OkStatus());
}

}  // namespace skulk
