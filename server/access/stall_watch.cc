#include "server/access/stall_watch.h"

#include <fmt/core.h>
#include <grpc/grpc.h>

namespace skulk {

using Clock = std::chrono::steady_clock;

StallWatch::Wait StallWatch::Begin(grpc::ServerContextBase& call) {
  const std::scoped_lock lock(mutex_);
  const auto entry = waiting_.insert(waiting_.end(), {call.c_call(), Clock::now()});
  return {this, [this, entry](void* /*watch*/) {
            const std::scoped_lock ending(mutex_);
            waiting_.erase(entry);
          }};
}

void StallWatch::EndThoseOlderThan(std::chrono::duration<double> patience, Metrics& metrics) {
  std::vector<grpc_call*> stalled;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [call, since] : waiting_) {
      if (call == nullptr || Clock::now() - since < patience) continue;
      grpc_call_ref(call);
      stalled.push_back(std::exchange(call, nullptr));
    }
  }
  const std::string why = fmt::format(
      "the client neither read the reply nor sent the rest for {:g} s", patience.count());
  for (grpc_call* call : stalled) {
    metrics.RecordRefusal(Refusal::kStalled);
    grpc_call_cancel_with_status(call, GRPC_STATUS_RESOURCE_EXHAUSTED, why.c_str(), nullptr);
    grpc_call_unref(call);
  }
}

}  // namespace skulk
