#include "server/daemon/settings.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "server/access/addresses.h"
#include "server/access/secrets.h"
#include "server/daemon/config_file.h"
#include "server/flags.h"
#include "server/http/origins.h"
#include "server/jobs/cores.h"
#include "server/store/postgres_connection.h"

namespace skulk {
namespace {

template <typename Number>
CLI::Option* AddNumber(CLI::App& app, const std::string& name, Number& value, double least,
                       double most, const std::string& help) {
  const auto check = [least, most](const std::string& text) {
    const double number = ParseNumber(text).value_or(least - 1);
    return least <= number && number <= most ? "" : fmt::format("give {} to {}", least, most);
  };
  return app.add_option(name, value, help)->check(check)->capture_default_str();
}

template <typename Enum>
CLI::Option* AddChoice(CLI::App& app, const std::string& name, Enum& value,
                       const std::map<std::string, Enum>& choices, const std::string& help) {
  const auto take = [&value, choices](const std::string& text) { value = choices.at(Lower(text)); };
  return app.add_option_function<std::string>(name, take, help)
      ->check(CLI::IsMember(choices, CLI::ignore_case).description(""))
      ->type_name("NAME");
}

CLI::Option* AddText(CLI::App& app, const std::string& name, const std::string& type,
                     std::string& value, const std::string& help) {
  return app.add_option(name, value, help)->type_name(type)->capture_default_str();
}

CLI::Option* AddNames(CLI::App& app, const std::string& name, const std::string& type,
                      std::vector<std::string>& names, const std::string& help) {
  const auto take = [&names](const std::string& text) {
    names = absl::StrSplit(Lower(text), absl::ByAnyChar(", "), absl::SkipEmpty());
  };
  return app.add_option_function<std::string>(name, take, help)->type_name(type + ",...");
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

absl::Status CheckAddress(std::string_view flag, const std::string& address) {
  const size_t colon = address.rfind(':');
  const double port = ParseNumber(address.substr(colon + 1)).value_or(-1);
  if (address.starts_with("unix:") ||
      (colon != std::string::npos && colon > 0 && port >= 0 && port < 65536)) {
    return absl::OkStatus();
  }
  return InvalidArgument("{}: {} is no HOST:PORT", flag, Quoted(address));
}

// To what a browser would send.
absl::Status SettleOrigin(std::string& origin) {
  if (origin == "*") return absl::OkStatus();
  if (origin.ends_with('/')) origin.pop_back();
  const size_t scheme = origin.find("://");
  if (scheme == std::string::npos || origin.find_first_of("/*", scheme + 3) != std::string::npos) {
    return InvalidArgument("--http-origins: {} is not like https://game.example:8443",
                           Quoted(origin));
  }
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.resize(origin.rfind(':'));
  }
  return absl::OkStatus();
}

absl::Status SettleGateway(GatewayOptions& gateway) {
  if (gateway.address == "off") gateway.address.clear();
  if (gateway.address.starts_with("unix:")) return InvalidArgument("--http: give a HOST:PORT");
  if (!gateway.address.empty()) SKULK_RETURN_IF_ERROR(CheckAddress("--http", gateway.address));
  for (std::string& host : gateway.hosts) {
    if (host != "*" && host.find_first_of("/*") != std::string::npos) {
      return InvalidArgument("--http-hosts: {} is not like skulk.example", Quoted(host));
    }
    host = http::HostOf(host);
  }
  for (std::string& origin : gateway.origins) SKULK_RETURN_IF_ERROR(SettleOrigin(origin));
  return absl::OkStatus();
}

absl::Status CheckExposure(std::string_view flag, const std::string& address,
                           const Settings& settings) {
  const AccessOptions& access = settings.server.access;
  if (address.empty() || IsLoopback(address)) return absl::OkStatus();
  if (access.tokens.empty() && access.tls_client_ca.empty() && !settings.allows_anyone) {
    return InvalidArgument(
        "{}: anyone who can reach {} could use and delete everything; give --tokens or "
        "--tls-client-ca, or else --allow-anyone",
        flag, address);
  }
  if (!access.tokens.empty() && access.tls_cert.empty()) {
    Log(Severity::kWarning, "tokens_unencrypted", {{"address", address}});
  }
  return absl::OkStatus();
}

absl::Status CheckAccess(const Settings& settings) {
  const AccessOptions& access = settings.server.access;
  if (access.tls_cert.empty() != access.tls_key.empty()) {
    return InvalidArgument("--tls-cert and --tls-key go together");
  }
  if (access.tls_cert.empty() && !access.tls_client_ca.empty()) {
    return InvalidArgument("--tls-client-ca: give --tls-cert and --tls-key too");
  }
  SKULK_RETURN_IF_ERROR(Secrets::Read(access).status());
  SKULK_RETURN_IF_ERROR(CheckExposure("--listen", settings.server.listen, settings));
  // A browser shows a client's certificate to whichever page asks, so only a token will do.
  if (std::ranges::count(settings.gateway.origins, "*") > 0 && access.tokens.empty() &&
      !settings.allows_anyone) {
    return InvalidArgument(
        "--http-origins: with *, any web page could use and delete everything; give --tokens, or "
        "else --allow-anyone");
  }
  return CheckExposure("--http", settings.gateway.address, settings);
}

}  // namespace

void AddSettingFlags(CLI::App& app, Settings& settings) {
  constexpr int kTicksForEachCore = 32;
  constexpr double kDay = 86'400;
  ServerOptions& server = settings.server;
  AccessOptions& access = server.access;
  LoadOptions& load = server.load;
  load.max_ticks = kTicksForEachCore * UsableCores();
  app.option_defaults()->take_last();
  app.set_version_flag("--version", VersionText());
  app.set_config("--config", "", "Flags as TOML, such as: workers = 4")->type_name("FILE");
  app.config_formatter(std::make_shared<ConfigFile>())
      ->allow_config_extras(CLI::config_extras_mode::error);
  app.add_flag("--check", settings.only_checks, "Check the settings and their files, and exit");
  AddText(app, "--listen", "HOST:PORT", server.listen, "For gRPC; port 0 picks a free one");
  AddText(app, "--metrics", "HOST:PORT", settings.metrics, "For /metrics, or off");
  AddText(app, "--health", "HOST:PORT", server.health, "For probes that cannot speak TLS [off]");
  AddChoice(app, "--role", server.role,
            {{"all", ReplicaRole::kAll},
             {"queries", ReplicaRole::kQueries},
             {"jobs", ReplicaRole::kJobs}},
            "all [this], queries (runs no jobs) or jobs (warms no pins)");
  AddChoice(app, "--log-level", settings.log_level,
            {{"debug", Severity::kDebug},
             {"info", Severity::kInfo},
             {"warning", Severity::kWarning},
             {"error", Severity::kError}},
            "debug, info [this], warning or error");
  GatewayOptions& gateway = settings.gateway;
  Group("Gateway",
        {AddText(app, "--http", "HOST:PORT", gateway.address,
                 "For JSON, WebSocket and the playground [off]"),
         AddNames(app, "--http-hosts", "NAME", gateway.hosts,
                  "That it answers to, beside localhost and addresses"),
         AddNames(app, "--http-origins", "URL", gateway.origins,
                  "Whose pages may call it, beside its own"),
         AddNumber(app, "--max-connections", gateway.max_connections, 1, 100'000, "To it at once"),
         app.add_option("--playground", gateway.playground, "Serve its files from here instead")
             ->check(CLI::ExistingDirectory.description(""))
             ->type_name("FOLDER")});
  Group("Store", {AddText(app, "--store", "FILE|URL", settings.store,
                          "SQLite, :memory: or postgresql://... [$XDG_STATE_HOME/skulk/skulk.db]"),
                  AddNumber(app, "--store-connections", settings.store_connections, 2, 1024,
                            "To PostgreSQL, at most"),
                  AddNumber(app, "--lease-seconds", server.jobs.lease_seconds, 0.5, kDay,
                            "Until a silent replica's jobs go to another"),
                  AddNumber(app, "--max-crashes", server.jobs.max_crashes, 1, 1000,
                            "A job fails once it has lost so many replicas"),
                  AddNumber(app, "--keep-days", server.jobs.keep_days, 0, 36'500,
                            "Delete jobs that ended so long ago; 0 for never")});
  Group("Access",
        {AddText(app, "--tls-cert", "FILE", access.tls_cert, "The certificate chain, as PEM"),
         AddText(app, "--tls-key", "FILE", access.tls_key, "Its key"),
         AddText(app, "--tls-client-ca", "FILE", access.tls_client_ca,
                 "Clients must show a certificate that this signed"),
         AddText(app, "--tokens", "FILE", access.tokens,
                 "Calls must bear one of these; see add-token"),
         app.add_flag("--allow-anyone", settings.allows_anyone,
                      "Listen beyond loopback with neither of those")});
  Group("Load",
        {AddNumber(app, "--max-ticks", load.max_ticks, 1, 100'000, "Answered at once"),
         AddNumber(app, "--max-streams", load.max_streams, 1, 100'000, "Of ticks"),
         AddNumber(app, "--max-watches", load.max_watches, 1, 100'000, "Of jobs"),
         AddNumber(app, "--max-calls", load.max_calls, 1, 100'000, "Of any other kind"),
         AddNumber(app, "--max-queued-jobs", load.max_queued_jobs, 1, 1e9, "In the whole store"),
         AddNumber(app, "--stall-seconds", load.stall_seconds, 0.1, kDay,
                   "End a call whose client is silent so long"),
         AddNumber(app, "--stream-seconds", settings.stream_seconds, 0, kDay,
                   "Shed streams at about this age; 0 for never [600 with PostgreSQL]"),
         AddNumber(app, "--drain-seconds", load.drain_seconds, 0, 600,
                   "Go on serving so long after a signal to stop"),
         AddNumber(app, "--slow-tick-ms", load.slow_tick_ms, 0, 1e6,
                   "Log the ticks that take longer")});
  AddResourceFlags(app, server, "Resources");
}

absl::StatusOr<std::vector<std::string>> FlagsFromEnvironment(const CLI::App& app) {
  constexpr std::string_view kPrefix = "SKULKD_";
  std::vector<std::string> flags;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with(kPrefix)) continue;
    const std::string_view name = variable.substr(0, variable.find('='));
    const std::string_view value = variable.substr(name.size());
    const std::string flag =
        "--" + absl::StrReplaceAll(Lower(name.substr(kPrefix.size())), {{"_", "-"}});
    if (app.get_option_no_throw(flag) == nullptr) {
      return InvalidArgument("{}: there is no flag {}; see skulkd --help", name, flag);
    }
    if (value.size() > 1) flags.push_back(flag + std::string(value));
  }
  return flags;
}

absl::Status Settle(Settings& settings) {
  ServerOptions& server = settings.server;
  if (server.health == "off") server.health.clear();
  SKULK_RETURN_IF_ERROR(CheckAddress("--listen", server.listen));
  if (!server.health.empty()) SKULK_RETURN_IF_ERROR(CheckAddress("--health", server.health));
  // A bare port would listen on every interface.
  if (settings.metrics != "off") SKULK_RETURN_IF_ERROR(CheckAddress("--metrics", settings.metrics));
  SKULK_RETURN_IF_ERROR(SettleGateway(settings.gateway));
  settings.gateway.stall_seconds = server.load.stall_seconds;
  if (settings.store.empty()) {
    SKULK_ASSIGN_OR_RETURN(settings.store, DefaultStore());
  }
  const bool is_shared = IsUrl(settings.store);
  for (const char* keyword : {"host=", "dbname=", "password="}) {
    if (!is_shared && settings.store.find(keyword) != std::string::npos) {
      return InvalidArgument("--store: give PostgreSQL as a URL, postgresql://USER@HOST/DATABASE");
    }
  }
  if (is_shared) SKULK_RETURN_IF_ERROR(DescribeUrl(settings.store).status());
  if (!is_shared && server.role != ReplicaRole::kAll) {
    return InvalidArgument("--role: no other replica can share a SQLite store; use PostgreSQL");
  }
  server.load.stream_seconds = settings.stream_seconds.value_or(is_shared ? 600 : 0);
  return CheckAccess(settings);
}

}  // namespace skulk
