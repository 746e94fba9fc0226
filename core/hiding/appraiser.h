// The value of the places near one hider, between the nodes of its tables.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/hiding/outlook.h"

namespace skulk {

// It keeps its buffers from one hider to the next, so each thread needs its own.
class Appraiser {
 public:
  static constexpr int kPlaces = 32;
  using PerPlace = std::array<float, kPlaces>;

  // Gathers the nodes that bear on places within `reach` of `centre`, and returns the most by which
  // their values can differ, as a share of the least.
  double Reset(std::span<const Prospect> prospects, Point centre, double reach);

  // From 0 to 1, at offsets from the centre that are given as shares of the reach. Nodes that a
  // barrier parts from the centre have no say.
  PerPlace ValuesAt(const Scene& scene, const PerPlace& x, const PerPlace& y) const;
  float ValueAtCentre(const Scene& scene) const { return ValuesAt(scene, {}, {})[0]; }

 private:
  struct Sample {
    Point place;
    float value;
  };
  struct Group {
    size_t end;  // Of its samples.
    double extent;
  };

  Point centre_;
  double reach_ = 0;
  std::vector<Sample> samples_;
  std::vector<Group> groups_;  // One for each prospect.
};

}  // namespace skulk
