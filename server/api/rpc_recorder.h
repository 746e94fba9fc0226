#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <memory>

#include "server/telemetry/metrics.h"

namespace skulk {

// Counts, times and logs every RPC.
std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeRpcRecorder(
    Metrics& metrics);

}  // namespace skulk
