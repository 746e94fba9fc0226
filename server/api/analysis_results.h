// The calls that read a finished analysis.
#pragma once

#include <grpcpp/support/sync_stream.h>

#include "server/api/backend.h"
#include "skulk/v1/analysis.pb.h"

namespace skulk {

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
