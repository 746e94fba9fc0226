#include "server/http/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/base/sha256.h"
#include "server/access/caller.h"
#include "server/access/secrets.h"
#include "server/api/rpc_recorder.h"
#include "server/http/origins.h"
#include "server/http/site.h"
#include "server/http/web_socket.h"
#include "server/telemetry/log.h"

namespace skulk::http {
namespace {

Reply Preflight() {
  return {.headers = {{"Access-Control-Allow-Methods", "GET, POST"},
                      {"Access-Control-Allow-Headers", "authorization, content-type"},
                      {"Access-Control-Allow-Private-Network", "true"},
                      {"Access-Control-Max-Age", "600"}}};
}

void SendReplies(Call& call, HttpWire& wire) {
  std::optional<std::string> reply = call.TakeReply();
  absl::Status status = reply ? absl::OkStatus() : call.Finish();
  if (!status.ok()) {
    wire.Send(ErrorReply(status));
    return;
  }
  wire.BeginPieces({.headers = {{"Content-Type", "application/x-ndjson"}}});
  if (reply) {
    for (; reply; reply = call.TakeReply()) wire.SendPiece(*reply + "\n");
    status = call.Finish();
  }
  if (!status.ok()) wire.SendPiece(ErrorMessage(status) + "\n");
  wire.SendPiece("");
}

void SendReply(Call& call, HttpWire& wire) {
  Reply reply;
  while (std::optional<std::string> json = call.TakeReply()) reply = JsonReply(*std::move(json));
  if (const absl::Status status = call.Finish(); !status.ok()) reply = ErrorReply(status);
  wire.Send(reply);
}

}  // namespace

Connection::Connection(Commons& commons, Transport& transport, std::string peer, bool has_room)
    : commons_(commons),
      transport_(transport),
      wire_(transport),
      peer_(std::move(peer)),
      has_room_(has_room) {}

void Connection::Serve() {
  if (const absl::Status status = transport_.Handshake(); !status.ok()) {
    LogSparingly(Severity::kInfo, "tls_failed", {{"peer", peer_}, {"error", MessageOf(status)}});
  }
  while (wire_.AwaitRequest([&] { return commons_.is_stopping.load(); })) {
    began_ = Clock::now();
    method_ = nullptr;
    const absl::StatusOr<RequestHead> head = wire_.ReadHead();
    if (!head.ok() || !has_room_ || commons_.is_stopping) wire_.MakeThisTheLast();
    if (head.ok()) {
      Answer(*head);
    } else {
      Refuse(head.status());
    }
  }
  if (transport_.has_stalled()) commons_.metrics.RecordRefusal(Refusal::kStalled);
  transport_.CloseGently();
}

void Connection::Answer(const RequestHead& head) {
  // A balancer's probe may name any host, and learns nothing.
  if (head.path == "/healthz") {
    wire_.Send(commons_.server.is_ready()
                   ? JsonReply(R"({"status":"SERVING"})")
                   : ErrorReply(absl::UnavailableError("the server is stopping")));
    return;
  }
  method_ = FindMethod(head.path);
  absl::Status status = CheckHost(head, commons_.options.hosts);
  const bool has_tls = commons_.server.secrets().certificates() != nullptr;
  status.Update(CheckOrigin(head, commons_.options.origins, has_tls));
  if (!status.ok()) {
    Refuse(status);
    return;
  }
  wire_.common_headers()["Vary"] = "Origin";
  if (!head["origin"].empty())
    wire_.common_headers()["Access-Control-Allow-Origin"] = head["origin"];
  if (method_ != nullptr && head.is_upgrade) {
    AnswerWebSocket(head, *method_);
  } else if (method_ != nullptr && head.method == "POST" && !method_->client_streaming()) {
    AnswerPost(head, *method_);
  } else {
    AnswerOther(head);
  }
}

void Connection::AnswerOther(const RequestHead& head) {
  const std::optional<Reply> file = FileAt(head.path, commons_.options.playground);
  if (!file && method_ == nullptr) {
    Refuse(Error(absl::StatusCode::kUnimplemented,
                 "there is nothing at {}; /openapi.json lists the calls", Quoted(head.path)),
           404);
  } else if (head.method == "OPTIONS") {
    wire_.Send(Preflight());
  } else if (file && (head.method == "GET" || head.method == "HEAD")) {
    wire_.Send(*file);
  } else if (!file && method_->client_streaming()) {
    wire_.common_headers()["Upgrade"] = "websocket";
    Refuse(InvalidArgument("{} takes a stream; call it over WebSocket", method_->name()), 426);
  } else {
    const char* allowed = file ? "GET" : "POST";
    wire_.common_headers()["Allow"] = allowed;
    Refuse(InvalidArgument("{} takes {}, not {}", head.path, allowed, Quoted(head.method)), 405);
  }
}

void Connection::AnswerPost(const RequestHead& head, const Method& method) {
  std::optional<Call> call;
  const absl::Status status = [&]() -> absl::Status {
    SKULK_ASSIGN_OR_RETURN(const Caller caller, Admit(BearerIn(head["authorization"])));
    if (const std::string coding = Lower(head["content-encoding"]);
        !coding.empty() && coding != "identity") {
      return InvalidArgument("Content-Encoding: send the JSON as it is, not as {}", Quoted(coding));
    }
    Allowance allowance(commons_.request_bytes);
    SKULK_ASSIGN_OR_RETURN(const std::string body, wire_.ReadBody(allowance));
    return call.emplace(commons_.switchboard, transport_, method, caller)
        .Send(Trim(body).empty() ? std::string_view("{}") : body);
  }();
  if (!status.ok() || !call) {
    Refuse(status);
    return;
  }
  wire_.WatchClient();
  (method.server_streaming() ? SendReplies : SendReply)(*call, wire_);
}

void Connection::AnswerWebSocket(const RequestHead& head, const Method& method) {
  constexpr std::string_view kBearer = "bearer.";
  std::string token(BearerIn(head["authorization"]));
  bool names_subprotocol = false;
  const std::string offered(head["sec-websocket-protocol"]);
  for (const std::string& each : std::vector<std::string>(absl::StrSplit(offered, ','))) {
    const std::string_view protocol = Trim(each);
    if (protocol == kSubprotocol) names_subprotocol = true;
    if (protocol.starts_with(kBearer)) token = protocol.substr(kBearer.size());
  }
  wire_.MakeThisTheLast();
  Allowance allowance(commons_.request_bytes);
  WebSocket socket(transport_, allowance);
  if (!socket.Accept(head, names_subprotocol)) return;
  // After the handshake, for few libraries can show why one has failed.
  const absl::StatusOr<Caller> caller = Admit(token);
  socket.Close([&] {
    if (!caller.ok()) return Count(caller.status());
    Call call(commons_.switchboard, transport_, method, *caller);
    return Relay(socket, call, method);
  }());
}

absl::Status Connection::Relay(WebSocket& socket, Call& call, const Method& method) {
  const auto has_reply = [&] { return call.has_news() && !socket.is_sending(); };
  const auto has_request = [&] { return socket.received() && call.can_send(); };
  bool has_begun = method.client_streaming();
  call.Start();
  socket.Listen();
  while (true) {
    transport_.RunUntil([&] {
      return has_reply() || has_request() || transport_.is_broken() ||
             (!has_begun && commons_.is_stopping);
    });
    if (has_reply() || transport_.is_broken()) {
      std::optional<std::string> reply = call.TakeReply();
      if (!reply) return call.Finish();
      socket.Send(*std::move(reply));
    } else if (!has_request()) {
      return absl::UnavailableError("the server is stopping");
    }
    if (!has_request()) continue;
    const absl::StatusOr<std::string_view> request = socket.received().value_or("");
    if (!request.ok()) return Count(request.status());
    if (has_begun && Trim(*request) == "null") {
      call.EndRequests();
    } else if (const absl::Status status = call.Send(*request); !status.ok()) {
      return Count(status);
    }
    has_begun = true;
    socket.Listen();
  }
}

absl::StatusOr<Caller> Connection::Admit(std::string_view token) {
  if (!has_room_) {
    commons_.metrics.RecordRefusal(Refusal::kOverload);
    return TooLarge("the server has all the connections that it can serve; try again later");
  }
  Tokens* tokens = commons_.server.secrets().tokens();
  if (tokens == nullptr) return Caller{peer_};
  // The services check it too, but only once a stranger's body has been read.
  if (std::ranges::all_of(token, absl::ascii_isprint) && tokens->Knows(Sha256(token))) {
    return Caller{peer_, std::string(token)};
  }
  commons_.metrics.RecordRefusal(Refusal::kUnauthenticated);
  return token.empty() ? NoToken() : UnknownToken();
}

absl::Status Connection::Count(const absl::Status& error) {
  if (absl::IsCancelled(error)) return error;
  if (absl::IsDeadlineExceeded(error)) commons_.metrics.RecordRefusal(Refusal::kStalled);
  absl::Status seen =
      absl::IsOutOfRange(error) ? absl::ResourceExhaustedError(error.message()) : error;
  RecordRpc(commons_.metrics, LabelOf(method_), seen, began_);
  return seen;
}

void Connection::Refuse(const absl::Status& error, int status) {
  if (absl::IsOutOfRange(error)) status = 413;
  if (absl::IsDeadlineExceeded(error)) status = 408;
  wire_.Send(ErrorReply(Count(error), status));
}

}  // namespace skulk::http
