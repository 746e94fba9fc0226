// Makes every move from many cells at once, by shifting whole words of them.
#pragma once

#include <algorithm>

#include "core/crowds/place_word.h"

namespace skulk {

class Spreader {
 public:
  explicit Spreader(const StepGraph& graph)
      : graph_(graph),
        words_(WordsPerStep(graph)),
        row_(graph.Moved(0, {.rows = 1})),
        corner_(graph.PlaceOf({0, 0})),
        margin_(corner_ / 64 + 3),
        sources_(words_ + 2 * margin_),
        spread_(sources_),
        spare_(sources_),
        taken_(words_) {
    if (graph.steps() == 1) return;
    PlanShifts();
    FindHindered();
  }

  // The words that it has gone over so far.
  int64_t work() const { return work_; }

  // Takes from `among` the places that are one move from some of `from` between `step` and the
  // next, either way. They are in order, and last until the next call.
  std::span<const PlaceWord> Take(std::span<const PlaceWord> from, int step,
                                  std::span<uint64_t> among) {
    if (from.empty()) return {};
    const uint64_t* const hindered = hindered_[graph_.LegalityAt(step)].data();
    uint64_t* const sources = &sources_[margin_];
    int first = words_;
    int last = 0;
    for (const auto [word, bits] : from) {
      sources[word] |= bits & ~hindered[word];
      first = std::min(first, word);
      last = std::max(last, word);
    }
    first = std::max(64 * first - corner_, 0) / 64;
    last = std::min((64 * last + 63 + corner_) / 64, words_ - 1);
    work_ += last - first + 1;

    SpreadSources(margin_ + first, margin_ + last);
    for (const auto [word, bits] : from) {
      sources[word] = 0;
      PlaceWord{word, bits & hindered[word]}.ForEach([&](Place place) { SpreadOne(place, step); });
    }

    const uint64_t* const spread = &spread_[margin_];
    taken_.Clear();
    for (int word = first; word <= last; ++word) {
      const uint64_t bits = spread[word] & among[word];
      among[word] ^= bits;
      taken_.Add({word, bits});
    }
    return taken_.place_words();
  }

 private:
  using TwoWords = uint64_t __attribute__((vector_size(16)));

  // Adds to the spread a copy that is so many places lower, and one that is as many higher.
  struct Shift {
    int places;
    bool is_of_sources;  // Or else of the spread so far.
  };

  // The moves make a disc. Its rows are added from the middle outwards, and each is widened by all
  // the shifts of one place that follow it.
  void PlanShifts() {
    const std::span<const uint64_t> rows = graph_.EveryMove().subspan(graph_.reach());
    const auto half_width = [&](size_t row) {
      return row < rows.size() ? std::popcount(rows[row]) / 2 : 0;
    };
    for (int row = 0; row < std::ssize(rows) && rows[row] != 0; ++row) {
      if (row > 0) shifts_.push_back({row * row_, true});
      shifts_.insert(shifts_.end(), half_width(row) - half_width(row + 1), {1, false});
    }
    if (shifts_.empty()) shifts_.push_back({0, true});
  }

  // A move that ends on no cell does no harm, so most cells beside a wall are not hindered.
  void FindHindered() {
    PlaceSet cells(graph_.end());
    for (int step = 0; step < graph_.steps(); ++step) {
      const PlaceSet& hidden = graph_.HiddenAt(step);
      for (int word = 0; word < words_; ++word) cells.AddWord(word, hidden.From(64 * word));
    }
    const std::vector<Place> places = cells.List();
    hindered_.resize(graph_.legalities());
    for (int step = 0; step + 1 < graph_.steps(); ++step) {
      std::vector<uint64_t>& hindered = hindered_[graph_.LegalityAt(step)];
      if (!hindered.empty()) continue;
      hindered.resize(words_);
      for (const Place place : places) {
        if (IsHindered(place, step, cells)) hindered[place >> 6] |= PlaceWord::Of(place).bits;
      }
    }
  }

  bool IsHindered(Place place, int step, const PlaceSet& cells) const {
    const std::span<const uint64_t> every = graph_.EveryMove();
    const std::span<const uint64_t> legal = graph_.MovesFrom(place, step);
    Place first = place - corner_;
    for (size_t row = 0; row < every.size(); ++row, first += row_) {
      if ((cells.From(first) & every[row] & ~legal[row]) != 0) return true;
    }
    return false;
  }

  void SpreadOne(Place place, int step) {
    Place first = place - corner_;
    for (const uint64_t moves : graph_.MovesFrom(place, step)) {
      uint64_t* const words = &spread_[margin_ + (first >> 6)];
      words[0] |= moves << (first & 63);
      words[1] |= moves >> 1 >> (63 - (first & 63));
      first += row_;
    }
  }

  // Only these words of the spread are right afterwards, and all of it must fall within them.
  void SpreadSources(int first, int last) {
    const uint64_t* so_far = sources_.data();
    for (const auto [places, is_of_sources] : shifts_) {
      const uint64_t* const shifted = is_of_sources ? sources_.data() : so_far;
      const uint64_t* const lower = shifted - places / 64;
      const uint64_t* const higher = shifted + places / 64;
      const int bits = places % 64;
      uint64_t* const sum = spare_.data();
      for (int word = first; word <= last; word += 2) {
        const TwoWords both = Load(so_far + word) | Load(lower + word) << bits |
                              Load(lower + word - 1) >> 1 >> (63 - bits) |
                              Load(higher + word) >> bits |
                              Load(higher + word + 1) << 1 << (63 - bits);
        std::memcpy(sum + word, &both, sizeof(both));
      }
      sum[first - 1] = sum[last + 1] = 0;
      spread_.swap(spare_);
      so_far = sum;
    }
  }

  static TwoWords Load(const uint64_t* first) {
    TwoWords words;
    std::memcpy(&words, first, sizeof(words));
    return words;
  }

  const StepGraph& graph_;
  int words_;
  int row_;     // In places.
  int corner_;  // In places, from a cell to the farthest corner of its moves.
  int margin_;  // In words, at each end of the three sets below, so that no shift reads past them.
  std::vector<uint64_t> sources_;  // Empty between calls.
  std::vector<uint64_t> spread_;
  std::vector<uint64_t> spare_;
  WordList taken_;
  std::vector<Shift> shifts_;
  // For each legality, the cells that lack some move, and so must be spread one at a time.
  std::vector<std::vector<uint64_t>> hindered_;
  int64_t work_ = 0;
};

}  // namespace skulk
