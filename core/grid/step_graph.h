// The graph whose vertices are the hidden cells of each step, and whose edges are moves. It holds a
// bit for each vertex, and nothing for each edge.
#pragma once

#include <absl/status/statusor.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/grid/board.h"

namespace skulk {

// A cell, numbered row by row with a border, so that a move adds the same from anywhere.
using Place = int32_t;

class PlaceSet {
 public:
  static constexpr int kWindow = 57;

  explicit PlaceSet(Place end) : bytes_(end / 64 * 8 + 16) {}

  bool Contains(Place place) const { return bytes_[place >> 3] >> (place & 7) & 1; }
  void Add(Place place) { bytes_[place >> 3] |= 1 << (place & 7); }
  void Remove(Place place) { bytes_[place >> 3] &= ~(1 << (place & 7)); }

  // Adds the places from 64 times `word` on, a bit each.
  void AddWord(int word, uint64_t bits) {
    bits |= From(64 * word);
    std::memcpy(&bytes_[size_t{8} * word], &bits, sizeof(bits));
  }

  // At least kWindow places from `first` on, a bit each.
  uint64_t From(Place first) const {
    static_assert(std::endian::native == std::endian::little);
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[first >> 3], sizeof(bits));
    return bits >> (first & 7);
  }

  bool IsEmpty() const { return std::ranges::none_of(bytes_, std::identity()); }
  // In order.
  std::vector<Place> List() const;

  // Both sets must have the same end.
  friend PlaceSet operator&(const PlaceSet& a, const PlaceSet& b);
  friend PlaceSet operator|(const PlaceSet& a, const PlaceSet& b);
  friend PlaceSet operator-(const PlaceSet& a, const PlaceSet& b);

 private:
  template <typename Combine>
  PlaceSet CombinedWith(const PlaceSet& other, Combine combine) const;

  std::vector<uint8_t> bytes_;
};

// Where one hider is at each step from the first on.
struct Trail {
  int first_step = 0;
  std::vector<Place> places;
};

class StepGraph {
 public:
  // At step 0 it has only the starts. The board's reach must be within kMaxCrowdReachInCells.
  static absl::StatusOr<StepGraph> Of(Board& board, const CellSet& starts, const Context& context);
  static int64_t BytesFor(const Timeline& timeline, const Grid& grid,
                          std::span<const Cell> offsets);
  static int64_t PlacesFor(const Grid& grid, std::span<const Cell> offsets) {
    const int64_t border = 2 * ReachOf(offsets);
    return (grid.width + border) * (grid.height + border + 2);
  }

  const Grid& grid() const { return grid_; }
  int steps() const { return static_cast<int>(hidden_.size()); }
  Place end() const { return PlaceOf({0, grid_.height + reach_ + 1}); }
  Place PlaceOf(Cell cell) const { return (cell.row + reach_) * stride_ + cell.column + reach_; }
  Cell CellOf(Place place) const { return {place % stride_ - reach_, place / stride_ - reach_}; }
  // In cells, along either axis.
  int reach() const { return reach_; }

  // An offset within the reach, in half of a place's room.
  struct Move {
    int8_t columns = 0;
    int8_t rows = 0;
  };
  Place Moved(Place place, Move move) const { return place + move.rows * stride_ + move.columns; }
  Move MoveBetween(Place from, Place to) const {
    const Cell offset = CellOf(to - from + PlaceOf({0, 0}));
    return {static_cast<int8_t>(offset.column), static_cast<int8_t>(offset.row)};
  }

  const PlaceSet& HiddenAt(int step) const { return hidden_[step]; }
  // For each step until there are none, the cells that some path from `start` comes to.
  absl::StatusOr<std::vector<PlaceSet>> FindReachable(Place start, const Context& context) const;

  // Steps of the same legality, a number below `legalities`, have the same moves to the next.
  int legalities() const { return static_cast<int>(legalities_.size()); }
  int LegalityAt(int step) const { return static_cast<int>(legality_at_step_[step]); }
  // The moves from `place` between `step` and the next, either way: for each row within the reach,
  // a bit for each column within it.
  std::span<const uint64_t> MovesFrom(Place place, int step) const {
    const Legality& legality = legalities_[legality_at_step_[step]];
    return {&legality.masks[legality.first_mask[place]], static_cast<size_t>(2 * reach_ + 1)};
  }
  // The same where nothing is in the way. There must be two steps.
  std::span<const uint64_t> EveryMove() const {
    return std::span(legalities_[0].masks).first(2 * reach_ + 1);
  }

  // Visits in order those of `among` that are one move from `place` between `step` and the next,
  // either way, until `visit` returns true. Returns whether it did. It may take from `among`.
  template <typename Visit>
  bool FindMove(Place place, int step, const PlaceSet& among, Visit visit) const {
    const Legality& legality = legalities_[legality_at_step_[step]];
    const uint64_t* mask = &legality.masks[legality.first_mask[place]];
    Place first = place - reach_ * stride_ - reach_;
    for (int row = -reach_; row <= reach_; ++row, ++mask, first += stride_) {
      for (uint64_t bits = among.From(first) & *mask; bits != 0; bits &= bits - 1) {
        if (visit(first + std::countr_zero(bits))) return true;
      }
    }
    return false;
  }

  template <typename Visit>
  void ForEachMove(Place place, int step, const PlaceSet& among, Visit visit) const {
    FindMove(place, step, among, [&](Place to) { return visit(to), false; });
  }

  // The end of the shortest such move, or -1.
  Place NearestMove(Place place, int step, const PlaceSet& among) const;

 private:
  // With one setting of the switches before and after. Most cells share the first masks, of every
  // move.
  struct Legality {
    std::vector<uint32_t> first_mask;  // By place.
    std::vector<uint64_t> masks;       // One for each row of a cell's moves.
  };

  StepGraph(const Grid& grid, std::span<const Cell> offsets);
  Legality LegalityOf(const Board& board, const Moves& moves) const;

  Grid grid_;
  int reach_;
  Place stride_;
  std::vector<PlaceSet> hidden_;
  std::vector<Legality> legalities_;
  std::vector<uint32_t> legality_at_step_;
};

}  // namespace skulk
