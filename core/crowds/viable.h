// The cells that a hider who lasts could be on.
#pragma once

#include "core/base/status.h"
#include "core/crowds/spreader.h"

namespace skulk {

// For each step, the cells on some path from the first step to the last.
inline absl::StatusOr<std::vector<PlaceSet>> FindViable(const StepGraph& graph,
                                                        const Context& context) {
  const int last = graph.steps() - 1;
  Spreader spreader(graph);
  std::vector<uint64_t> words(WordsPerStep(graph));
  std::vector<PlaceSet> viable(graph.steps(), PlaceSet(graph.end()));
  viable[last] = graph.HiddenAt(last);
  const auto keep_joined = [&](int step, const PlaceSet& among, int other) {
    CopyWords(viable[other], words);
    const std::vector<PlaceWord> others = WordsOf(words);
    CopyWords(among, words);
    viable[step] = PlaceSet(graph.end());
    for (const auto [word, bits] : spreader.Take(others, std::min(step, other), words)) {
      viable[step].AddWord(word, bits);
    }
    return context.CheckCancelled();
  };
  for (int step = last - 1; step >= 0; --step) {
    SKULK_RETURN_IF_ERROR(keep_joined(step, graph.HiddenAt(step), step + 1));
  }
  for (int step = 1; step <= last; ++step) {
    SKULK_RETURN_IF_ERROR(keep_joined(step, viable[step], step - 1));
  }
  return viable;
}

}  // namespace skulk
