// Records a match, and times it over WebSocket and on a gRPC stream. Each time runs from a
// request's message to its reply's, so the client's own JSON counts too. usage: socket_bench
// LEVEL_FILE LEVEL_ID STRATEGY NPCS SERVER HTTP_PORT
#include <google/protobuf/util/message_differencer.h>

#include <utility>  // Asio needs it first.
// clang-format off
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/stream.hpp>
// clang-format on

#include "server/json/codec.h"
#include "tests/bench/match_recorder.h"

namespace skulk::bench {
namespace {

namespace asio = boost::asio;

class SocketTicks {
 public:
  explicit SocketTicks(int port) {
    socket_.next_layer().connect({asio::ip::address_v4::loopback(), static_cast<uint16_t>(port)});
    socket_.next_layer().set_option(asio::ip::tcp::no_delay(true));
    socket_.auto_fragment(false);
    socket_.write_buffer_bytes(size_t{64} << 10);
    socket_.handshake("localhost", "/skulk.v1.MatchService/StreamTicks");
  }

  bool Ask(const v1::TickRequest& request, v1::TickResponse* reply) {
    text_.clear();
    AppendJson(request, &text_);
    socket_.write(asio::buffer(text_));
    text_.clear();
    auto buffer = asio::dynamic_buffer(text_);
    socket_.read(buffer);
    reply->Clear();
    return ReadJson(text_, reply).ok();
  }

 private:
  asio::io_context loop_;
  boost::beast::websocket::stream<asio::ip::tcp::socket, false> socket_{loop_};
  std::string text_;
};

class GrpcTicks {
 public:
  explicit GrpcTicks(Stub& stub) : stream_(stub.StreamTicks(&call_)) {}

  bool Ask(const v1::TickRequest& request, v1::TickResponse* reply) {
    return stream_->Write(request) && stream_->Read(reply);
  }

 private:
  grpc::ClientContext call_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
};

absl::Status Run(std::span<const std::string> arguments) {
  constexpr int kRounds = 3;
  constexpr int kTurn = 100;
  v1::Strategy strategy = {};
  if (arguments.size() != 6 || !v1::Strategy_Parse(arguments[2], &strategy)) {
    return InvalidArgument("give LEVEL_FILE LEVEL_ID STRATEGY NPCS SERVER HTTP_PORT");
  }
  SKULK_ASSIGN_OR_RETURN(const auto level, LoadLevel(arguments[0]));
  const auto server = Connect(arguments[4]);

  Recorder recorder(*level);
  GrpcTicks recording(*server);
  v1::TickRequest request;
  request.set_level_id(arguments[1]);
  request.set_with_token(true);  // As the client libraries do.
  for (int i = std::stoi(arguments[3]); i > 0; --i) request.add_npcs()->set_strategy(strategy);
  Requests requests;
  std::vector<v1::TickResponse> replies(kTicks);
  for (int tick = 0; tick < kTicks; ++tick) {
    recorder.Arrange(tick, request);
    requests.push_back(request);
    if (!recording.Ask(request, &replies[tick])) return absl::InternalError("a tick failed");
    SKULK_RETURN_IF_ERROR(Recorder::Follow(replies[tick], request));
  }

  v1::TickResponse reply;
  bool agree = true;
  const auto take_turn = [&](auto& ticks, int first) {
    double seconds = 0;
    for (int tick = first; tick < first + kTurn; ++tick) {
      seconds += BestSeconds(1, [&] { agree &= ticks.Ask(requests[tick], &reply); });
      agree &= google::protobuf::util::MessageDifferencer::Equals(reply, replies[tick]);
    }
    return seconds / (kRounds * kTicks);
  };
  double socket_mean = 0;
  double grpc_mean = 0;
  for (int round = 0; round < kRounds; ++round) {
    SocketTicks socket(std::stoi(arguments[5]));
    GrpcTicks grpc(*server);
    for (int first = 0; first < kTicks; first += kTurn) {
      socket_mean += take_turn(socket, first);
      grpc_mean += take_turn(grpc, first);
    }
  }
  if (!agree) return absl::InternalError("the two ways gave different replies");
  std::cout << fmt::format(R"({{"socket": {}, "grpc": {}}})", socket_mean, grpc_mean) << '\n';
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
