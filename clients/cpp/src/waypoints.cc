// SPDX-License-Identifier: Apache-2.0

#include "waypoints.h"

#include <algorithm>

namespace skulk::client {
namespace {

template <typename Agents, typename Move>
std::optional<v1::Point> Follow(const Agents& agents, std::string_view id, const Move& move,
                                double start, double time) {
  const auto agent =
      std::find_if(agents.begin(), agents.end(), [&](const auto& each) { return each.id() == id; });
  if (agent == agents.end()) return std::nullopt;
  v1::Point at = move.has_nudged_to() ? move.nudged_to() : agent->position();
  for (const v1::Waypoint& next : move.waypoints()) {
    if (time <= start) break;
    const double share = time < next.time() ? (time - start) / (next.time() - start) : 1;
    at.set_x((1 - share) * at.x() + share * next.position().x());
    at.set_y((1 - share) * at.y() + share * next.position().y());
    start = next.time();
  }
  return at;
}

}  // namespace

std::optional<v1::Point> PositionAt(const v1::RecordedTick& tick, std::string_view id,
                                    double time) {
  const v1::TickRequest& request = tick.request();
  time = std::min(time, tick.response().valid_until());
  for (const v1::NpcMove& move : tick.response().moves()) {
    if (move.id() == id && move.has_position()) {
      return Follow(request.npcs(), id, move, request.time(), time);
    }
  }
  for (const v1::SeekerMove& move : tick.response().seekers()) {
    if (move.observer_id() == id && move.has_position()) {
      return Follow(request.observers(), id, move, request.time(), time);
    }
  }
  return std::nullopt;
}

}  // namespace skulk::client
