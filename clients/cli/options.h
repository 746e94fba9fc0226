// What the command line asked for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/server.h"

namespace skulk::cli {

struct ObserverOptions {
  std::vector<std::string> routes;
  std::optional<double> step;
  std::optional<double> field_of_view;
  std::optional<double> range;
  std::optional<double> heading;
  std::vector<std::string> switches;
  bool crouch = false;
};

struct HiderOptions {
  std::optional<double> speed;
  std::optional<double> reach;
  std::optional<double> cell;
  double radius = 0;
  std::vector<std::string> strategies;
  std::vector<double> centering_weights;
  std::string region;
  std::string reachable_from;
};

struct CrowdOptions {
  std::vector<std::string> rules;
  bool capacity = false;
  std::optional<uint64_t> capacity_budget;
  uint64_t seed = 0;
};

struct ResultOptions {
  std::string image;
  std::string map;
  std::string plot;
  std::optional<uint32_t> width;
  std::string report;
  std::string csv;
  std::string survival;
  std::string crowd_paths;
  std::string path_from;
  std::string show;
};

struct MatchOptions {
  std::string request;
  double npc_speed = 0;
  std::vector<std::string> observers;
  std::optional<double> pace;
  std::optional<uint32_t> count;
  std::optional<double> max_seconds;
};

struct Options {
  std::string server;  // Empty for the service in this process.
  ServerOptions local;
  bool json = false;

  std::string level;  // A file or an id.
  std::string job;
  std::string name;
  std::vector<std::string> labels;
  std::string state;
  std::string output;
  bool force = false;

  ObserverOptions observers;
  HiderOptions hider;
  CrowdOptions crowds;
  ResultOptions result;
  MatchOptions match;
  bool shadows = false;
  std::optional<double> arc_tolerance;
  std::string from;
  std::vector<std::string> targets;
  bool detach = false;
  std::string request_id;
};

}  // namespace skulk::cli
