// A bit for each cell of each step, which can be read and written a word at a time.
#pragma once

#include <algorithm>

#include "core/crowds/place_word.h"

namespace skulk {

struct Vertex {
  int step;
  Place place;

  friend auto operator<=>(const Vertex&, const Vertex&) = default;
};

class VertexSet {
 public:
  explicit VertexSet(const StepGraph& graph)
      : words_per_step_(WordsPerStep(graph)), words_(Index(graph.steps())) {}
  VertexSet(const StepGraph& graph, std::span<const PlaceSet> by_step) : VertexSet(graph) {
    for (int step = 0; step < graph.steps(); ++step) CopyWords(by_step[step], At(step));
  }

  int64_t words() const { return std::ssize(words_); }
  std::span<uint64_t> At(int step) { return {&words_[Index(step)], Index(1)}; }
  std::span<const uint64_t> At(int step) const { return {&words_[Index(step)], Index(1)}; }

  bool Contains(Vertex vertex) const {
    const auto [word, bit] = PlaceWord::Of(vertex.place);
    return (At(vertex.step)[word] & bit) != 0;
  }
  void Add(Vertex vertex) {
    const auto [word, bit] = PlaceWord::Of(vertex.place);
    At(vertex.step)[word] |= bit;
  }
  void Remove(Vertex vertex) {
    const auto [word, bit] = PlaceWord::Of(vertex.place);
    At(vertex.step)[word] &= ~bit;
  }
  void Clear() { std::ranges::fill(words_, uint64_t{0}); }

  // A window is at least PlaceSet::kWindow places from `first` on, a bit each.
  uint64_t WindowFrom(Vertex first) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &std::as_bytes(At(first.step))[first.place >> 3], sizeof(bits));
    return bits >> (first.place & 7);
  }
  void RemoveWindow(Vertex first, uint64_t bits) {
    uint64_t* const words = &At(first.step)[first.place >> 6];
    words[0] &= ~(bits << (first.place & 63));
    words[1] &= ~(bits >> 1 >> (63 - (first.place & 63)));
  }

 private:
  size_t Index(int step) const { return static_cast<size_t>(step) * words_per_step_; }

  int words_per_step_;
  std::vector<uint64_t> words_;
};

}  // namespace skulk
