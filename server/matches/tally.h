#pragma once

#include "server/matches/rerun.h"

namespace skulk {

// Sums up the ticks of a rerun, for each NPC and seeker.
class Tally {
 public:
  // The list may grow, and must outlive it.
  explicit Tally(const std::vector<Agent>& agents) : agents_(agents) {}

  void Add(const RerunTick& played, const v1::TickResponse& response);
  v1::ReplayResult Finish();

 private:
  // What it points to is in the result.
  struct Account {
    v1::AgentSummary* summary = nullptr;
    v1::NpcSummary* npc = nullptr;
    v1::SeekerSummary* seeker = nullptr;
    Point last_step;
    bool was_seen = false;
  };

  template <typename Move>
  void AddMove(int agent, Point from, const Move& move);
  void AddNpc(int agent, Point from, const v1::NpcMove& move);
  void AddSeeker(int agent, Point from, const v1::SeekerMove& move);

  const std::vector<Agent>& agents_;
  std::vector<Account> accounts_;
  v1::ReplayResult result_;
};

}  // namespace skulk
