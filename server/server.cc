#include "server/server.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <oneapi/tbb/global_control.h>

#include "core/base/status.h"
#include "server/access/secrets.h"
#include "server/api/rpc_recorder.h"
#include "server/api/services.h"
#include "server/jobs/analysis_job.h"
#include "server/jobs/cores.h"
#include "server/jobs/periodic.h"
#include "server/jobs/training_job.h"
#include "server/upkeep.h"

namespace skulk {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

// It is SERVING for as long as the process answers, even as that stops.
constexpr const char* kLiveness = "liveness";

WorkerPool::Options PoolOptions(const ServerOptions& options) {
  WorkerPool::Options pool = {
      .workers = options.workers,
      .memory_bytes = options.budgets.job_memory,
      .yields_to_queries = !options.listen.empty() && options.role != ReplicaRole::kJobs,
      .lease = absl::Seconds(options.jobs.lease_seconds),
      .max_crashes = options.jobs.max_crashes};
  if (options.role != ReplicaRole::kQueries) pool.kinds = {kAnalysisKind, kTrainingKind};
  return pool;
}

void Tune(grpc::ServerBuilder& builder, const LoadOptions& load) {
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // Past the gate's limits and those who wait at it, gRPC itself refuses.
  constexpr int kThreadsForEachPlace = 10;
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(2 * load.max_streams +
                      kThreadsForEachPlace * (load.max_ticks + load.max_calls + load.max_watches));
  quota.Resize(size_t{2048} << 20);
  builder.SetResourceQuota(quota);
  // The streams of a client that has vanished would keep their places.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (load.stream_seconds > 0) {
    // Sooner than its streams are shed, so that they resume on a new connection.
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               std::max(1, static_cast<int>(load.stream_seconds * 700)));
  }
}

absl::StatusOr<std::unique_ptr<grpc::Server>> Launch(grpc::ServerBuilder& builder,
                                                     const std::string& address) {
  // Or a second server on the same port would quietly take half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    return FailedPrecondition("cannot listen on {}; is it a HOST:PORT of this machine, and free?",
                              Quoted(address));
  }
  server->GetHealthCheckService()->SetServingStatus(kLiveness, true);
  return server;
}

class GrpcServer final : public Server {
 public:
  GrpcServer(const ServerOptions& options, std::unique_ptr<Store> store,
             std::unique_ptr<Secrets> secrets)
      : options_(options),
        thread_limit_(tbb::global_control::max_allowed_parallelism,
                      options.threads > 0 ? options.threads : UsableCores()),
        store_(std::move(store)),
        secrets_(std::move(secrets)),
        metrics_(std::make_shared<Metrics>(*store_)),
        cache_(options.cache_bytes, *metrics_),
        levels_(*store_, cache_, options.budgets),
        models_(*store_, cache_),
        pool_(*store_, *metrics_, PoolOptions(options),
              [this](const JobRecord& job, const Context& context) { return Load(job, context); }),
        workshop_(cache_, levels_, *store_, pool_, *metrics_),
        gate_(options.load, secrets_->tokens(), *metrics_, [this] { return workshop_.waiting(); }),
        backend_{*store_,   cache_,    levels_, models_,         pool_,
                 workshop_, *metrics_, gate_,   options.budgets, options.load},
        pins_(backend_) {
    metrics_->DeclareJobKind(kAnalysisKind);
    metrics_->DeclareJobKind(kTrainingKind);
    services_["skulk.v1.LevelService"] = MakeLevelService(backend_);
    services_["skulk.v1.ImportService"] = MakeImportService(backend_);
    services_["skulk.v1.VisibilityService"] = MakeVisibilityService(backend_);
    services_["skulk.v1.AnalysisService"] = MakeAnalysisService(backend_);
    services_["skulk.v1.SeekingService"] = MakeSeekingService(backend_);
    services_["skulk.v1.ReportService"] = MakeReportService(backend_);
    services_["skulk.v1.ReplayService"] = MakeReplayService(backend_);
    services_["skulk.v1.PerceptionService"] = MakePerceptionService(backend_);
    services_["skulk.v1.MatchService"] = MakeMatchService(backend_, streams_);
    services_["skulk.v1.AdminService"] = MakeAdminService(backend_);
  }

  ~GrpcServer() override {
    Drain();
    if (grpc_) grpc_->Shutdown(std::chrono::system_clock::now() + 10s);
    if (probes_) probes_->Shutdown(std::chrono::system_clock::now());
  }

  void Drain() override {
    if (is_ready_) {
      ReportReady(false);
      // A balancer takes a while to learn of that.
      std::this_thread::sleep_for(Seconds(options_.load.drain_seconds));
    }
    streams_.Drain();
    pool_.Stop();
    workshop_.Stop();
    chores_.clear();
  }

  absl::Status Start(const Context& context) override {
    const bool is_daemon = !options_.listen.empty();
    if (is_daemon && options_.role != ReplicaRole::kJobs) {
      // One pin that fails must not keep every replica down.
      const absl::Status warmed = pins_.WarmAll(context);
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      if (!warmed.ok()) {
        Log(Severity::kError, "chore_failed", {{"chore", "pins"}, {"error", MessageOf(warmed)}});
      }
    }
    SKULK_RETURN_IF_ERROR(Listen());
    ReportReady(true);
    if (is_daemon) SKULK_RETURN_IF_ERROR(BeginChores());
    return pool_.Start();
  }

