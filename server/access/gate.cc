#include "server/access/gate.h"

#include <fmt/format.h>

#include "core/base/sha256.h"
#include "server/access/caller.h"

namespace skulk {
namespace {

// Of their limits. The rest is for matches that have begun.
constexpr double kNewMatchesShareOfTicks = 0.5;
constexpr double kNewMatchesShareOfStreams = 0.9;
constexpr int64_t kMostUploadedBytes = int64_t{1024} << 20;

std::string_view MetadataOf(const grpc::ServerContext& call, const char* key) {
  const auto found = call.client_metadata().find(key);
  if (found == call.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

// A peer with no scheme is within this process, and may be believed.
std::string ClientOf(const grpc::ServerContext& call) {
  std::string peer = call.peer();
  return peer.find(':') == std::string::npos ? std::string(MetadataOf(call, kPeerKey)) : peer;
}

}  // namespace

Gate::Gate(const LoadOptions& load, Tokens* tokens, Metrics& metrics, std::function<int()> asleep)
    : tokens_(tokens),
      metrics_(metrics),
      calls_("calls", load.max_calls, metrics),
      watches_("watches", load.max_watches, metrics),
      streams_("streams", load.max_streams, metrics),
      ticks_("ticks", load.max_ticks, metrics, std::move(asleep)) {}

Ticket::~Ticket() { gate_.uploaded_bytes_ -= reserved_bytes_; }

absl::Status Ticket::Admit(Access access) {
  if (gate_.tokens_ != nullptr) {
    const std::string_view token = BearerIn(MetadataOf(call_, "authorization"));
    if (token.empty()) return Refuse(Refusal::kUnauthenticated, NoToken());
    SKULK_RETURN_IF_ERROR(Authorise(gate_.tokens_->Charge(Sha256(token)), access.scopes));
  }
  client_ = ClientOf(call_);
  switch (access.traffic) {
    case Traffic::kFirstTicks:
      place_ = gate_.ticks_.Enter(client_, kNewMatchesShareOfTicks);
      return place_ ? absl::OkStatus() : RefuseNewMatch();
    case Traffic::kTicks:
      place_ = gate_.ticks_.Enter(client_);
      break;
    case Traffic::kStreams:
      place_ = gate_.streams_.Enter(client_);
      break;
    case Traffic::kWatches:
      place_ = gate_.watches_.Enter(client_);
      break;
    case Traffic::kCalls:
      place_ = gate_.calls_.Enter(client_);
      break;
  }
  if (place_) return absl::OkStatus();
  return Refuse(Refusal::kOverload,
                TooLarge("the server has all the calls that it can serve; try again later"));
}

absl::StatusOr<Lane::Place> Ticket::AdmitTick(bool begins_match) {
  if (Tokens* tokens = gate_.tokens_) {
    const bool is_paid_for = !std::exchange(has_ticked_, true);
    SKULK_RETURN_IF_ERROR(Authorise(
        is_paid_for ? tokens->Find(grant_.sha256) : tokens->Charge(grant_.sha256), kQueryScope));
  }
  if (!begins_match) return gate_.ticks_.Barge(client_);
  if (!gate_.streams_.HasRoom(client_, kNewMatchesShareOfStreams)) return RefuseNewMatch();
  Lane::Place place = gate_.ticks_.Enter(client_, kNewMatchesShareOfTicks);
  if (!place) return RefuseNewMatch();
  return place;
}

absl::Status Ticket::Reserve(int64_t bytes) {
  reserved_bytes_ += bytes;
  if (gate_.uploaded_bytes_.fetch_add(bytes) + bytes <= kMostUploadedBytes) return absl::OkStatus();
  return Refuse(Refusal::kOverload,
                TooLarge("the server has all the uploads that it can hold; try again later"));
}

StallWatch::Wait Ticket::AwaitClient() { return gate_.stalls_.Begin(call_); }

absl::Status Ticket::Authorise(absl::StatusOr<Grant> grant, Scopes scopes) {
  if (!grant.ok()) {
    const bool is_unknown = absl::IsUnauthenticated(grant.status());
    return Refuse(is_unknown ? Refusal::kUnauthenticated : Refusal::kRate, grant.status());
  }
  grant_ = *std::move(grant);
  if ((grant_.scopes & (scopes | kAdminScope)) != 0) return absl::OkStatus();
  return Refuse(Refusal::kScope,
                Error(absl::StatusCode::kPermissionDenied, "the token {} lacks the scope {}",
                      Quoted(grant_.name), fmt::join(NamesOf(scopes), " or ")));
}

absl::Status Ticket::Refuse(Refusal reason, absl::Status status) {
  gate_.metrics_.RecordRefusal(reason);
  return status;
}

absl::Status Ticket::RefuseNewMatch() {
  return Refuse(Refusal::kNewMatch,
                TooLarge("the server has no room for a new match; try another, or again later"));
}

}  // namespace skulk
