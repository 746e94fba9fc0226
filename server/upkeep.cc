#include "server/upkeep.h"

#include "server/matches/warming.h"
#include "server/store/packing.h"
#include "server/telemetry/log.h"

namespace skulk {

absl::Status PinWarmer::WarmAll(const Context& context) {
  SKULK_ASSIGN_OR_RETURN(const std::vector<PinRecord> pins, backend_.store.ListPins());
  std::map<std::string, int64_t> sizes;
  absl::Status first_failure;
  int cold = 0;
  int64_t room = backend_.cache.capacity_bytes();
  for (const PinRecord& pin : pins) {
    int64_t& bytes = sizes[pin.warmth] = sizes_[pin.warmth];
    const auto warm = [&]() -> absl::Status {
      if (bytes <= room) {
        SKULK_ASSIGN_OR_RETURN(const auto request, ParseStored<v1::WarmLevelRequest>(pin.warmth));
        SKULK_ASSIGN_OR_RETURN(
            const v1::WarmLevelResponse warmed,
            Warm(backend_.levels, backend_.workshop, backend_.cache, request, context));
        bytes = static_cast<int64_t>(warmed.bytes());
      }
      if (bytes > room) return TooLarge("it does not fit beside the other pins; raise --cache-mib");
      room -= bytes;
      return absl::OkStatus();
    };
    const absl::Status status = warm();
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    if (!status.ok()) ++cold;
    // One that is past a limit would be worked on again in vain, every few seconds.
    const bool is_past_a_limit = absl::IsResourceExhausted(status) && !IsPassingOverload(status);
    if (is_past_a_limit && bytes == 0) bytes = INT64_MAX;
    first_failure.Update(Within("level " + pin.level_id + ": ", status));
  }
  sizes_ = std::move(sizes);
  backend_.metrics.SetColdPins(cold);
  return first_failure;
}

absl::Status ForgetDeleted(const Backend& backend) {
  std::map<std::string, std::string> entries;  // By the id of what each is made from.
  for (const CacheKind kind : {CacheKind::kLevel, CacheKind::kModel, CacheKind::kPlaybook}) {
    for (const std::string& id : backend.cache.IdsOf(kind))
      entries[id.substr(id.rfind('/') + 1)] = id;
  }
  std::set<std::string> sources;
  for (const auto& entry : entries) sources.insert(entry.first);
  SKULK_ASSIGN_OR_RETURN(const std::set<std::string> gone, backend.store.FindGone(sources));
  for (const std::string& id : gone) backend.cache.Forget(entries[id]);
  return absl::OkStatus();
}

absl::Status DeleteOldJobs(const Backend& backend, absl::Duration age, const Context& context) {
  // Few at a time, for each may have many megabytes, and other writes wait.
  constexpr int kBatch = 16;
  while (!context.is_cancelled()) {
    SKULK_ASSIGN_OR_RETURN(const auto deleted, backend.store.DeleteOldJobs(age, kBatch));
    for (const std::string& id : deleted) Log(Severity::kInfo, "job_expired", {{"job_id", id}});
    if (std::ssize(deleted) < kBatch) break;
  }
  return absl::OkStatus();
}

}  // namespace skulk