  bool is_ready() const override { return is_ready_; }
  int port() const override { return port_; }
  int health_port() const override { return health_port_; }
  std::shared_ptr<grpc::Channel> InProcessChannel() override { return grpc_->InProcessChannel({}); }
  std::shared_ptr<Metrics> metrics() override { return metrics_; }
  Secrets& secrets() override { return *secrets_; }

 private:
  absl::Status Listen() {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    if (!options_.listen.empty()) {
      builder.AddListeningPort(options_.listen, secrets_->credentials(), &port_);
    }
    Tune(builder, options_.load);
    for (const auto& entry : services_) builder.RegisterService(entry.second.get());
    std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> recorders;
    recorders.push_back(MakeRpcRecorder(*metrics_, gate_.stalls()));
    builder.experimental().SetInterceptorCreators(std::move(recorders));
    SKULK_ASSIGN_OR_RETURN(grpc_, Launch(builder, options_.listen));
    if (options_.health.empty()) return absl::OkStatus();
    grpc::ServerBuilder probed;
    probed.AddListeningPort(options_.health, grpc::InsecureServerCredentials(), &health_port_);
    SKULK_ASSIGN_OR_RETURN(probes_, Launch(probed, options_.health));
    return absl::OkStatus();
  }

  void ReportReady(bool is_ready) {
    is_ready_ = is_ready;
    for (const grpc::Server* server : {grpc_.get(), probes_.get()}) {
      if (server == nullptr) continue;
      grpc::HealthCheckServiceInterface& health = *server->GetHealthCheckService();
      health.SetServingStatus("", is_ready);
      for (const auto& entry : services_) health.SetServingStatus(entry.first, is_ready);
    }
  }

  absl::Status BeginChores() {
    SKULK_RETURN_IF_ERROR(secrets_->Reload(*metrics_));
    chores_.push_back(Every(1s, "reload", [this](auto&) { return secrets_->Reload(*metrics_); }));
    const Seconds stall(options_.load.stall_seconds);
    chores_.push_back(Every(stall / 8, "stalls", [this, stall](auto&) {
      gate_.stalls().EndThoseOlderThan(stall, *metrics_);
      return absl::OkStatus();
    }));
    if (options_.role != ReplicaRole::kJobs) {
      chores_.push_back(
          Every(5s, "pins", [this](auto& context) { return pins_.WarmAll(context); }));
    }
    const absl::Duration age = absl::Hours(24 * options_.jobs.keep_days);
    if (age > absl::ZeroDuration()) {
      const Seconds interval(std::clamp(absl::ToDoubleSeconds(age) / 4, 0.1, 60.0));
      chores_.push_back(Every(interval, "retention", [this, age](auto& context) {
        return DeleteOldJobs(backend_, age, context);
      }));
    }
    if (store_->IsShared() || age > absl::ZeroDuration()) {
      chores_.push_back(Every(2s, "deletions", [this](auto&) { return ForgetDeleted(backend_); }));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<WorkerPool::Computation> Load(const JobRecord& job, const Context& context) {
    if (job.kind == kTrainingKind) {
      SKULK_ASSIGN_OR_RETURN(std::string packed, store_->GetJobSpec(job.id));
      return [this, &job, &context, packed = std::move(packed)] {
        return RunTrainingJob(job, packed, *metrics_, context);
      };
    }
    SKULK_ASSIGN_OR_RETURN(v1::AnalysisSpec spec, StoredSpec(*store_, job.id));
    SKULK_ASSIGN_OR_RETURN(PreparedAnalysis prepared,
                           Prepare(levels_, job.level_id, spec, Budgets::Unlimited(), context));
    return [this, &job, &context, spec = std::move(spec), prepared = std::move(prepared)] {
      return RunAnalysisJob(job, spec, prepared, workshop_.TablesOf(prepared.level, context),
                            context);
    };
  }

  const ServerOptions options_;
  tbb::global_control thread_limit_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<Secrets> secrets_;
  std::shared_ptr<Metrics> metrics_;
  Cache cache_;
  LevelLibrary levels_;
  ModelLibrary models_;
  WorkerPool pool_;
  Workshop workshop_;
  Gate gate_;
  Backend backend_;
  PinWarmer pins_;
  TickStreams streams_;
  std::map<std::string, std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> grpc_;
  std::unique_ptr<grpc::Server> probes_;
  std::vector<std::jthread> chores_;
  std::atomic<bool> is_ready_ = false;
  int port_ = 0;
  int health_port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Create(const ServerOptions& options,
                                                       std::unique_ptr<Store> store) {
  SKULK_ASSIGN_OR_RETURN(std::unique_ptr<Secrets> secrets, Secrets::Read(options.access));
  return std::make_unique<GrpcServer>(options, std::move(store), std::move(secrets));
}

}  // namespace skulk
