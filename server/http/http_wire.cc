#include "server/http/http_wire.h"

#include <fmt/core.h>

#include <utility>  // Asio needs it first.
// clang-format off
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
// clang-format on

#include "core/formats/text.h"

namespace skulk::http {

namespace beast = boost::beast;

namespace {

constexpr uint32_t kMaxHeadBytes = 32 << 10;

std::string_view View(beast::string_view text) { return {text.data(), text.size()}; }

absl::Status TooMuchHead() {
  return InvalidArgument("the request's headers are over {} KiB", kMaxHeadBytes >> 10);
}

}  // namespace

class HttpWire::Parser : public beast::http::request_parser<beast::http::string_body> {
 public:
  Parser() {
    header_limit(kMaxHeadBytes);
    body_limit(UINT64_MAX);  // The allowance gives a clearer error.
  }

  bool is_old() const { return get().version() < 11; }
};

HttpWire::HttpWire(Transport& transport)
    : transport_(transport), parser_(std::make_unique<Parser>()) {}

// NOLINTNEXTLINE(bugprone-exception-escape): to leave with steps under way would be worse.
HttpWire::~HttpWire() {
  transport_.Break();
  transport_.RunUntil([&] { return !is_reading_; });
}

void HttpWire::WatchClient() {
  if (is_reading_ || unparsed_.size() > room_.size()) return;
  is_reading_ = true;
  transport_.BeginRead(room_, [this](size_t bytes) {
    unparsed_.append(room_.data(), bytes);
    is_reading_ = false;
  });
}

bool HttpWire::AwaitRequest(const std::function<bool()>& gives_up) {
  if (!keeps_alive_ || transport_.is_broken()) return false;
  const Clock::time_point deadline = Clock::now() + transport_.patience();
  // Some clients end a body with a blank line.
  while (unparsed_.erase(0, unparsed_.find_first_not_of("\r\n")).empty()) {
    WatchClient();
    transport_.RunUntil([&] { return !is_reading_ || gives_up(); }, deadline);
    if (unparsed_.empty() || Clock::now() > deadline) {
      transport_.Break();  // An idle client would not answer a gentle close.
      return false;
    }
  }
  return true;
}

absl::Status HttpWire::ReadMore(Clock::time_point deadline) {
  if (unparsed_.size() > kMaxHeadBytes) return TooMuchHead();
  WatchClient();
  if (!transport_.RunUntil([&] { return !is_reading_; }, deadline)) {
    return absl::DeadlineExceededError("the rest of the request did not come");
  }
  return transport_.is_broken() ? absl::CancelledError("the client has gone") : absl::OkStatus();
}

absl::Status HttpWire::Parse() {
  beast::error_code error;
  unparsed_.erase(0, parser_->put(boost::asio::buffer(unparsed_), error));
  if (!error || error == beast::http::error::need_more) return absl::OkStatus();
  if (error == beast::http::error::header_limit) return TooMuchHead();
  return InvalidArgument("the request is not HTTP/1.1: {}", error.message());
}

absl::StatusOr<RequestHead> HttpWire::ReadHead() {
  parser_ = std::make_unique<Parser>();
  common_headers_.clear();
  const Clock::time_point deadline = Clock::now() + transport_.patience();
  SKULK_RETURN_IF_ERROR(Parse());
  while (!parser_->is_header_done()) {
    SKULK_RETURN_IF_ERROR(ReadMore(deadline));
    SKULK_RETURN_IF_ERROR(Parse());
  }
  const auto& request = parser_->get();
  const std::string_view target = View(request.target());
  RequestHead head = {.method = std::string(View(request.method_string())),
                      .path = std::string(target.substr(0, target.find('?'))),
                      .is_upgrade = beast::websocket::is_upgrade(request)};
  for (const auto& field : request) {
    std::string& value = head.headers[Lower(View(field.name_string()))];
    value.append(value.empty() ? "" : ", ").append(View(field.value()));
  }
  // A proxy could disagree with Beast on where such a body ends.
  const std::string coding = Lower(head["transfer-encoding"]);
  if (!coding.empty() && coding != "chunked") {
    keeps_alive_ = false;
    return InvalidArgument("Transfer-Encoding: {} is not chunked", Quoted(coding));
  }
  // The read that watched the request before it would take its first frame.
  if (head.is_upgrade && is_reading_) {
    return InvalidArgument("Upgrade: send it only once earlier requests have been answered");
  }
  keeps_alive_ = request.keep_alive() && !parser_->is_old();
  return head;
}

absl::StatusOr<std::string> HttpWire::ReadBody(Allowance& allowance) {
  SKULK_RETURN_IF_ERROR(Allowance::CheckSize(parser_->content_length().value_or(0)));
  auto& request = parser_->get();
  if (Lower(View(request[beast::http::field::expect])) == "100-continue") {
    transport_.WriteAll("HTTP/1.1 100 Continue\r\n\r\n");
  }
  parser_->eager(true);
  while (!parser_->is_done()) {
    if (!unparsed_.empty()) SKULK_RETURN_IF_ERROR(Parse());
    SKULK_RETURN_IF_ERROR(allowance.GrowTo(request.body().size()));
    if (!parser_->is_done()) SKULK_RETURN_IF_ERROR(ReadMore(Clock::now() + transport_.patience()));
  }
  return std::move(request.body());
}

std::string HttpWire::HeadOf(const Reply& reply, const Headers& framing) {
  // What is left of a body would be taken for the next request.
  if (!parser_->is_done()) keeps_alive_ = false;
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nX-Content-Type-Options: nosniff\r\n", reply.status,
                  View(beast::http::obsolete_reason(beast::http::int_to_status(reply.status))));
  if (!keeps_alive_) head += "Connection: close\r\n";
  for (const Headers* headers : {&reply.headers, &std::as_const(common_headers_), &framing}) {
    for (const auto& [name, value] : *headers) head += fmt::format("{}: {}\r\n", name, value);
  }
  return head + "\r\n";
}

void HttpWire::Send(const Reply& reply) {
  std::string bytes = HeadOf(reply, {{"Content-Length", std::to_string(reply.body.size())}});
  if (parser_->get().method() != beast::http::verb::head) bytes += reply.body;
  transport_.WriteAll(bytes);
}

void HttpWire::BeginPieces(const Reply& reply) {
  const Headers chunked = {{"Transfer-Encoding", "chunked"}};
  transport_.WriteAll(HeadOf(reply, parser_->is_old() ? Headers() : chunked));
  if (!reply.body.empty()) SendPiece(reply.body);
}

void HttpWire::SendPiece(std::string_view piece) {
  transport_.WriteAll(parser_->is_old() ? std::string(piece)
                                        : fmt::format("{:x}\r\n{}\r\n", piece.size(), piece));
}

}  // namespace skulk::http
