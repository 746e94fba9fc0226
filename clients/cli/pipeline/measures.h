// What a budget can be about, and how to read it from an analysis.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "skulk/v1/findings.pb.h"

namespace skulk::cli {

struct Answers {
  v1::AnalysisResult result;  // Without its lists of steps.
  v1::Findings findings;
};

// The ends differ where the analysis gives only bounds.
struct Reading {
  double low = 0;
  double high = 0;
  std::string detail;  // Where to look, or why it is not known.

  bool IsExact() const { return low == high; }
};

struct Measure;

// A measure of one strategy or path, if it is about one.
struct Quantity {
  const Measure* measure = nullptr;
  v1::Strategy strategy = v1::STRATEGY_OPTIMAL;
  int path = 0;         // Among the spec's questions.
  double deadline = 0;  // Of that path, if it has one.
  std::string label;    // For people, and its key in a baseline.

  // Whether it is about hiders who may move.
  bool Moves() const;
  // If the answers have a recheck, only the share that this confirms counts.
  Reading ReadFrom(const Answers& answers) const;
};

struct Measure {
  enum class Unit { kShare, kArea, kCount, kSeconds, kYesOrNo };
  enum class Need {
    kStrategy,
    kNeverSeen,
    kSpots,
    kAmbushes,
    kArrival,
    kLongestLife,
    kCapacity,
    kUncertainty,
  };

  std::string_view name;
  Unit unit;
  Need need;
  Reading (*read)(const Answers&, const Quantity&);

  bool IsOfPath() const { return need == Need::kArrival || need == Need::kLongestLife; }
  std::string Format(double value) const;
  std::string Format(const Reading& reading) const;
};

std::span<const Measure> Measures();

}  // namespace skulk::cli
