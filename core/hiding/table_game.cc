#include "core/hiding/table_game.h"

#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/base/status.h"
#include "core/navigation/surroundings.h"
#include "core/sight/exposure.h"

// Clang fails to instantiate the templates that a cloned member uses, and TSan starts too late for
// the loader to choose a clone.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define SKULK_WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define SKULK_WITH_WIDE_VECTORS
#endif

namespace skulk {
namespace {

constexpr int kMoves = 30;

// GCC maps these onto whatever vectors the target has; each lane rounds alike on all of them.
using PerHeading = float __attribute__((vector_size(kHeadings * sizeof(float))));
using PackedPerHeading = int16_t __attribute__((vector_size(kHeadings * sizeof(int16_t))));
using WholePerHeading = int32_t __attribute__((vector_size(kHeadings * sizeof(int32_t))));

// What an observer at one node may do next.
struct Choices {
  std::array<uint32_t, kHeadings> states;  // Its node and heading after going each way.
  uint8_t open = 0;                        // A bit for each way that it can go.
};

std::vector<Choices> ChoicesOf(const Scene& scene, const Roadmap& observers, double move_length) {
  const std::vector<Point>& nodes = observers.nodes();
  std::vector<Choices> all(nodes.size());
  Surroundings around;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    Choices& choices = all[node];
    std::array<double, kHeadings> least_miss;
    least_miss.fill(0.8 * move_length);
    around.Reset(std::array{&scene}, nodes[node], 1.8 * move_length, 0);
    observers.ForEachWithin(nodes[node], 1.8 * move_length, [&](uint32_t other) {
      if (other == node || !around.AllowsMoveTo(nodes[other])) return;
      for (int heading = 0; heading < kHeadings; ++heading) {
        const Point aim = nodes[node] + DirectionOf(heading * kDegreesPerHeading) * move_length;
        if (Distance(aim, nodes[other]) >= least_miss[heading]) continue;
        least_miss[heading] = Distance(aim, nodes[other]);
        choices.states[heading] = other * kHeadings + heading;
        choices.open |= 1 << heading;
      }
    });
    // With nowhere to go it turns on the spot. A way that is shut repeats one that is open.
    const int some_way = std::countr_zero(choices.open);
    for (int heading = 0; heading < kHeadings; ++heading) {
      if (choices.open >> heading & 1) continue;
      choices.states[heading] =
          choices.open == 0 ? node * kHeadings + heading : choices.states[some_way];
    }
    if (choices.open == 0) choices.open = UINT8_MAX;
  }
  return all;
}

// For each set of open ways and each way, its chance by present heading. Observers keep their
// course.
using Turns = std::array<PerHeading, kHeadings>;
std::vector<Turns> TurnChances() {
  std::vector<Turns> chances(UINT8_MAX + 1);
  for (int open = 1; open <= UINT8_MAX; ++open) {
    PerHeading total = {};
    for (int way = 0; way < kHeadings; ++way) {
      for (int heading = 0; heading < kHeadings; ++heading) {
        const double cosine = DirectionOf((way - heading) * kDegreesPerHeading).x;
        chances[open][way][heading] = (open >> way & 1) * (std::exp(4 * (cosine - 1)) + 0.01);
      }
      total += chances[open][way];
    }
    for (PerHeading& chance : chances[open]) chance /= total;
  }
  return chances;
}

// How safe one hider node is from one observer node, before anyone moves.
struct Safety {
  uint8_t seen = 0;   // A bit for each heading.
  uint8_t moves = 0;  // That the observer needs to get a line of sight.
};

class Game {
 public:
  Game(const SightMap& map, const Scene& scene, const TableKey& key, const Roadmap& hiders,
       const Links& links, const Roadmap& observers, const Context& context)
      : hider_count_(hiders.nodes().size()),
        links_(links),
        choices_(ChoicesOf(scene, observers, ObserverMoveOf(key))),
        safety_(hider_count_ * choices_.size()) {
    tbb::parallel_for(size_t{0}, choices_.size(), [&](size_t observer) {
      if (context.is_cancelled()) return;
      Look(Viewer(map, scene, key.stance), key, hiders, observer, observers.nodes()[observer]);
    });
    tbb::parallel_for(size_t{0}, hider_count_, [&](size_t hider) { CountMoves(hider); });
    for (int moves = 0; moves <= UINT8_MAX; ++moves) {
      soft_safety_[moves] = 1 - 0.25 * std::exp(-moves / 0.7) - 0.015 * std::exp(-moves / 4.0);
      for (int heading = 0; heading < kHeadings; ++heading)
        unseen_[moves][heading] = 1 - (moves >> heading & 1);
    }
  }

