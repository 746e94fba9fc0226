// How a match's page packs what changes from frame to frame. web/match/trace.js reads it back.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/geometry/discs.h"
#include "core/match/tick.h"
#include "server/report/page/drawing.h"

namespace skulk::page {

// The numbers that describe something at one frame.
class Row {
 public:
  explicit Row(const Lattice& lattice) : lattice_(&lattice) {}

  Row& Add(int64_t number) {
    numbers_.push_back(static_cast<int32_t>(number));
    return *this;
  }

  // An invalid agent's numbers may be anything.
  Row& AddRounded(double number) {
    constexpr double kLargest = 4 * Lattice::kExtent;
    return Add(std::isnan(number) ? 0 : std::lround(std::clamp(number, -kLargest, kLargest)));
  }

  Row& AddPlace(std::optional<Point> point) {
    if (!point) return Add(kNowhere).Add(kNowhere);
    const Point place = lattice_->Place(*point);
    return AddRounded(place.x).AddRounded(place.y);
  }

  Row& AddLength(double length) { return AddRounded(length / lattice_->spacing()); }
  Row& AddAngle(double degrees) { return AddRounded(10 * std::remainder(degrees, 360)); }

  Row& AddDisc(std::optional<Disc> disc) {
    if (!disc || std::isinf(disc->radius)) return AddPlace(std::nullopt).Add(0);
    return AddPlace(disc->centre).AddLength(disc->radius);
  }

  // Those after the end of the step.
  Row& AddWay(const Waypoints& waypoints) {
    for (size_t i = 1; i < kMostWaypoints; ++i) {
      AddPlace(i < waypoints.size() ? std::optional(waypoints[i].position) : std::nullopt);
    }
    return *this;
  }

  std::span<const int32_t> numbers() const { return numbers_; }

 private:
  // No point is drawn there, so it can stand for none.
  static constexpr int32_t kNowhere = -(1 << 21);

  const Lattice* lattice_;
  std::vector<int32_t> numbers_;
};

// One thing's rows through the frames. Only those that differ from the row before are kept.
class Trace {
 public:
  // Returns the bytes that it took.
  int64_t Set(int frame, const Row& row) {
    const std::span<const int32_t> numbers = row.numbers();
    const bool goes_on = !spans_.empty() && spans_.back() == frame;
    if (goes_on && std::ranges::equal(numbers, std::span(rows_).last(numbers.size()))) {
      ++spans_.back();
      return 0;
    }
    spans_.insert(spans_.end(), {frame, frame + 1});
    rows_.insert(rows_.end(), numbers.begin(), numbers.end());
    return 4 * (2 + std::ssize(numbers));
  }

  Json Embed(Document& document) const {
    if (spans_.empty()) return nullptr;
    return {{"spans", document.AddNumbers(spans_, 1)},
            {"rows", document.AddNumbers(rows_, 2 * rows_.size() / spans_.size())}};
  }

 private:
  std::vector<int32_t> spans_;  // For each row, its first frame and the one after its last.
  std::vector<int32_t> rows_;
};

// Values that rows name by number. The empty one is 0.
template <typename Value>
class Glossary {
 public:
  int NumberOf(const Value& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, numbers_.size());
    if (is_new) bytes_ += 100 + 2 * value.size() * sizeof(value[0]);
    return entry->second;
  }

  int64_t bytes() const { return bytes_; }

  Json Embed() const {
    Json values(numbers_.size(), nullptr);
    for (const auto& [value, number] : numbers_) values[number] = value;
    return values;
  }

 private:
  absl::flat_hash_map<Value, int> numbers_ = {{Value(), 0}};
  int64_t bytes_ = 0;
};

// Shapes that a tick brings with it, which are drawn anew only when they change.
class Props {
 public:
  using Shapes = std::vector<std::pair<int, Ring>>;  // Each has one of `kinds` kinds.

  Props(const Lattice& lattice, int kinds) : drawing_(lattice), kinds_(kinds) {}

  // Returns the group of the first kind, which those of the others follow.
  int Show(Shapes shapes) {
    if (shapes == shown_) return group_;
    group_ += kinds_;
    for (const auto& [kind, ring] : shapes) {
      drawing_.AddRing(group_ + kind, ring);
      bytes_ += 64 + 24 * std::ssize(ring);
    }
    shown_ = std::move(shapes);
    return group_;
  }

  int64_t bytes() const { return bytes_; }
  const Drawing& drawing() const { return drawing_; }

 private:
  Drawing drawing_;
  int kinds_;
  int group_ = 0;
  Shapes shown_;
  int64_t bytes_ = 0;
};

}  // namespace skulk::page
