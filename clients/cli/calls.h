// Each shape of gRPC call, with the token sent and the errors put in the user's words.
#pragma once

#include <grpcpp/channel.h>

#include "clients/cli/client.h"
#include "core/base/status.h"
#include "server/api/chunks.h"
#include "server/store/store.h"
#include "skulk/v1/level.grpc.pb.h"
#include "skulk/v1/replay.grpc.pb.h"

namespace skulk::cli {

class Calls {
 public:
  Calls(std::shared_ptr<grpc::Channel> channel, std::string address, std::string token)
      : channel_(std::move(channel)), address_(std::move(address)), token_(std::move(token)) {}

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request) {
    BearingContext context(token_);
    Response response;
    SKULK_RETURN_IF_ERROR(Converted((Stub(channel_).*method)(&context, request, &response)));
    return response;
  }

  template <typename Stub, typename Request, typename Response>
  using Streaming = std::unique_ptr<grpc::ClientReader<Response>> (Stub::*)(grpc::ClientContext*,
                                                                            const Request&);

  template <typename Stub, typename Request, typename Response, typename Visit>
  absl::Status Stream(Streaming<Stub, Request, Response> method, const Request& request,
                      Visit visit) {
    BearingContext context(token_);
    Stub stub(channel_);
    const auto reader = (stub.*method)(&context, request);
    absl::Status status;
    for (Response response; reader->Read(&response);) {
      if (status.ok()) status = visit(response);
      if (!status.ok()) context.TryCancel();
    }
    status.Update(Converted(reader->Finish()));
    return status;
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Merged(Streaming<Stub, Request, Response> method,
                                  const Request& request) {
    Response whole;
    SKULK_RETURN_IF_ERROR(Stream(method, request, [&](const Response& piece) {
      whole.MergeFrom(piece);
      return absl::OkStatus();
    }));
    return whole;
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<std::string> Download(Streaming<Stub, Request, Response> method,
                                       const Request& request) {
    std::string bytes;
    SKULK_RETURN_IF_ERROR(Stream(method, request, [&](const Response& response) {
      bytes += response.chunk().data();
      return absl::OkStatus();
    }));
    return bytes;
  }

  absl::StatusOr<v1::SubmitLevelResponse> Upload(const std::string& bytes) {
    BearingContext context(token_);
    v1::LevelService::Stub stub(channel_);
    v1::UploadLevelResponse response;
    const auto writer = stub.UploadLevel(&context, &response);
    if (WriteChunks<v1::UploadLevelRequest>(bytes, *writer)) writer->WritesDone();
    SKULK_RETURN_IF_ERROR(Converted(writer->Finish()));
    return std::move(*response.mutable_submitted());
  }

  absl::Status Replay(Visitor<Visitor<v1::ReplayRequest>> upload,
                      Visitor<v1::ReplayResponse> visit) {
    BearingContext context(token_);
    v1::ReplayService::Stub stub(channel_);
    const auto stream = stub.Replay(&context);
    bool is_open = true;
    absl::Status status = upload([&](const v1::ReplayRequest& request) {
      is_open = stream->Write(request);
      return is_open ? absl::OkStatus() : absl::CancelledError();
    });
    // A server that stops listening says why at the end.
    if (!is_open) status = absl::OkStatus();
    status.ok() ? static_cast<void>(stream->WritesDone()) : context.TryCancel();
    for (v1::ReplayResponse response; stream->Read(&response);) status.Update(visit(response));
    status.Update(Converted(stream->Finish()));
    return status;
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> AllPages(grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                 const Request&, Response*),
                                    Request request) {
    Response all;
    do {
      SKULK_ASSIGN_OR_RETURN(const Response page, Unary(method, request));
      all.MergeFrom(page);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    all.clear_next_page_token();
    return all;
  }

 private:
  class BearingContext : public grpc::ClientContext {
   public:
    explicit BearingContext(const std::string& token) {
      if (!token.empty()) AddMetadata("authorization", "Bearer " + token);
    }
  };

  absl::Status Converted(const grpc::Status& status) const {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    if (code == absl::StatusCode::kUnauthenticated && token_.empty()) {
      return {code, "the server needs a token; set SKULK_TOKEN, or give --token-file"};
    }
    if (absl::Status error(code, status.error_message());
        !absl::IsUnavailable(error) || address_.empty() || IsStoreFault(error)) {
      return error;
    }
    return Error(code, "the server at {} is not available; is skulkd running there, {}? ({})",
                 address_,
                 address_.starts_with("https:") ? "and does each trust the other's certificate"
                                                : "without TLS",
                 status.error_message());
  }

  std::shared_ptr<grpc::Channel> channel_;
  std::string address_;
  std::string token_;
};

}  // namespace skulk::cli
