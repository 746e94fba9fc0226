#include "core/crowds/crowd.h"

#include <numeric>
#include <random>

#include "core/base/status.h"

namespace skulk {
namespace {

constexpr Place kFound = -1;

// The least of some keys, each of which only falls until it is taken.
class Tournament {
 public:
  static constexpr uint64_t kTaken = UINT64_MAX;

  explicit Tournament(size_t count) : count_(count), keys_(2 * count, kTaken) {}

  uint64_t Least() const { return keys_[1]; }
  uint64_t KeyOf(size_t index) const { return keys_[count_ + index]; }

  void Lower(size_t index, uint64_t key) {
    for (size_t node = count_ + index; node > 0 && key < keys_[node]; node /= 2) keys_[node] = key;
  }

  void Take(size_t index) {
    keys_[count_ + index] = kTaken;
    for (size_t node = (count_ + index) / 2; node > 0; node /= 2) {
      keys_[node] = std::min(keys_[2 * node], keys_[2 * node + 1]);
    }
  }

 private:
  size_t count_;
  std::vector<uint64_t> keys_;
};

// One step for all. The hiders are given by their places, in order.
class Stepper {
 public:
  explicit Stepper(const StepGraph& graph)
      : graph_(graph), hider_at_(graph.end()), demand_(graph.end()) {}

  std::vector<Place> ByScarcity(std::span<const Place> hiders, int moves, PlaceSet free) {
    constexpr uint64_t kOneOption = uint64_t{1} << 32;
    Note(hiders);
    PlaceSet unmoved(graph_.end());
    Tournament queue(hiders.size());
    for (size_t hider = 0; hider < hiders.size(); ++hider) {
      unmoved.Add(hiders[hider]);
      uint64_t key = hider;
      graph_.ForEachMove(hiders[hider], moves, free, [&](Place option) {
        key += kOneOption;
        ++demand_[option];
      });
      queue.Lower(hider, key);
    }
    std::vector<Place> choices(hiders.size(), kFound);
    for (size_t turn = 0; turn < hiders.size(); ++turn) {
      const auto hider = static_cast<uint32_t>(queue.Least());
      queue.Take(hider);
      unmoved.Remove(hiders[hider]);
      std::pair<int, Place> best = {INT32_MAX, kFound};
      graph_.ForEachMove(hiders[hider], moves, free,
                         [&](Place option) { best = std::min(best, {--demand_[option], option}); });
      if (best.second == kFound) continue;
      choices[hider] = best.second;
      free.Remove(best.second);
      demand_[best.second] = 0;
      graph_.ForEachMove(best.second, moves, unmoved, [&](Place rival) {
        queue.Lower(hider_at_[rival], queue.KeyOf(hider_at_[rival]) - kOneOption);
      });
    }
    return WithoutSwaps(hiders, std::move(choices));
  }

  // The standard's shuffle and distributions differ from one library to another.
  std::vector<Place> ByChance(std::span<const Place> hiders, int moves, PlaceSet free,
                              std::mt19937_64& random) {
    Note(hiders);
    std::vector<uint32_t> unmoved(hiders.size());
    std::iota(unmoved.begin(), unmoved.end(), 0);
    std::vector<Place> choices(hiders.size(), kFound);
    for (std::vector<Place> options; !unmoved.empty(); unmoved.pop_back(), options.clear()) {
      std::swap(unmoved[random() % unmoved.size()], unmoved.back());
      const uint32_t hider = unmoved.back();
      graph_.ForEachMove(hiders[hider], moves, free, [&](Place to) { options.push_back(to); });
      if (options.empty()) continue;
      choices[hider] = options[random() % options.size()];
      free.Remove(choices[hider]);
    }
    return WithoutSwaps(hiders, std::move(choices));
  }

 private:
  void Note(std::span<const Place> hiders) {
    for (uint32_t hider = 0; hider < hiders.size(); ++hider) hider_at_[hiders[hider]] = hider;
  }

  std::vector<Place> WithoutSwaps(std::span<const Place> hiders, std::vector<Place> choices) const {
    for (size_t hider = 0; hider < hiders.size(); ++hider) {
      if (choices[hider] == kFound) continue;
      const uint32_t other = hider_at_[choices[hider]];
      if (other < hiders.size() && hiders[other] == choices[hider] &&
          choices[other] == hiders[hider]) {
        std::swap(choices[hider], choices[other]);
      }
    }
    return choices;
  }

  const StepGraph& graph_;
  std::vector<uint32_t> hider_at_;  // By place; stale where there is no hider.
  std::vector<int> demand_;         // By place: the unmoved hiders who can reach it.
};

}  // namespace

absl::StatusOr<Crowd> PlayCrowd(const StepGraph& graph, CrowdRule rule, uint64_t seed,
                                const Context& context) {
  const bool is_reverse = rule == CrowdRule::kReverse;
  const int last = graph.steps() - 1;
  Crowd crowd{.rule = rule};
  std::vector<std::pair<Place, uint32_t>> survivors;  // With their trails.
  for (const Place start : graph.HiddenAt(is_reverse ? last : 0).List()) {
    survivors.emplace_back(start, crowd.trails.size());
    crowd.trails.push_back({0, {start}});
  }
  crowd.survivors = {static_cast<uint32_t>(survivors.size())};

  Stepper stepper(graph);
  std::mt19937_64 random(seed);
  for (int turn = 1; turn <= last; ++turn) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    const int moves = is_reverse ? last - turn : turn - 1;
    const PlaceSet& free = graph.HiddenAt(is_reverse ? last - turn : turn);
    std::vector<Place> hiders(survivors.size());
    std::ranges::transform(survivors, hiders.begin(), [](const auto& each) { return each.first; });
    const std::vector<Place> choices = rule == CrowdRule::kRandom
                                           ? stepper.ByChance(hiders, moves, free, random)
                                           : stepper.ByScarcity(hiders, moves, free);
    for (size_t hider = 0; hider < choices.size(); ++hider) {
      auto& [place, trail] = survivors[hider];
      place = choices[hider];
      if (place != kFound) crowd.trails[trail].places.push_back(place);
    }
    std::erase_if(survivors, [](const auto& each) { return each.first == kFound; });
    std::ranges::sort(survivors);
    crowd.survivors.push_back(survivors.size());
    context.report_progress(static_cast<double>(turn) / last);
  }
  for (Trail& trail : crowd.trails) {
    if (!is_reverse) break;
    std::ranges::reverse(trail.places);
    trail.first_step = graph.steps() - static_cast<int>(trail.places.size());
  }
  return crowd;
}

}  // namespace skulk
