#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/level/level.h"
#include "core/level/temporary_barrier.h"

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

// A level with each of its switches set, and perhaps temporary barriers. Answers about points and
// segments heed those; answers about the mesh's triangles, edges and areas do not. It is cheap to
// make, and must not outlive the level.
class Scene {
 public:
  // With every switch as the level starts.
  explicit Scene(const Level& level);

  static Scene WithSwitchesOff(const Level& level);
  // With only the barriers that are in place in every one of `scenes`.
  static Scene CommonTo(std::span<const Scene> scenes);

  // This scene with some switches changed. An unknown key is an error.
  absl::StatusOr<Scene> With(const SwitchStates& changes) const;
  // With every switch given, in order of key. Any other number of them changes nothing.
  Scene WithAll(const std::vector<bool>& switches_on) const;
  // The barriers must outlive the scene.
  Scene WithTemporary(std::span<const TemporaryBarrier> temporary) const;

  const Level& level() const { return *level_; }
  absl::StatusOr<size_t> IndexOf(const std::string& key) const;
  const std::vector<bool>& switches_on() const { return switches_on_; }
  std::span<const TemporaryBarrier> temporary() const { return temporary_; }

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
  // Whether the point is inside a temporary barrier of one of the kinds, not just on it.
  bool IsInTemporary(Point point, Kinds kinds) const;
  // Nothing if walls cover the whole floor. Where temporary walls overlap others it may not be the
  // nearest, or may be missed.
  std::optional<Point> NearestOpenPoint(Point point) const;

  // The outline of the walkable floor. A zero-width barrier is in it once for each side.
  std::vector<Segment> MovementBarriers() const;
  // The part of that which comes within `distance` of `point`, whatever lies between.
  std::vector<Segment> MovementBarriersNear(Point point, double distance) const;
  FloorParts FindParts() const;
  double OpenArea() const;
  double WalkableArea() const;

 private:
  void ResolvePiles();
  void AddTemporaryOutlines(std::vector<Segment>& barriers) const;

  const Level* level_;
  std::vector<bool> switches_on_;
  std::vector<Kinds> kinds_;  // By pile.
  std::span<const TemporaryBarrier> temporary_;
};

}  // namespace skulk
