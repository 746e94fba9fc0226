#include "server/api/rpc_recorder.h"

#include <absl/strings/str_replace.h>
#include <grpcpp/support/status.h>

#include "core/base/status.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

namespace hooks = grpc::experimental;

Severity SeverityOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kOk:
    case absl::StatusCode::kCancelled:
      return Severity::kDebug;
    case absl::StatusCode::kInternal:
    case absl::StatusCode::kUnknown:
    case absl::StatusCode::kDataLoss:
      return Severity::kError;
    default:
      return Severity::kInfo;
  }
}

std::string LabelOfPath(const char* path) {
  const std::string name =
      path == nullptr || *path != '/' ? "" : absl::StrReplaceAll(path + 1, {{"/", "."}});
  const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(name);
  if (method == nullptr && name.starts_with("grpc.health.")) return "grpc.health.v1.Health";
  return LabelOf(method);
}

class Recorder final : public hooks::Interceptor {
 public:
  Recorder(Metrics& metrics, StallWatch& stalls, hooks::ServerRpcInfo& call)
      : metrics_(metrics), stalls_(stalls), call_(call), method_(LabelOfPath(call.method())) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    using enum hooks::InterceptionHookPoints;
    if (batch->QueryInterceptionHookPoint(POST_SEND_MESSAGE)) sending_.reset();
    if (batch->QueryInterceptionHookPoint(PRE_SEND_MESSAGE))
      sending_ = stalls_.Begin(*call_.server_context());
    if (batch->QueryInterceptionHookPoint(PRE_SEND_STATUS)) {
      const grpc::Status status = batch->GetSendStatus();
      RecordRpc(metrics_, method_,
                {static_cast<absl::StatusCode>(status.error_code()), status.error_message()},
                start_);
    }
    batch->Proceed();
  }

 private:
  Metrics& metrics_;
  StallWatch& stalls_;
  hooks::ServerRpcInfo& call_;
  StallWatch::Wait sending_;
  std::string method_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class Factory final : public hooks::ServerInterceptorFactoryInterface {
 public:
  Factory(Metrics& metrics, StallWatch& stalls) : metrics_(metrics), stalls_(stalls) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* info) override {
    return new Recorder(metrics_, stalls_, *info);
  }

 private:
  Metrics& metrics_;
  StallWatch& stalls_;
};

}  // namespace

std::string LabelOf(const google::protobuf::MethodDescriptor* method) {
  return method == nullptr ? "unknown" : method->service()->full_name() + "/" + method->name();
}

void RecordRpc(Metrics& metrics, const std::string& label, const absl::Status& status,
               std::chrono::steady_clock::time_point began) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  metrics.RecordRpc(label, status.code(), seconds);
  if (IsStoreFault(status)) metrics.Count(Incident::kStoreError);
  LogSparingly(SeverityOf(status.code()), "rpc_ended",
               {{"method", label},
                {"code", absl::StatusCodeToString(status.code())},
                {"seconds", seconds},
                {"error", MessageOf(status)}});
}

std::unique_ptr<hooks::ServerInterceptorFactoryInterface> MakeRpcRecorder(Metrics& metrics,
                                                                          StallWatch& stalls) {
  return std::make_unique<Factory>(metrics, stalls);
}

}  // namespace skulk
