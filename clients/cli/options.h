// What the command line asked for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/import/options.h"
#include "server/server.h"

namespace skulk::cli {

struct ObserverOptions {
  std::vector<std::string> routes;
  std::vector<std::string> guards;
  std::optional<double> step;
  std::optional<double> duration;
  std::optional<double> field_of_view;
  std::optional<double> range;
  std::optional<double> heading;
  std::vector<std::string> switches;
  bool crouch = false;
};

struct HiderOptions {
  std::vector<double> speeds;
  std::vector<double> reaches;
  std::vector<double> radii;
  std::optional<double> cell;
  std::string grid_shift;
  std::vector<std::string> strategies;
  std::vector<double> centering_weights;
  std::string region;
  std::string reachable_from;
};

struct CrowdOptions {
  std::vector<std::string> rules;
  bool capacity = false;
  std::optional<uint64_t> capacity_budget;
  std::optional<uint64_t> seed;
};

struct AskedPath {
  enum class Kind { kLongestLived = 1, kLeastWalking, kEarliestArrival };  // As in the API.

  Kind kind;
  std::string flag;
  std::string text;
};

struct QuestionOptions {
  bool spots = false;
  std::optional<double> spot_seconds;
  std::optional<double> spot_area;
  bool never_seen = false;
  std::optional<double> ambush;
  bool on_foot = false;
  std::vector<AskedPath> paths;
  std::optional<double> deadline;
  bool strict = false;
  bool recheck = false;
  bool least_speed = false;
  std::vector<std::string> compared_routes;
  std::vector<std::string> alternative_routes;
  uint32_t variations = 0;
  double speed_spread = 0;
  double pause_spread = 0;
  double delay_spread = 0;
};

struct PipelineOptions {
  std::string project;
  std::string scenario;
  std::vector<std::string> only;
  bool accept = false;
  std::string cache;
  std::string junit;
  std::string html;
  std::string reports;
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
  double radius = 0;
  std::vector<std::string> observers;
  std::optional<double> pace;
  std::optional<uint32_t> count;
  std::optional<double> max_seconds;
};

struct PerceptionOptions {
  std::string model;  // A file or an id.
  std::string examples;
  std::optional<double> max_distance;
  std::optional<double> radius;
  uint64_t seed = 0;

  std::string rule;
  std::optional<uint32_t> episodes;
  std::optional<uint32_t> steps;

  std::vector<uint32_t> layers;
  std::optional<uint32_t> epochs;
  std::optional<uint32_t> batch_size;
  std::optional<double> learning_rate;
  std::optional<double> held_out_share;

  std::vector<std::string> cues;
  std::string plot;
  std::optional<double> distance;

  double seconds = 0.1;
  std::optional<double> least_rate;
  std::optional<double> gain;
};

struct SeekOptions {
  std::optional<uint32_t> episodes;
  uint64_t seed = 0;
  std::optional<uint32_t> max_steps;
  std::optional<uint32_t> replay;

  std::vector<std::string> tactics;
  std::optional<uint32_t> seekers;
  bool knows_map = false;
  bool has_separate_maps = false;
  bool is_gradual = false;
  double seeker_radius = 0;
  std::optional<double> turn_rate;
  std::optional<double> give_up_seconds;

  std::string strategy = "max_shadow";
  double speed = 0.8;
};

struct ReplayOptions {
  std::string recording;
  std::optional<uint64_t> first_tick;
  std::optional<uint64_t> last_tick;
};

struct ConnectionOptions {
  std::string server;  // Empty for the service in this process.
  std::string token_file;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string store;  // Of the service in this process.
};

struct Options {
  ConnectionOptions connection;
  ServerOptions local;
  bool json = false;
  bool is_about_store = false;  // The command only reads or deletes what is stored.

  std::string level;  // A file or an id.
  std::string other_level;
  ImportOptions import;
  bool are_jobs = false;  // Whether those two name jobs.
  std::string job;
  std::string name;
  std::vector<std::string> labels;
  std::string state;
  std::string output;
  bool force = false;

  ObserverOptions observers;
  HiderOptions hider;
  CrowdOptions crowds;
  QuestionOptions questions;
  PerceptionOptions perception;
  PipelineOptions pipeline;
  ResultOptions result;
  MatchOptions match;
  SeekOptions seek;
  bool shadows = false;
  std::optional<double> arc_tolerance;
  std::string from;
  std::vector<std::string> targets;
  int priority = 0;
  bool detach = false;
  std::string request_id;
  ReplayOptions replay;
};

}  // namespace skulk::cli