  absl::StatusOr<std::vector<int16_t>> Solve(const Context& context) const {
    std::vector<int16_t> later(hider_count_ * choices_.size() * kHeadings, INT16_MAX);
    std::vector<int16_t> earlier(later.size());
    for (int move = 0; move < kMoves; ++move) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      tbb::parallel_for(size_t{0}, hider_count_,
                        [&](size_t hider) { StepBack(hider, later.data(), earlier.data()); });
      std::swap(later, earlier);
    }
    Transpose(later, earlier);
    return earlier;
  }

 private:
  void Look(Viewer viewer, const TableKey& key, const Roadmap& hiders, size_t observer, Point eye) {
    const Exposure exposure(
        {std::make_shared<Exposure::Outline>(viewer, Observer{eye, 0, {360, key.range}})});
    const double least_cosine = DirectionOf(key.field_of_view / 2).x;
    std::array<Point, kHeadings> ahead;
    for (int heading = 0; heading < kHeadings; ++heading)
      ahead[heading] = DirectionOf(heading * kDegreesPerHeading);
    for (size_t hider = 0; hider < hider_count_; ++hider) {
      Safety& safety = safety_[hider * choices_.size() + observer];
      if (exposure.Hides(hiders.nodes()[hider], key.radius)) {
        safety.moves = UINT8_MAX;
        continue;
      }
      const Point ray = hiders.nodes()[hider] - eye;
      for (int heading = 0; heading < kHeadings; ++heading) {
        if (key.field_of_view == 360 || Dot(ray, ahead[heading]) >= least_cosine * Length(ray)) {
          safety.seen |= 1 << heading;
        }
      }
    }
  }

  // A step reads every hider node of a few states, which it can then do in order.
  void Transpose(const std::vector<int16_t>& by_hider, std::vector<int16_t>& by_state) const {
    constexpr size_t kBlock = 32;
    const size_t states = choices_.size() * kHeadings;
    tbb::parallel_for(size_t{0}, hider_count_, kBlock, [&](size_t first) {
      for (size_t state = 0; state < states; ++state) {
        for (size_t hider = first; hider < std::min(first + kBlock, hider_count_); ++hider) {
          by_state[state * hider_count_ + hider] = by_hider[hider * states + state];
        }
      }
    });
  }

  void CountMoves(size_t hider) {
    Safety* const safety = &safety_[hider * choices_.size()];
    std::vector<uint32_t> frontier;
    for (uint32_t node = 0; node < choices_.size(); ++node) {
      if (safety[node].moves == 0) frontier.push_back(node);
    }
    for (size_t i = 0; i < frontier.size(); ++i) {
      const int moves = safety[frontier[i]].moves + 1;
      for (const uint32_t state : choices_[frontier[i]].states) {
        if (std::cmp_greater_equal(moves, safety[state / kHeadings].moves)) continue;
        safety[state / kHeadings].moves = moves;
        frontier.push_back(state / kHeadings);
      }
    }
  }

  // The observer picks a way, and the hider, who sees which, the best of its links.
  SKULK_WITH_WIDE_VECTORS void StepBack(size_t hider, const int16_t* later,
                                        int16_t* earlier) const {
    const size_t states = choices_.size() * kHeadings;
    std::vector<int16_t> best(states);
    for (const uint16_t link : links_[hider]) {
      for (size_t state = 0; state < states; ++state) {
        best[state] = std::max(best[state], later[link * states + state]);
      }
    }
    for (size_t observer = 0; observer < choices_.size(); ++observer) {
      const Choices& choices = choices_[observer];
      PerHeading mean = {};
      float least = kFullValue;
      for (int way = 0; way < kHeadings; ++way) {
        const float value = best[choices.states[way]];
        mean += chances_[choices.open][way] * value;
        least = std::min(least, value);
      }
      const Safety safety = safety_[hider * choices_.size() + observer];
      const PerHeading value = unseen_[safety.seen] * soft_safety_[safety.moves] *
                               (0.02F * kFullValue + 0.98F * (0.9F * mean + 0.1F * least));
      const auto packed = __builtin_convertvector(__builtin_convertvector(value, WholePerHeading),
                                                  PackedPerHeading);
      std::memcpy(&earlier[hider * states + observer * kHeadings], &packed, sizeof(packed));
    }
  }

  size_t hider_count_;
  const Links& links_;
  std::vector<Choices> choices_;
  std::vector<Safety> safety_;  // By hider node and observer node.
  std::vector<Turns> chances_ = TurnChances();
  std::array<float, UINT8_MAX + 1> soft_safety_;  // By Safety::moves.
  std::array<PerHeading, UINT8_MAX + 1> unseen_;  // By Safety::seen.
};

}  // namespace

absl::StatusOr<std::vector<int16_t>> SolveTableGame(const SightMap& map, const Scene& scene,
                                                    const TableKey& key, const Roadmap& hiders,
                                                    const Links& links, const Roadmap& observers,
                                                    const Context& context) {
  return Game(map, scene, key, hiders, links, observers, context).Solve(context);
}

}  // namespace skulk
