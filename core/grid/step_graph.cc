#include "core/grid/step_graph.h"

#include <map>
#include <set>

#include "core/base/limits.h"
#include "core/base/status.h"

namespace skulk {
namespace {

static_assert(2 * kMaxCrowdReachInCells + 1 <= PlaceSet::kWindow);

std::pair<int, int> ScenesAround(const Timeline& timeline, int step) {
  return std::minmax({timeline.SceneIndexAt(step), timeline.SceneIndexAt(step + 1)});
}

}  // namespace

std::vector<Place> PlaceSet::List() const {
  std::vector<Place> places;
  for (Place first = 0; first / 8 + 8 <= std::ssize(bytes_); first += 64) {
    for (uint64_t bits = From(first); bits != 0; bits &= bits - 1) {
      places.push_back(first + std::countr_zero(bits));
    }
  }
  return places;
}

template <typename Combine>
PlaceSet PlaceSet::CombinedWith(const PlaceSet& other, Combine combine) const {
  PlaceSet result = *this;
  for (Place first = 0; first / 8 < std::ssize(bytes_); first += 64) {
    const uint64_t bits = combine(From(first), other.From(first));
    std::memcpy(&result.bytes_[first / 8], &bits, sizeof(bits));
  }
  return result;
}

PlaceSet operator&(const PlaceSet& a, const PlaceSet& b) {
  return a.CombinedWith(b, std::bit_and());
}
PlaceSet operator|(const PlaceSet& a, const PlaceSet& b) {
  return a.CombinedWith(b, std::bit_or());
}
PlaceSet operator-(const PlaceSet& a, const PlaceSet& b) {
  return a.CombinedWith(b, [](uint64_t mine, uint64_t theirs) { return mine & ~theirs; });
}

StepGraph::StepGraph(const Grid& grid, std::span<const Cell> offsets)
    : grid_(grid), reach_(ReachOf(offsets)), stride_(grid.width + 2 * reach_) {}

absl::StatusOr<StepGraph> StepGraph::Of(Board& board, const CellSet& starts,
                                        const Context& context) {
  StepGraph graph(board.grid(), board.offsets());
  const int steps = board.timeline().steps();
  PlaceSet cells(graph.end());
  board.cells().ForEach([&](Cell cell) { cells.Add(graph.PlaceOf(cell)); });
  graph.hidden_.assign(steps, cells);
  graph.hidden_[0] = PlaceSet(graph.end());
  starts.ForEach([&](Cell cell) { graph.hidden_[0].Add(graph.PlaceOf(cell)); });
  SKULK_RETURN_IF_ERROR(
      board.VisitBackwards(1, steps - 1, context, [&](int step, const SparseCells& exposed) {
        for (const auto& [tile, seen] : exposed) {
          seen.ForEach(board.grid().OriginOf(tile),
                       [&](Cell cell) { graph.hidden_[step].Remove(graph.PlaceOf(cell)); });
        }
        return absl::OkStatus();
      }));

  std::map<std::pair<int, int>, uint32_t> known;
  for (int step = 0; step + 1 < steps; ++step) {
    const auto [entry, is_new] =
        known.try_emplace(ScenesAround(board.timeline(), step), known.size());
    graph.legality_at_step_.push_back(entry->second);
    if (!is_new) continue;
    SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(step, step + 1, context));
    graph.legalities_.push_back(graph.LegalityOf(board, *moves));
  }
  return graph;
}

StepGraph::Legality StepGraph::LegalityOf(const Board& board, const Moves& moves) const {
  const std::span<const Cell> offsets = board.offsets();
  const auto masks_where = [&](auto is_legal) {
    std::vector<uint64_t> masks(2 * reach_ + 1);
    for (size_t i = 0; i < offsets.size(); ++i) {
      if (is_legal(i))
        masks[offsets[i].row + reach_] |= uint64_t{1} << (offsets[i].column + reach_);
    }
    return masks;
  };
  const std::vector<uint64_t> every = masks_where([](size_t) { return true; });
  Legality legality = {std::vector<uint32_t>(end()), every};
  board.cells().ForEach([&](Cell cell) {
    if (moves.LegalFrom(grid_.TileOf(cell)) == nullptr) return;
    const auto masks = masks_where([&](size_t i) { return moves.IsLegal(grid_, cell, i); });
    if (masks == every) return;
    legality.first_mask[PlaceOf(cell)] = legality.masks.size();
    legality.masks.insert(legality.masks.end(), masks.begin(), masks.end());
  });
  return legality;
}

int64_t StepGraph::BytesFor(const Timeline& timeline, const Grid& grid,
                            std::span<const Cell> offsets) {
  std::set<std::pair<int, int>> pairs;
  for (int step = 0; step + 1 < timeline.steps(); ++step)
    pairs.insert(ScenesAround(timeline, step));
  const int64_t reach = ReachOf(offsets);
  const int64_t places = PlacesFor(grid, offsets);
  return timeline.steps() * (places / 8 + 64) +
         std::ssize(pairs) * (4 * places + 8 * (2 * reach + 1) * grid.Size());
}

// A cell that is hidden at two steps in a row can only gain a neighbour that is newly reached.
absl::StatusOr<std::vector<PlaceSet>> StepGraph::FindReachable(Place start,
                                                               const Context& context) const {
  std::vector<PlaceSet> reachable;
  PlaceSet reached(end());
  if (hidden_[0].Contains(start)) reached.Add(start);
  for (int step = 0; !reached.IsEmpty(); ++step) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    reachable.push_back(reached);
    if (step + 1 == steps()) break;
    const PlaceSet& next = hidden_[step + 1];
    PlaceSet unreached = next - reached;
    const bool has_same_moves = step > 0 && legality_at_step_[step] == legality_at_step_[step - 1];
    for (const Place from : (has_same_moves ? reached - reachable[step - 1] : reached).List()) {
      ForEachMove(from, step, unreached, [&](Place to) { unreached.Remove(to); });
    }
    for (const Place to : (unreached - hidden_[step]).List()) {
      if (FindMove(to, step, reached, [](Place) { return true; })) unreached.Remove(to);
    }
    reached = next - unreached;
  }
  return reachable;
}

Place StepGraph::NearestMove(Place place, int step, const PlaceSet& among) const {
  const Legality& legality = legalities_[legality_at_step_[step]];
  const bool may_stay = legality.masks[legality.first_mask[place] + reach_] >> reach_ & 1;
  if (may_stay && among.Contains(place)) return place;
  const Cell from = CellOf(place);
  std::pair<int64_t, Place> nearest = {INT64_MAX, -1};
  ForEachMove(place, step, among, [&](Place to) {
    nearest = std::min(nearest, {SquaredLength(CellOf(to) - from), to});
  });
  return nearest.second;
}

}  // namespace skulk
