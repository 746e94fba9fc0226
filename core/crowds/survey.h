// A search backwards from the last step for room for one more path.
//
// A hider who claims a used vertex displaces its owner, who must leave the vertex before it some
// other way, or give that up too, and so on back along its path. A vertex's depth is the fewest
// hiders that a claim on it must displace before one of them reaches an unused vertex of the last
// step. The search opens one depth after another, until it comes to an unused start.
#pragma once

#include "core/base/effort.h"
#include "core/base/status.h"
#include "core/crowds/packing.h"
#include "core/crowds/spreader.h"

namespace skulk {

class Survey {
 public:
  Survey(const StepGraph& graph, const VertexSet& viable, const Packing& packing)
      : steps_(graph.steps()),
        viable_(viable),
        packing_(packing),
        spreader_(graph),
        unreached_(viable),
        open_(kDepths, VertexSet(graph)),
        seeds_(steps_),
        blocked_(steps_),
        frontier_(2 * WordsPerStep(graph)),
        newly_blocked_(WordsPerStep(graph)),
        gathered_(WordsPerStep(graph)),
        gathered_words_(WordsPerStep(graph) + 1) {
    KeepNarrowestStepAsCut();
  }

  // Returns the unused starts of the least depth, in order. There are none if the effort runs out
  // first, or if the packing is full, in which case the cut is the latest minimum cut.
  absl::StatusOr<std::vector<Place>> Run(Effort& effort, const Context& context) {
    Reset(effort);
    for (; !effort.IsSpent(); ++depth_) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      SweepBackwards(effort);
      std::vector<Place> starts = PlacesOf(Open(depth_).At(0));
      if (!starts.empty()) return starts;
      // Listing a cut takes a pass over the graph, so it must close half of the gap.
      if (AreBlockedAtMost((std::ssize(cut_) - packing_.size()) / 2)) KeepEdgeAsCut(effort);
      if (AreBlockedAtMost(0)) break;
      FollowPaths(effort);
    }
    return std::vector<Place>();
  }

  // Of those starts.
  int depth() const { return depth_; }
  // The vertices of this depth, for searches to take what they claim from.
  VertexSet& Open(int depth) { return open_[static_cast<unsigned>(depth) % kDepths]; }
  // In order. Every path from the first step to the last passes one of them.
  const std::vector<Vertex>& cut() const { return cut_; }

 private:
  // Depths this far apart share a set. To mistake one for another costs a search only a detour.
  static constexpr int kDepths = 8;

  void Reset(Effort& effort) {
    effort.Spend(viable_.words());
    for (int depth = 0; depth <= std::min(depth_, kDepths - 1); ++depth) Open(depth).Clear();
    depth_ = 0;
    for (std::vector<PlaceWord>& blocked : blocked_) blocked.clear();
    unreached_ = viable_;
    std::ranges::fill(unreached_.At(steps_ - 1), 0);
    seeds_.back() = WordsOf(packing_.unused().At(steps_ - 1));
  }

  // Opens the seeds, and all that leads to them over unused vertices.
  void SweepBackwards(Effort& effort) {
    const int64_t work_before = spreader_.work();
    frontier_.Clear();
    for (int step = steps_ - 1; step >= 0; --step) {
      for (const PlaceWord seed : seeds_[step]) frontier_.Add(seed);
      seeds_[step].clear();
      const std::span<uint64_t> open = Open(depth_).At(step);
      for (const auto [word, bits] : frontier_.place_words()) open[word] |= bits;
      if (step > 0 && !frontier_.place_words().empty()) MoveFrontierTo(step - 1);
    }
    effort.Spend(steps_ + spreader_.work() - work_before);
  }

  void MoveFrontierTo(int step) {
    const std::span<const uint64_t> unused = packing_.unused().At(step);
    const std::span<const PlaceWord> reached =
        spreader_.Take(frontier_.place_words(), step, unreached_.At(step));
    frontier_.Clear();
    newly_blocked_.Clear();
    for (const auto [word, bits] : reached) {
      frontier_.Add({word, bits & unused[word]});
      newly_blocked_.Add({word, bits & ~unused[word]});
    }
    blocked_[step].assign(newly_blocked_.place_words().begin(), newly_blocked_.place_words().end());
  }

