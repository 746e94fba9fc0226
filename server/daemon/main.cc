// skulkd, the server.
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <prometheus/exposer.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <span>

#include "core/base/status.h"
#include "server/daemon/settings.h"
#include "server/daemon/tools.h"
#include "server/flags.h"
#include "server/store/postgres.h"
#include "server/store/postgres_connection.h"
#include "server/store/sqlite.h"
#include "server/telemetry/metrics.h"

namespace skulk {
namespace {

absl::StatusOr<std::unique_ptr<prometheus::Exposer>> ListenForScrapes(const std::string& address) {
  if (address == "off") return nullptr;
  auto exposer = CatchExceptions([&]() -> absl::StatusOr<std::unique_ptr<prometheus::Exposer>> {
    return std::make_unique<prometheus::Exposer>(address);
  });
  if (exposer.ok()) return exposer;
  return FailedPrecondition(
      "cannot serve metrics on {}; give --metrics a free HOST:PORT of this machine, or off",
      Quoted(address));
}

// The usual limit is 1,024, and each client has a socket.
void AllowManyFiles() {
  rlimit files = {};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

bool IsStopAsked() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
}

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

absl::Status ServeUntilStopped(Server& server, const Settings& settings, int metrics_port) {
  SKULK_RETURN_IF_ERROR(server.Start({.is_cancelled = IsStopAsked}));
  std::unique_ptr<Gateway> gateway;
  if (!settings.gateway.address.empty()) {
    SKULK_ASSIGN_OR_RETURN(gateway, Gateway::Start(settings.gateway, server));
  }
  const std::string& store = settings.store;
  Log(Severity::kInfo, "listening",
      {{"address", settings.server.listen},
       {"port", server.port()},
       {"metrics_port", metrics_port},
       {"http_port", gateway ? gateway->port() : 0},
       {"health_port", server.health_port()},
       {"store", IsUrl(store) ? DescribeUrl(store).value_or("") : store},
       {"version", VersionText()}});

  const sigset_t signals = StopSignals();
  int received = 0;
  sigwait(&signals, &received);
  Log(Severity::kInfo, "stopping", {{"signal", received}});
  server.Drain();
  return absl::OkStatus();
}

absl::Status Run(Settings settings) {
  // Threads inherit the mask, so only sigwait sees these.
  const sigset_t stop_signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  // These would kill it for a closed socket, for a habit of reloading, or for a full quota.
  for (const int ignored : {SIGPIPE, SIGHUP, SIGXFSZ}) std::signal(ignored, SIG_IGN);
  AllowManyFiles();

  SKULK_RETURN_IF_ERROR(Settle(settings));
  if (settings.only_checks) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(auto exposer, ListenForScrapes(settings.metrics));
  SKULK_ASSIGN_OR_RETURN(std::unique_ptr<Store> store,
                         IsUrl(settings.store)
                             ? OpenPostgresStore(settings.store, settings.store_connections)
                             : OpenSqliteStore(settings.store));
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  SKULK_ASSIGN_OR_RETURN(auto server, Server::Create(settings.server, std::move(store)));
  // From before the start, for pinned levels can take minutes to warm.
  if (exposer) exposer->RegisterCollectable(server->metrics());
  const int metrics_port = exposer ? exposer->GetListeningPorts().front() : 0;
  const absl::Status status =
      CatchExceptions([&] { return ServeUntilStopped(*server, settings, metrics_port); });
  if (exposer) exposer->RemoveCollectable(server->metrics());
  server.reset();
  if (!IsStopAsked()) SKULK_RETURN_IF_ERROR(status);
  Log(Severity::kInfo, "stopped");
  // The exposer holds nothing, and would take two seconds to destruct.
  std::quick_exit(0);
}

int Refuse(const absl::Status& status, int exit_code) {
  fmt::print(stderr, "skulkd: {}\n", MessageOf(status));
  return exit_code;
}

int Main(std::span<char*> typed) {
  CLI::App app("Skulk's server: levels, visibility, moves and hiding analyses over gRPC and HTTP.",
               "skulkd");
  app.footer("Each flag can also be a variable: SKULKD_CACHE_MIB for --cache-mib.");
  Settings settings;
  std::function<absl::Status()> tool;
  AddTools(app, tool);
  AddSettingFlags(app, settings);
  absl::StatusOr<std::vector<std::string>> arguments = FlagsFromEnvironment(app);
  if (!arguments.ok()) return Refuse(arguments.status(), 2);
  arguments->insert(arguments->end(), typed.begin(), typed.end());
  std::ranges::reverse(*arguments);
  try {
    app.parse(*arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (tool) {
    const absl::Status status = CatchExceptions([&] { return tool(); });
    return status.ok() ? 0 : Refuse(status, 1);
  }
  StartLogging(settings.log_level);
  const absl::Status status = CatchExceptions([&] { return Run(settings); });
  if (status.ok()) return 0;
  Log(Severity::kError, "start_failed", {{"error", MessageOf(status)}});
  return 1;
}

}  // namespace
}  // namespace skulk

int main(int argc, char** argv) {
  try {
    return skulk::Main({argv + 1, argv + argc});
  } catch (const std::exception& exception) {
    std::cerr << "skulkd: " << exception.what() << '\n';
    return 1;
  }
}
