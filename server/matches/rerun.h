// Recorded ticks, run again and held against their recorded answers.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/match/play.h"
#include "server/jobs/workshop.h"
#include "server/models/model_library.h"
#include "skulk/v1/replay.pb.h"

namespace skulk {

inline constexpr int64_t kMaxReplayedTicks = 100'000;
inline constexpr int64_t kMaxReplayedBytes = int64_t{256} << 20;
inline constexpr int64_t kMaxReplayedAgents = 4096;

struct Agent {
  enum class Role { kNpc, kObserver, kTarget };

  Role role;
  std::string name;  // Its id or, if it has none of its own, its place in the list.
};

// One tick, for as long as a call to the watcher lasts. Agents are numbered as in Rerun::agents().
struct RerunTick {
  struct Difference {
    int agent;  // -1 unless it is in the move of an NPC or a seeker.
    v1::ReplayDifference details;
  };

  const v1::RecordedTick& recorded;
  const Tick& tick;
  const MatchMemory& before;
  const TickResult& result;  // With the seekers' maps, asked for or not.
  std::vector<int> npcs;
  std::vector<int> observers;
  std::vector<int> targets;
  std::vector<Difference> differences;
};

// It is kept apart from Match so that a replay counts in no metric of the games being played.
class Rerun {
 public:
  using Watcher = std::function<absl::Status(const RerunTick&)>;

  Rerun(SharedLevel level, ModelLibrary& models, Workshop& workshop)
      : level_(std::move(level)), models_(models), workshop_(workshop) {}

  // Checks and keeps the next tick, and fetches what it names. Not for the worker pool, in which a
  // playbook needs a place of its own. An error's message begins with the field at fault.
  absl::Status Add(const v1::RecordedTick& recorded, const Context& context);

  // Once, after the last is added. The watcher may be empty.
  absl::StatusOr<v1::ReplayResult> Run(const Watcher& watch, const Context& context);

  const std::vector<Agent>& agents() const { return agents_; }

 private:
  absl::Status Fetch(const v1::TickRequest& request, const Context& context);
  // A token in the request takes the place of the memory.
  absl::StatusOr<TickResult> Play(const v1::TickRequest& request, Tick& tick, MatchMemory& memory,
                                  const Context& context);
  template <typename Given>
  std::vector<int> Enrol(Agent::Role role, const char* list, const std::vector<Given>& given);

  SharedLevel level_;
  ModelLibrary& models_;
  Workshop& workshop_;
  std::vector<std::string> ticks_;  // Serialised, which takes a quarter of the memory.
  int64_t bytes_ = 0;
  std::map<std::string, SharedNetwork> networks_;
  std::map<std::string, std::shared_ptr<const CachedPlaybook>> playbooks_;
  std::vector<Agent> agents_;
  absl::flat_hash_map<std::pair<Agent::Role, std::string>, int> numbers_;
};

}  // namespace skulk