  // The owner of a blocked vertex has another way on. So the rest of its path, up to the part that
  // is open already, seeds the next depth. All paths go in step, so that their reads overlap.
  void FollowPaths(Effort& effort) {
    std::vector<Place> places;
    for (int step = 0; step + 1 < steps_; ++step) {
      for (const PlaceWord place_word : blocked_[step]) {
        place_word.ForEach([&](Place place) { places.push_back(place); });
      }
      blocked_[step].clear();
      effort.Spend(std::ssize(places));
      for (Place& place : places) place = packing_.After({step, place}).place;
      Seed(step + 1, places);
    }
  }

  // Leaves in `places` those that were unreached, whose paths have more to open.
  void Seed(int step, std::vector<Place>& places) {
    const std::span<uint64_t> unreached = unreached_.At(step);
    size_t words = 0;
    size_t left = 0;
    for (const Place place : places) {
      packing_.Prefetch({step, place});
      const auto [word, bit] = PlaceWord::Of(place);
      gathered_words_[words] = word;
      words += gathered_[word] == 0 ? 1 : 0;
      gathered_[word] |= bit;
      places[left] = place;
      left += (unreached[word] & bit) != 0 ? 1 : 0;
    }
    places.resize(left);
    for (const int word : std::span(gathered_words_).first(words)) {
      unreached[word] &= ~gathered_[word];
      seeds_[step].push_back({word, std::exchange(gathered_[word], 0)});
    }
  }

  bool AreBlockedAtMost(int64_t most) const {
    for (const std::vector<PlaceWord>& place_words : blocked_) {
      for (const PlaceWord place_word : place_words) most -= std::popcount(place_word.bits);
      if (most < 0) return false;
    }
    return true;
  }

  // While no start is open, a path must pass a vertex that is reached but not open. Those are the
  // blocked vertices, and one more on each of the packing's paths.
  void KeepEdgeAsCut(Effort& effort) {
    effort.Spend(viable_.words());
    cut_.clear();
    for (int step = 0; step < steps_; ++step) {
      const std::span<const uint64_t> viable = viable_.At(step);
      const std::span<const uint64_t> unreached = unreached_.At(step);
      const std::span<const uint64_t> unused = packing_.unused().At(step);
      for (int word = 0; word < std::ssize(viable); ++word) {
        PlaceWord edge = {word, viable[word] & ~unreached[word] & ~unused[word]};
        if (edge.bits == 0) continue;
        for (const VertexSet& open : open_) edge.bits &= ~open.At(step)[word];
        edge.ForEach([&](Place place) { cut_.push_back({step, place}); });
      }
    }
  }

  void KeepNarrowestStepAsCut() {
    std::pair<int64_t, int> narrowest = {INT64_MAX, 0};
    for (int step = 0; step < steps_; ++step) {
      int64_t width = 0;
      for (const uint64_t bits : viable_.At(step)) width += std::popcount(bits);
      narrowest = std::min(narrowest, {width, step});
    }
    const int step = narrowest.second;
    for (const Place place : PlacesOf(viable_.At(step))) cut_.push_back({step, place});
  }

  int steps_;
  const VertexSet& viable_;
  const Packing& packing_;
  Spreader spreader_;
  int depth_ = 0;
  VertexSet unreached_;  // No way on from these is known yet.
  std::vector<VertexSet> open_;
  // By step: where the next sweep begins, and the used vertices that the last one reached.
  std::vector<std::vector<PlaceWord>> seeds_;
  std::vector<std::vector<PlaceWord>> blocked_;
  std::vector<Vertex> cut_;

  // Room for the work of one step.
  WordList frontier_;
  WordList newly_blocked_;
  std::vector<uint64_t> gathered_;  // Empty between steps.
  std::vector<int> gathered_words_;
};

}  // namespace skulk
