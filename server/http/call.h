// The gateway is a client of the server's own gRPC services, so that the two cannot differ in who
// is let in, in limits, in errors or in metrics.
#pragma once

#include <google/protobuf/descriptor.h>
#include <grpcpp/generic/generic_stub.h>

#include <optional>
#include <thread>

#include "server/http/transport.h"

namespace skulk::http {

using Method = google::protobuf::MethodDescriptor;

// By a path such as /skulk.v1.MatchService/Tick. Null if there is none.
const Method* FindMethod(std::string_view path);

struct Caller {
  std::string peer;
  std::string token;
};

// Tells each call's thread when a step of it has ended. It must outlive the calls.
class Switchboard {
 public:
  explicit Switchboard(std::shared_ptr<grpc::Channel> channel);
  ~Switchboard();

 private:
  friend class Call;

  grpc::GenericStub stub_;
  std::unique_ptr<grpc::CompletionQueue> queue_;
  std::jthread thread_;
};

// One RPC, with its messages as JSON. It goes forward while the transport's loop runs.
class Call {
 public:
  Call(Switchboard& switchboard, Transport& transport, const Method& method, const Caller& caller);
  // Cancels it, unless it has finished.
  ~Call();

  // The first request starts it too.
  void Start();

  // Only JSON that is at fault is an error here; Finish has the rest.
  absl::Status Send(std::string_view json);
  void EndRequests();
  bool can_send() const { return !sending_.is_pending; }

  // Whether TakeReply would not wait.
  bool has_news() const { return !receiving_.is_pending; }
  // None once the replies have ended, or the transport is broken.
  std::optional<std::string> TakeReply();
  // For after that.
  absl::Status Finish();

 private:
  friend class Switchboard;

  struct Step {
    Transport::Poster post;
    bool is_pending = false;
    bool has_worked = true;

    Step* Begin();
  };

  void AwaitSteps();

  Switchboard& switchboard_;
  Transport& transport_;
  const Method& method_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> rpc_;
  grpc::ByteBuffer received_;
  Step sending_;
  Step receiving_;
  bool has_ended_requests_ = false;
  bool has_finished_ = false;
};

}  // namespace skulk::http
