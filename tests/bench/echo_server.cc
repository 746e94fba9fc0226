// The baseline for a tick: a bare gRPC server that answers each with a reply that it was handed
// beforehand, in place of a token. It prints its port, and stops when its input closes.
#include <grpcpp/grpcpp.h>

#include <iostream>
#include <map>

#include "skulk/v1/match.grpc.pb.h"

namespace skulk::bench {
namespace {

// For one client, which calls one at a time.
class Echo final : public v1::MatchService::Service {
 public:
  grpc::Status Tick(grpc::ServerContext* /*call*/, const v1::TickRequest* request,
                    v1::TickResponse* response) override {
    if (request->token().empty()) {
      *response = replies_[request->tick()];
    } else {
      replies_[request->tick()].ParseFromString(request->token());
    }
    return grpc::Status::OK;
  }

 private:
  std::map<uint64_t, v1::TickResponse> replies_;
};

}  // namespace
}  // namespace skulk::bench

int main() {
  skulk::bench::Echo echo;
  int port = 0;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                          .RegisterService(&echo)
                          .BuildAndStart();
  std::cout << port << '\n' << std::flush;
  std::cin.get();
}
