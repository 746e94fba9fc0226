// What a squad knows and believes, by the square, for showing.
#pragma once

#include <vector>

#include "core/grid/grid.h"
#include "core/seeking/memory.h"

namespace skulk {

class Squad;

struct SearchMap {
  struct Layer {
    std::optional<uint32_t> target;
    Disc last_place;
    double last_time = 0;
    std::vector<float> probabilities;
  };

  std::vector<uint32_t> seekers;
  Grid grid;
  Marks is_unknown;
  std::vector<Layer> layers;  // For the targets that are out of sight.
};

// Without its seekers.
SearchMap MapOf(const Squad& squad);

}  // namespace skulk
