#include "server/http/call.h"

#include <absl/strings/str_replace.h>
#include <grpcpp/channel.h>

#include "core/base/status.h"
#include "server/access/caller.h"
#include "server/json/codec.h"

namespace skulk::http {
namespace {

std::string PathOf(const Method& method) {
  return fmt::format("/{}/{}", method.service()->full_name(), method.name());
}

// A channel within the process has no sockets, and an ordinary queue would poll everyone else's.
class QuietQueue final : public grpc::CompletionQueue {
 public:
  QuietQueue()
      : CompletionQueue({GRPC_CQ_CURRENT_VERSION, GRPC_CQ_NEXT, GRPC_CQ_NON_POLLING, nullptr}) {}
};

}  // namespace

const Method* FindMethod(std::string_view path) {
  if (!path.starts_with("/skulk.v1.")) return nullptr;
  const Method* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrReplaceAll(std::string(path.substr(1)), {{"/", "."}}));
  return method != nullptr && PathOf(*method) == path ? method : nullptr;
}

Switchboard::Switchboard(std::shared_ptr<grpc::Channel> channel)
    : stub_(std::move(channel)), queue_(std::make_unique<QuietQueue>()), thread_([this] {
        void* tag = nullptr;
        for (bool has_worked = false; queue_->Next(&tag, &has_worked);) {
          auto* step = static_cast<Call::Step*>(tag);
          // A copy, for the call may be gone before this returns.
          const Transport::Poster post = step->post;
          post([step, has_worked] {
            step->is_pending = false;
            step->has_worked = has_worked;
          });
        }
      }) {}

Switchboard::~Switchboard() { queue_->Shutdown(); }

Call::Step* Call::Step::Begin() {
  is_pending = true;
  return this;
}

Call::Call(Switchboard& switchboard, Transport& transport, const Method& method,
           const Caller& caller)
    : switchboard_(switchboard),
      transport_(transport),
      method_(method),
      sending_{transport.poster()},
      receiving_{transport.poster()} {
  context_.AddMetadata(kPeerKey, caller.peer);
  if (!caller.token.empty()) context_.AddMetadata("authorization", "Bearer " + caller.token);
}

// NOLINTNEXTLINE(bugprone-exception-escape): to leave with steps under way would be worse.
Call::~Call() {
  if (!rpc_ || has_finished_) return;
  context_.TryCancel();
  AwaitSteps();
}

void Call::AwaitSteps() {
  transport_.RunUntil([&] { return !sending_.is_pending && !receiving_.is_pending; });
}

void Call::Start() {
  if (rpc_) return;
  rpc_ = switchboard_.stub_.PrepareCall(&context_, PathOf(method_), switchboard_.queue_.get());
  rpc_->StartCall(sending_.Begin());
  AwaitSteps();
  rpc_->Read(&received_, receiving_.Begin());
}

absl::Status Call::Send(std::string_view json) {
  if (has_ended_requests_) {
    return InvalidArgument("a request came after the last that {} takes", method_.name());
  }
  SKULK_ASSIGN_OR_RETURN(const std::string wire, JsonToWire(json, *method_.input_type()));
  const grpc::Slice slice(wire);
  const grpc::ByteBuffer bytes(&slice, 1);
  Start();
  has_ended_requests_ = !method_.client_streaming();
  if (!sending_.has_worked) return absl::OkStatus();
  if (has_ended_requests_) {
    rpc_->WriteLast(bytes, {}, sending_.Begin());
  } else {
    rpc_->Write(bytes, sending_.Begin());
  }
  return absl::OkStatus();
}

void Call::EndRequests() {
  if (std::exchange(has_ended_requests_, true) || !sending_.has_worked) return;
  rpc_->WritesDone(sending_.Begin());
}

std::optional<std::string> Call::TakeReply() {
  transport_.RunUntil([&] { return has_news() || transport_.is_broken(); });
  grpc::Slice wire;
  if (transport_.is_broken() || !receiving_.has_worked ||
      !received_.DumpToSingleSlice(&wire).ok()) {
    return std::nullopt;
  }
  rpc_->Read(&received_, receiving_.Begin());
  std::string json;
  AppendJson({reinterpret_cast<const char*>(wire.begin()), wire.size()}, *method_.output_type(),
             &json);
  return json;
}

absl::Status Call::Finish() {
  // Only the end of the replies says that the server is done.
  if (receiving_.is_pending || receiving_.has_worked) context_.TryCancel();
  AwaitSteps();
  grpc::Status status;
  rpc_->Finish(&status, receiving_.Begin());
  AwaitSteps();
  has_finished_ = true;
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace skulk::http
