// Neighbouring cells with no barrier between them.
#pragma once

#include <span>
#include <vector>

#include "core/analysis/plan.h"

namespace skulk {

struct Patch {
  double area = 0;
  Box bounds;  // Around its cells' centres.
  Cell place;
};

// The best of some patches, in order.
template <typename Item>
struct Ranking {
  std::vector<Item> items;
  int64_t count = 0;  // These two are of all, listed or not.
  double area = 0;
};

// Ranks items that each have a `patch`, the lowest key first, without holding them all.
template <typename Item, typename Key>
class Ranker {
 public:
  explicit Ranker(Key (*key_of)(const Item&)) : key_of_(key_of) {}

  void Add(Item item) {
    ++ranking_.count;
    ranking_.area += item.patch.area;
    ranking_.items.push_back(std::move(item));
    if (std::ssize(ranking_.items) == 2 * kMaxListedPatches) Trim();
  }
  Ranking<Item> Finish() {
    Trim();
    return std::move(ranking_);
  }

 private:
  void Trim() {
    std::ranges::stable_sort(ranking_.items, {}, key_of_);
    ranking_.items.resize(std::min(std::ssize(ranking_.items), kMaxListedPatches));
  }

  Key (*key_of_)(const Item&);
  Ranking<Item> ranking_;
};

double AreaOf(int64_t cells, const Grid& grid);

// Its place is the cheapest cell, and of equals the nearest to its middle.
Patch PatchOf(std::span<const Cell> cells, const Grid& grid, absl::FunctionRef<double(Cell)> cost);

// A board whose moves are to the 20 nearest cells, whatever the hider's reach.
absl::StatusOr<Board> NeighbourBoard(const SightMap& map, const AnalysisPlan& plan, Body body,
                                     const Context& context);
int64_t PatchesBytes(const AnalysisPlan& plan);

// Splits `cells` into patches whose cells have one key, joined across sides and corners with the
// switches as at step 0.
absl::Status ForEachPatch(Board& neighbours, CellSet cells,
                          absl::FunctionRef<uint64_t(Cell)> key_of, const Context& context,
                          absl::FunctionRef<void(std::span<const Cell>)> visit);

}  // namespace skulk
