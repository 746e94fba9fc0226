// skulkd, the server.
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <prometheus/exposer.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>

#include "core/base/status.h"
#include "server/flags.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

struct Settings {
  ServerOptions server = {.listen = "127.0.0.1:7455"};
  std::string metrics = "127.0.0.1:9455";
  Severity log_level = Severity::kInfo;
};

void AddFlags(CLI::App& app, Settings& settings) {
  app.set_version_flag("--version", VersionText());
  app.add_option("--listen", settings.server.listen, "Where to serve gRPC; port 0 picks a free one")
      ->type_name("HOST:PORT")
      ->check([](const std::string& value) { return value.empty() ? "give a HOST:PORT" : ""; })
      ->capture_default_str();
  app.add_option("--metrics", settings.metrics, "Where to serve /metrics, or off")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--store", settings.server.store,
                 "The SQLite database, or :memory: [$XDG_STATE_HOME/skulk/skulk.db]")
      ->type_name("FILE");
  const std::map<std::string, Severity> severities = {{"debug", Severity::kDebug},
                                                      {"info", Severity::kInfo},
                                                      {"warning", Severity::kWarning},
                                                      {"error", Severity::kError}};
  app.add_option("--log-level", settings.log_level, "debug, info, warning or error [info]")
      ->type_name("LEVEL")
      ->transform(CLI::CheckedTransformer(severities, CLI::ignore_case).description(""));
  AddResourceFlags(app, settings.server, "Resources");
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

absl::StatusOr<std::string> DefaultStore() {
  const std::string state = Environment("XDG_STATE_HOME");
  const std::string home = Environment("HOME");
  if (state.empty() && home.empty()) return FailedPrecondition("there is no HOME; give --store");
  const auto folder =
      std::filesystem::path(state.empty() ? home + "/.local/state" : state) / "skulk";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return FailedPrecondition("{}: {}; give --store", folder.string(), error.message());
  return (folder / "skulk.db").string();
}

absl::StatusOr<std::unique_ptr<prometheus::Exposer>> ListenForScrapes(const std::string& address) {
  if (address == "off") return nullptr;
  // A bare port would listen on every interface.
  if (address.find(':') != std::string::npos && !address.starts_with(':')) {
    auto exposer = CatchExceptions([&]() -> absl::StatusOr<std::unique_ptr<prometheus::Exposer>> {
      return std::make_unique<prometheus::Exposer>(address);
    });
    if (exposer.ok()) return exposer;
  }
  return FailedPrecondition(
      "cannot serve metrics on {}; give --metrics a free HOST:PORT of this machine, or off",
      Quoted(address));
}

absl::Status Run(Settings settings) {
  // Threads inherit the mask, so only sigwait sees these.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  if (settings.server.store.empty()) {
    SKULK_ASSIGN_OR_RETURN(settings.server.store, DefaultStore());
  }
  SKULK_ASSIGN_OR_RETURN(auto exposer, ListenForScrapes(settings.metrics));
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  SKULK_ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(settings.server));
  if (exposer) exposer->RegisterCollectable(server->metrics());
  Log(Severity::kInfo, "listening",
      {{"address", settings.server.listen},
       {"port", server->port()},
       {"metrics_port", exposer ? exposer->GetListeningPorts().front() : 0},
       {"store", settings.server.store},
       {"version", VersionText()}});

  int received = 0;
  sigwait(&stop_signals, &received);
  Log(Severity::kInfo, "stopping", {{"signal", received}});
  if (exposer) exposer->RemoveCollectable(server->metrics());
  server.reset();
  Log(Severity::kInfo, "stopped");
  // The exposer holds nothing, and would take two seconds to destruct.
  std::quick_exit(0);
}

}  // namespace
}  // namespace skulk

int main(int argc, char** argv) {
  const absl::Status status = skulk::CatchExceptions([&] {
    CLI::App app("Skulk's server: levels, visibility, moves and hiding analyses over gRPC.",
                 "skulkd");
    skulk::Settings settings;
    skulk::AddFlags(app, settings);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      std::exit(app.exit(error) == 0 ? 0 : 2);
    }
    skulk::StartLogging(settings.log_level);
    return skulk::Run(settings);
  });
  skulk::Log(skulk::Severity::kError, "start_failed", {{"error", skulk::MessageOf(status)}});
  return 1;
}
