// The places of one step, 64 at a time.
#pragma once

#include <span>

#include "core/grid/step_graph.h"

namespace skulk {

// Some of the 64 places from 64 times `word` on.
struct PlaceWord {
  static PlaceWord Of(Place place) { return {place >> 6, uint64_t{1} << (place & 63)}; }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (uint64_t rest = bits; rest != 0; rest &= rest - 1) {
      visit(64 * word + std::countr_zero(rest));
    }
  }

  int word;
  uint64_t bits;
};

// A list that leaves out empty words without a branch, for none could be predicted.
class WordList {
 public:
  explicit WordList(int capacity) : room_(capacity + 1), end_(room_.data()) {}
  WordList(const WordList&) = delete;
  WordList& operator=(const WordList&) = delete;

  std::span<const PlaceWord> place_words() const { return {room_.data(), end_}; }

  void Add(PlaceWord place_word) {
    *end_ = place_word;
    end_ += place_word.bits != 0 ? 1 : 0;
  }
  void Clear() { end_ = room_.data(); }

 private:
  std::vector<PlaceWord> room_;
  PlaceWord* end_;
};

// With one to spare, so that a window may begin at any place.
inline int WordsPerStep(const StepGraph& graph) { return graph.end() / 64 + 2; }

inline void CopyWords(const PlaceSet& places, std::span<uint64_t> words) {
  for (int word = 0; word < std::ssize(words); ++word) words[word] = places.From(64 * word);
}

// In order.
inline std::vector<PlaceWord> WordsOf(std::span<const uint64_t> words) {
  std::vector<PlaceWord> place_words;
  for (int word = 0; word < std::ssize(words); ++word) {
    if (words[word] != 0) place_words.push_back({word, words[word]});
  }
  return place_words;
}

// In order.
inline std::vector<Place> PlacesOf(std::span<const uint64_t> words) {
  std::vector<Place> places;
  for (const PlaceWord place_word : WordsOf(words)) {
    place_word.ForEach([&](Place place) { places.push_back(place); });
  }
  return places;
}

}  // namespace skulk
