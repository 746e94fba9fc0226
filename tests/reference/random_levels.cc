#include "tests/reference/random_levels.h"

#include <array>

namespace skulk::reference {

LevelMaker::LevelMaker(uint32_t seed)
    : random_(seed),
      unit_(seed % 3 == 2 ? 0.1 : 1),
      origin_(seed % 4 == 3 ? Point{-1000, 77} : Point{0, 0}) {}

// The standard's distributions differ from one library to another.
int LevelMaker::Pick(int least, int most) {
  return least + static_cast<int>(random_() % (most - least + 1));
}

Point LevelMaker::LatticePoint(int fineness) {
  const double x = Pick(0, kSize * fineness);
  const double y = Pick(0, kSize * fineness);
  return At(x / fineness, y / fineness);
}

Point LevelMaker::AnyPoint() { return LatticePoint(1'000'003); }

Point LevelMaker::OpenPoint(const Scene& scene, int fineness) {
  for (;;) {
    if (const Point point = LatticePoint(fineness); scene.IsOpen(point)) return point;
  }
}

Polyline LevelMaker::Shape() {
  const int x = Pick(-1, kSize - 1);
  const int y = Pick(-1, kSize - 1);
  Polyline points;
  if (Pick(0, 1) == 0) {
    const int right = x + Pick(1, 3);
    const int top = y + Pick(1, 3);
    points = {At(x, y), At(x + 1, y), At(right, y), At(right, top), At(x, top)};
  } else {
    for (int count = Pick(3, 5); count > 0; --count) {
      const int dx = Pick(0, 4);
      points.push_back(At(x + dx, y + Pick(0, 4)));
    }
  }
  if (Pick(0, 1) == 0) std::ranges::reverse(points);
  return points;
}

TemporaryBarrier LevelMaker::Temporary(BarrierKind kind) {
  const int x = Pick(0, kSize - 2);
  const int y = Pick(0, kSize - 2);
  const std::array offsets = {Pick(1, 3), Pick(-1, 1), Pick(-1, 2), Pick(0, 3)};
  const Polyline corners = {At(x, y), At(x + offsets[0], y + offsets[1]),
                            At(x + offsets[2], y + offsets[3])};
  return TemporaryBarrier::Of(corners, kind).value();
}

LevelDefinition LevelMaker::Definition(Contents contents) {
  LevelDefinition level;
  level.floors.push_back({{At(0, 0), At(kSize, 0), At(kSize, kSize - Pick(0, 3)), At(0, kSize)}});
  if (Pick(0, 3) == 0) level.floors[0].holes.push_back(Shape());
  if (Pick(0, 3) == 0) level.floors.push_back({Shape()});
  for (int count = Pick(3, 12); count > 0; --count) {
    Barrier barrier{Polygon{Shape()}};
    if (contents == Contents::kEveryKind) {
      if (Pick(0, 2) == 0) barrier.shape = Shape();
      if (Pick(0, 1) == 0) barrier.kind = static_cast<BarrierKind>(Pick(1, 3));
      if (count <= 2 || Pick(0, 5) == 0) barrier.switch_key = "ab"[count % 2];
      barrier.starts_off = barrier.switch_key == "b";
    }
    level.barriers.push_back(barrier);
  }
  return level;
}

std::unique_ptr<const Level> LevelMaker::Compiled(Contents contents) {
  return Level::Compile(Definition(contents)).value();
}

}  // namespace skulk::reference
