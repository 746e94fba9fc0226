// From slices at three heights to the model's kinds of barrier.
#pragma once

#include "core/import/mesh/slices.h"

namespace skulk::meshes {

// What one kind of barrier, or one door, is made of.
struct Stock {
  Role role = Role::kWall;
  std::string name;
  bool is_one_door = true;  // Or else each of its shapes is one.
  Shapes shapes;
};

// Wall, low cover, movement only and sight only, in that order, from what the faces have at knee,
// crouch and eye height, and from the plan's pits and ledges.
std::vector<Stock> SortByHeight(std::span<const uint32_t> faces, const Soup& soup,
                                const Storey& storey, const Slicer& slicer, const Plan& plan,
                                const Gauge& gauge, const Areas& areas);

struct Outlined {
  const Stock* stock = nullptr;
  ImportedShape shape;
};

// The stocks are those four, and then the doors. Leaves out what a stronger barrier or the plan's
// outline already blocks, and closes the gaps that rounding made between them.
std::vector<Outlined> Outline(std::span<const Stock> stocks, const Plan& plan, const Gauge& gauge,
                              const Areas& areas);

}  // namespace skulk::meshes
