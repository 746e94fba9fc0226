// The gRPC services. Their handlers only check, convert and delegate.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/api/backend.h"
#include "server/api/tick_streams.h"

namespace skulk {

std::unique_ptr<grpc::Service> MakeLevelService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeImportService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeVisibilityService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeAnalysisService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeSeekingService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeReportService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeReplayService(const Backend& backend);
std::unique_ptr<grpc::Service> MakePerceptionService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeAdminService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeMatchService(const Backend& backend, TickStreams& streams);

}  // namespace skulk
