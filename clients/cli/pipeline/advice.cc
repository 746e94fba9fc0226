#include "clients/cli/pipeline/advice.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

namespace skulk::cli {
namespace {

std::string ShellWord(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-./:", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

// So that it is not taken for a flag.
std::string ShellPath(const std::string& path) {
  return ShellWord(path.starts_with('-') ? "./" + path : path);
}

// Nothing if it has no value.
std::string ShellFlag(const std::string& flag, const std::string& value) {
  if (value.empty()) return "";
  return " " + flag + (value.starts_with('-') ? "=" : " ") + ShellWord(value);
}

std::string ConnectionFlags(const ConnectionOptions& given) {
  return ShellFlag("--server", given.server) + ShellFlag("--store", given.store) +
         ShellFlag("--token-file", given.token_file) + ShellFlag("--tls-ca", given.tls_ca) +
         ShellFlag("--tls-cert", given.tls_cert) + ShellFlag("--tls-key", given.tls_key);
}

NextStep DiffStep(const Trial& trial, const Project& project, const Options& options) {
  const std::string& path = project.levels.at(trial.level).path;
  const bool is_listed_twice = project.NamesOf(path).size() > 1;
  return {"to see what changed, with OLD a copy of the file as it was",
          "skulk diff OLD " + (is_listed_twice ? ShellWord(trial.level) : ShellPath(path)) +
              ShellFlag("--project", options.pipeline.project) +
              ShellFlag("--scenario", trial.scenario) + " --image where.png" +
              ConnectionFlags(options.connection)};
}

NextStep AcceptStep(const Trial& trial, const Options& options) {
  const bool is_past_limit = std::ranges::any_of(trial.judgements, &Judgement::is_past_limit);
  return {is_past_limit ? "if the level is as it should be, change the budget's limit, and then"
                        : "if the level is as it should be",
          "skulk check " + ShellPath(options.pipeline.project) + " --accept" +
              ShellFlag("--only", trial.level + ":" + trial.scenario) +
              ShellFlag("--cache", options.pipeline.cache) + ConnectionFlags(options.connection)};
}

}  // namespace

std::vector<NextStep> NextStepsFor(const Trial& trial, const Project& project,
                                   const Options& options) {
  std::vector<NextStep> steps;
  if (trial.verdict() == Verdict::kPass || trial.verdict() == Verdict::kError) return steps;
  if (trial.level_changed) steps.push_back(DiffStep(trial, project, options));
  if (trial.level_changed || trial.scenario_changed ||
      std::ranges::any_of(trial.judgements, &Judgement::wants_baseline)) {
    steps.push_back(AcceptStep(trial, options));
  }
  return steps;
}

}  // namespace skulk::cli
