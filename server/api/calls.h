// What every handler does alike.
#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <google/protobuf/map.h>
#include <google/protobuf/timestamp.pb.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include "core/base/context.h"
#include "core/base/status.h"
#include "server/api/chunks.h"
#include "server/store/store.h"

namespace skulk {

// Cancelled once the client has gone, or its deadline has passed.
Context ContextOf(grpc::ServerContext* call);

inline absl::Status Delivered(bool written) {
  return written ? absl::OkStatus() : absl::CancelledError("the client has gone");
}

template <typename Response>
absl::Status SendChunks(const absl::StatusOr<std::string>& bytes,
                        grpc::ServerWriter<Response>* writer) {
  SKULK_RETURN_IF_ERROR(bytes.status());
  return Delivered(WriteChunks<Response>(*bytes, *writer));
}

// Sends each hundredth of the progress as a `Response`. Those are few enough that a reader who does
// not keep up can hold no place in the pool.
template <typename Response, typename Writer>
Context SendingProgress(const Context& context, Writer& writer) {
  return {context.is_cancelled, [&writer, sent = Response()](double share) mutable {
            if (share < sent.progress() + 0.01) return;
            sent.set_progress(share);
            writer.Write(sent);
          }};
}

absl::StatusOr<Labels> CheckedLabels(const google::protobuf::Map<std::string, std::string>& labels);

void ToProto(absl::Time time, google::protobuf::Timestamp* out);

// Asks for one record more than the page holds, to learn whether there is another page.
absl::StatusOr<Page> PageOf(int page_size, const std::string& page_token);
std::string PageTokenBefore(int64_t sequence);

// Drops that extra record, and returns the next page's token.
template <typename Record>
std::string EndPage(const Page& page, std::vector<Record>& records) {
  if (std::ssize(records) < page.size) return "";
  records.pop_back();
  return PageTokenBefore(records.back().sequence);
}

}  // namespace skulk
