// SPDX-License-Identifier: Apache-2.0

#include "outbox.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "failures.h"

namespace skulk::client {
namespace {

// The server's limit, which a long outage would otherwise pass.
constexpr int kMostEvidence = 256;

bool HasTarget(const v1::TickRequest& request, const std::string& id) {
  return std::any_of(request.targets().begin(), request.targets().end(),
                     [&](const v1::Target& target) { return target.id() == id; });
}

void InheritEvidence(v1::TickRequest& older, v1::TickRequest& newer) {
  if (older.search().evidence().empty()) return;
  auto& kept = *older.mutable_search()->mutable_evidence();
  // The server refuses evidence of a target who has since left.
  const auto is_stale = [&](const v1::Evidence& evidence) {
    return HasTarget(older, evidence.target_id()) && !HasTarget(newer, evidence.target_id());
  };
  kept.erase(std::remove_if(kept.begin(), kept.end(), is_stale), kept.end());
  const int excess = kept.size() + newer.search().evidence_size() - kMostEvidence;
  kept.DeleteSubrange(0, std::clamp(excess, 0, kept.size()));
  kept.MergeFrom(newer.search().evidence());
  newer.mutable_search()->mutable_evidence()->Swap(&kept);
}

// Of a switch's events up to the tick's time, only the last has any effect.
void InheritEvents(v1::TickRequest& older, v1::TickRequest& newer) {
  if (older.events().empty()) return;
  auto& events = *older.mutable_events();
  events.MergeFrom(newer.events());
  const auto is_past = [&](const v1::SwitchEvent& event) { return event.time() <= newer.time(); };
  std::unordered_map<std::string, const v1::SwitchEvent*> last;
  for (const v1::SwitchEvent& event : events) {
    if (!is_past(event)) continue;
    const v1::SwitchEvent*& known = last[event.key()];
    if (known == nullptr || known->time() <= event.time()) known = &event;
  }
  newer.clear_events();
  for (const v1::SwitchEvent& event : events) {
    if (!is_past(event) || last[event.key()] == &event) *newer.add_events() = event;
  }
}

void Inherit(v1::TickRequest older, v1::TickRequest& newer) {
  InheritEvents(older, newer);
  InheritEvidence(older, newer);
  if (older.search().with_maps()) newer.mutable_search()->set_with_maps(true);
}

}  // namespace

uint64_t Outbox::Add(v1::TickRequest request) {
  const std::scoped_lock lock(mutex_);
  request.set_tick(++count_);
  if (waiting_) Inherit(*std::move(waiting_), request);
  waiting_ = std::move(request);
  is_due_ = true;
  return count_;
}

bool Outbox::IsDue() {
  const std::scoped_lock lock(mutex_);
  return is_due_;
}

std::optional<v1::TickRequest> Outbox::Take() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_due_, false)) return std::nullopt;
  return std::exchange(waiting_, std::nullopt);
}

void Outbox::PutBack(v1::TickRequest request) {
  const std::scoped_lock lock(mutex_);
  Precede(std::move(request));
  is_due_ = true;
}

void Outbox::Salvage(v1::TickRequest request, const grpc::Status& refusal) {
  if (Names(refusal, "events")) request.clear_events();
  if (Names(refusal, "search.evidence")) request.clear_search();
  const std::scoped_lock lock(mutex_);
  Precede(std::move(request));
}

void Outbox::Precede(v1::TickRequest request) {
  if (waiting_) {
    Inherit(std::move(request), *waiting_);
  } else {
    waiting_ = std::move(request);
  }
}

}  // namespace skulk::client
