#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/level/level.h"

namespace skulk {

enum class Stance { kStanding, kCrouching };

// By key; true puts the barriers in place.
using SwitchStates = std::map<std::string, bool>;

// The parts of the walkable floor that no walk joins.
struct FloorParts {
  std::vector<uint32_t> of_triangle;  // kNone where nobody can walk.
  std::vector<double> areas;
  std::vector<Point> places;  // One inside each.

  uint32_t Largest() const { return std::ranges::max_element(areas) - areas.begin(); }
};

// A level with each of its switches set. It is cheap to make, and must not outlive the level.
class Scene {
 public:
  // With every switch as the level starts.
  explicit Scene(const Level& level);

  static Scene WithSwitchesOff(const Level& level);
  // With only the barriers that are in place in every one of `scenes`.
  static Scene CommonTo(std::span<const Scene> scenes);

  // This scene with some switches changed. An unknown key is an error.
  absl::StatusOr<Scene> With(const SwitchStates& changes) const;

  const Level& level() const { return *level_; }
  const std::vector<bool>& switches_on() const { return switches_on_; }

  Kinds KindsOn(uint32_t triangle) const {
    return kinds_[level_->layout().triangle_piles[triangle]];
  }
  Kinds KindsAlong(uint32_t edge) const { return kinds_[level_->layout().edge_piles[edge]]; }

  bool IsOpen(uint32_t triangle) const { return !(KindsOn(triangle) & kWall); }
  bool IsWalkable(uint32_t triangle) const { return !(KindsOn(triangle) & kStopsMovement); }
  // Whether a line to a hider in `stance` ends as it leaves the half-edge's triangle through it.
  bool StopsSight(uint32_t edge, Stance stance) const;
  // Whether the half-edge's triangle is walkable, and a move may not leave it this way.
  bool StopsMovement(uint32_t edge) const;

  // Whether an observer may stand there: not inside a wall, though perhaps on one.
  bool IsOpen(Point point) const;
  // Whether the point is on the floor and touches nothing that blocks movement.
  bool IsClear(Point point) const;
  // Nothing if walls cover the whole floor.
  std::optional<Point> NearestOpenPoint(Point point) const;

  // The outline of the walkable floor. A zero-width barrier is in it once for each side.
  std::vector<Segment> MovementBarriers() const;
  FloorParts FindParts() const;
  double OpenArea() const;
  double WalkableArea() const;

 private:
  void ResolvePiles();

  const Level* level_;
  std::vector<bool> switches_on_;
  std::vector<Kinds> kinds_;  // By pile.
};

}  // namespace skulk
