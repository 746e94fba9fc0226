// The calls that read a finished analysis.
#pragma once

#include <grpcpp/support/sync_stream.h>

#include "server/api/backend.h"
#include "server/convert/enums.h"
#include "server/report/sheet.h"
#include "skulk/v1/analysis.pb.h"

namespace skulk {

// Runs `make` on the pool, and gives the StatusOr that it gives.
template <typename Make>
auto MakeNow(const Backend& backend, const std::string& kind, int64_t memory_bytes,
             const Context& context, Make make) -> decltype(make(context)) {
  decltype(make(context)) made;
  SKULK_RETURN_IF_ERROR(backend.pool.RunNow(kind, memory_bytes, context, [&](const Context& inner) {
    made = make(inner);
    return made.status();
  }));
  return made;
}

// Of any request for a picture.
template <typename Request>
absl::StatusOr<ImageStyle> StyleOf(const Request& request) {
  if (!v1::ImageFormat_IsValid(request.format())) return UnknownValue("format", request.format());
  ImageStyle style;
  if (request.format() == v1::IMAGE_FORMAT_SVG) style.format = ImageFormat::kSvg;
  if (!request.has_width()) return style;
  if (request.width() < kLeastImageWidth || request.width() > kMaxImageWidth) {
    return InvalidArgument("width: got {}; give {} to {} pixels", request.width(), kLeastImageWidth,
                           kMaxImageWidth);
  }
  style.width = static_cast<int>(request.width());
  return style;
}

absl::Status SendResult(const Backend& backend, const v1::ReadResultRequest& request,
                        grpc::ServerWriter<v1::ReadResultResponse>& writer);

absl::Status SendSurvival(const Backend& backend, const v1::ReadSurvivalRequest& request,
                          grpc::ServerWriter<v1::ReadSurvivalResponse>& writer);

absl::Status SendFindings(const Backend& backend, const v1::ReadFindingsRequest& request,
                          grpc::ServerWriter<v1::ReadFindingsResponse>& writer);

absl::Status SendMap(const Backend& backend, const v1::ReadMapRequest& request,
                     grpc::ServerWriter<v1::ReadMapResponse>& writer);

absl::Status SendPath(const Backend& backend, const v1::ReadPathRequest& request,
                      const Context& context, grpc::ServerWriter<v1::ReadPathResponse>& writer);

absl::Status SendCrowd(const Backend& backend, const v1::ReadCrowdRequest& request,
                       grpc::ServerWriter<v1::ReadCrowdResponse>& writer);

absl::Status SendHeatMap(const Backend& backend, const v1::RenderHeatMapRequest& request,
                         const Context& context,
                         grpc::ServerWriter<v1::RenderHeatMapResponse>& writer);

}  // namespace skulk
