// How well a hider is placed against one observer who may go anywhere. docs/strategies.md gives the
// method.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <vector>

#include "core/hiding/table_game.h"

namespace skulk {

// Everything is rounded, so that a few tables serve many hiders and observers.
TableKey TableKeyFor(const Level& level, double hider_speed, double radius, Stance stance,
                     const Observer& observer);

// A pace for each table that one hider can need against one cone.
std::vector<double> PacesAgainst(double hider_speed);

// It knows the level with every switch off, and so only proposes: the real geometry decides.
class ValueTable {
 public:
  static constexpr size_t kMostHiderNodes = 4000;
  static constexpr size_t kMostObserverNodes = 1500;
  static constexpr int64_t kMostBytes =
      kMostHiderNodes * kMostObserverNodes * kHeadings * sizeof(int16_t);

  static absl::StatusOr<ValueTable> Build(const SightMap& map, const TableKey& key,
                                          const Context& context);

  const Roadmap& hider_nodes() const { return hiders_; }
  int64_t Bytes() const;

  const Links& links() const { return links_; }
  // The nodes that lose a link to a scene's barriers, each with the links that it keeps.
  using LinksLeft = std::map<uint16_t, Links::value_type>;
  LinksLeft LinksLeftIn(const Scene& scene) const;

  // For each hider node, from 0 to 1: about the chance of staying unseen from here on.
  std::vector<float> ValuesAgainst(const Observer& observer, const Scene& scene) const;

 private:
  ValueTable(Roadmap hiders, Links links, Roadmap observers, std::vector<int16_t> values)
      : hiders_(std::move(hiders)),
        links_(std::move(links)),
        observers_(std::move(observers)),
        values_(std::move(values)) {}
  void FindGates(const Level& level, double radius);

  Roadmap hiders_;
  Links links_;
  Roadmap observers_;
  std::vector<int16_t> values_;                       // By observer node, heading and hider node.
  std::vector<std::pair<uint16_t, uint16_t>> gates_;  // The links that some switch can cut.
};

}  // namespace skulk
