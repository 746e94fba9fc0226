// How skulkd is configured: by flag, else by the environment, else by a file.
#pragma once

#include <CLI/App.hpp>
#include <optional>

#include "server/http/gateway.h"
#include "server/server.h"
#include "server/telemetry/log.h"

namespace skulk {

struct Settings {
  ServerOptions server = {.listen = "127.0.0.1:7455"};
  GatewayOptions gateway;
  std::string store;
  int store_connections = 8;
  std::string metrics = "127.0.0.1:9455";
  std::optional<double> stream_seconds;
  bool allows_anyone = false;
  bool only_checks = false;
  Severity log_level = Severity::kInfo;
};

// `settings` must outlive `app`.
void AddSettingFlags(CLI::App& app, Settings& settings);

// A flag for each SKULKD_ variable. They go before those that were typed, which thus outweigh them.
absl::StatusOr<std::vector<std::string>> FlagsFromEnvironment(const CLI::App& app);

// Refuses what is at odds or unsafe, and fills in what follows from the rest.
absl::Status Settle(Settings& settings);

}  // namespace skulk
