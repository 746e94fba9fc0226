// Seeded levels on a small lattice, so rich in collinear, touching and repeated points.
#pragma once

#include <cstdint>
#include <random>

#include "core/level/level.h"
#include "core/level/scene.h"

namespace skulk::reference {

class LevelMaker {
 public:
  enum class Contents { kSolidWalls, kEveryKind };
  static constexpr int kSize = 12;

  // The seed also picks the lattice's unit and origin, some of which make coordinates round.
  explicit LevelMaker(uint32_t seed);

  double unit() const { return unit_; }
  int Pick(int least, int most);
  // On the lattice made `fineness` times finer.
  Point LatticePoint(int fineness = 1);
  Point AnyPoint();
  Point OpenPoint(const Scene& scene, int fineness);

  // A triangle or a line, on the lattice.
  TemporaryBarrier Temporary(BarrierKind kind);

  // Switchable barriers have the keys "a" and "b", and both exist with kEveryKind.
  LevelDefinition Definition(Contents contents);
  std::unique_ptr<const Level> Compiled(Contents contents);

 private:
  Point At(double x, double y) const { return origin_ + Point{x, y} * unit_; }
  Polyline Shape();

  std::mt19937 random_;
  double unit_;
  Point origin_;
};

}  // namespace skulk::reference
