#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/grid/grid.h"

namespace skulk::page {

// Picks a few of any number of cells, well apart, in bounded memory.
class SpreadSample {
 public:
  struct Member {
    Cell cell;
    uint32_t tag;  // The caller's.
  };

  // Keeps every offer for as long as they are few, and then one in each block of the grid.
  explicit SpreadSample(const Grid& grid);

  void Offer(Member member);

  // Each is the farthest from those before it.
  std::vector<Member> Pick(int most) const;

 private:
  int block_;
  int blocks_wide_;
  int64_t offers_ = 0;
  std::vector<Member> first_offers_;
  std::vector<std::optional<Member>> by_block_;
};

}  // namespace skulk::page
