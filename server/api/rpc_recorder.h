#pragma once

#include <google/protobuf/descriptor.h>
#include <grpcpp/support/server_interceptor.h>

#include <chrono>
#include <memory>

#include "server/access/stall_watch.h"
#include "server/telemetry/metrics.h"

namespace skulk {

// "unknown" for null: a client can call any name, and each would be a new series.
std::string LabelOf(const google::protobuf::MethodDescriptor* method);

// Counts, times and logs an RPC that has ended.
void RecordRpc(Metrics& metrics, const std::string& label, const absl::Status& status,
               std::chrono::steady_clock::time_point began);

// Does that for every RPC, and has its writes watched.
std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeRpcRecorder(
    Metrics& metrics, StallWatch& stalls);

}  // namespace skulk
