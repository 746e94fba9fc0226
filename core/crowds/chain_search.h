// Adds a path to a packing by a chain of claims: a new hider claims a vertex at the next step, and
// whoever that displaces claims another, until someone reaches the last step.
#pragma once

#include <deque>
#include <optional>

#include "core/base/effort.h"
#include "core/crowds/packing.h"
#include "core/crowds/survey.h"

namespace skulk {

// Depth first, among the vertices that a survey opened. Dead ends stay closed until the next
// survey, so only the first search after one is sure to succeed.
class ChainSearch {
 public:
  ChainSearch(const StepGraph& graph, Survey& survey, Packing& packing)
      : graph_(graph),
        survey_(survey),
        packing_(packing),
        row_(graph.Moved(0, {.rows = 1})),
        corner_(graph.PlaceOf({0, 0})) {}

  // `start` is one that the survey returned.
  void TryFrom(Place start, Effort& effort) {
    const Claim first = {{0, start}, survey_.depth()};
    if (!survey_.Open(first.depth).Contains(first.vertex)) return;
    Make(first);
    while (!chain_.empty()) {
      effort.Spend(1);
      const Claim last = chain_.back();
      const bool is_used = packing_.IsUsed(last.vertex);
      if (!is_used && last.vertex.step + 1 == graph_.steps()) break;
      if (const std::optional<Claim> next =
              is_used ? ClaimOfDisplaced(last) : LowestClaim(last.vertex, last.depth)) {
        Make(*next);
      } else {
        chain_.pop_back();
        if (!is_used) CloseDeadEndsAround(last, effort);
      }
    }
    if (!chain_.empty()) Reroute();
  }

 private:
  struct Claim {
    Vertex vertex;
    int depth;
  };

  void Make(Claim claim) {
    survey_.Open(claim.depth).Remove(claim.vertex);
    chain_.push_back(claim);
  }

  // To take the lowest place packs the paths against each other, and leaves the room in one piece.
  std::optional<Claim> LowestClaim(Vertex from, int depth) const {
    const VertexSet& open = survey_.Open(depth);
    Vertex first = {from.step + 1, from.place - corner_};
    for (const uint64_t moves : graph_.MovesFrom(from.place, from.step)) {
      if (const uint64_t options = moves & open.WindowFrom(first); options != 0) {
        return Claim{{first.step, first.place + std::countr_zero(options)}, depth};
      }
      first.place += row_;
    }
    return std::nullopt;
  }

  // A displaced hider gets nearer to the end if it can. If not, it backs along its path, which it
  // does by claiming the vertex that it is on. Only then does it wander, which walls others off.
  std::optional<Claim> ClaimOfDisplaced(Claim by) const {
    const Vertex displaced = packing_.Before(by.vertex);
    if (const std::optional<Claim> nearer = LowestClaim(displaced, by.depth - 1)) return nearer;
    if (survey_.Open(by.depth).Contains(displaced)) return Claim{displaced, by.depth};
    return LowestClaim(displaced, by.depth);
  }

  // Dead ends come in whole regions, which would take long to back out of a vertex at a time.
  void CloseDeadEndsAround(Claim dead_end, Effort& effort) {
    const Place middle = dead_end.vertex.place - PlaceSet::kWindow / 2 + graph_.reach();
    const Place first = std::max(middle, corner_);
    const auto close = [&](Place place) {
      effort.Spend(1);
      return place >= corner_ && place + corner_ < graph_.end() &&
             CloseDeadEndsInWindow({dead_end.vertex.step, place}, survey_.Open(dead_end.depth));
    };
    close(first);
    for (Place place = first + row_; close(place);) place += row_;
    for (Place place = first - row_; close(place);) place -= row_;
  }

  // Closes the unused vertices that have nothing open in the square around their moves. Returns
  // whether there were any.
  bool CloseDeadEndsInWindow(Vertex first, VertexSet& open) const {
    uint64_t alive = UINT64_MAX << PlaceSet::kWindow;  // What lies past the window may be open.
    for (int row = 0; row <= 2 * graph_.reach(); ++row) {
      alive |= open.WindowFrom({first.step + 1, first.place - corner_ + row * row_});
    }
    for (int column = 0; column < 2 * graph_.reach(); ++column) alive |= alive >> 1;
    const uint64_t dead = ~alive & open.WindowFrom(first) & packing_.unused().WindowFrom(first);
    open.RemoveWindow(first, dead);
    return dead != 0;
  }

  void Reroute() {
    Vertex claimant = chain_.front().vertex;
    chain_.pop_front();
    packing_.Begin(claimant.place);
    for (const auto [claimed, depth] : chain_) {
      const Vertex next = packing_.IsUsed(claimed) ? packing_.Before(claimed) : claimed;
      if (claimed == claimant) {
        packing_.Release(claimed);
      } else {
        packing_.Link(claimant, claimed);
      }
      claimant = next;
      // Later chains may have to cross this one. Not at depth 0, where they would only wander.
      if (survey_.depth() > 0) survey_.Open(depth).Add(claimed);
    }
    chain_.clear();
  }

  const StepGraph& graph_;
  Survey& survey_;
  Packing& packing_;
  int row_;                  // In places.
  int corner_;               // In places, from a cell to the farthest corner of its moves.
  std::deque<Claim> chain_;  // It can be as long as the graph, and a vector would double that.
};

}  // namespace skulk
