// What the picture and the command both call an edit.
#pragma once

#include <string>

#include "skulk/v1/report.pb.h"

namespace skulk {

// For the first 26.
inline std::string LetterOfEdit(int index) { return {static_cast<char>('A' + index)}; }

// "added wall".
inline std::string SummaryOf(const v1::LevelEdit& edit) {
  if (edit.kind() == v1::EDIT_KIND_CHANGED) return "changed " + edit.what();
  return (edit.kind() == v1::EDIT_KIND_ADDED ? "added " : "removed ") + edit.what();
}

}  // namespace skulk
