#pragma once

#include <absl/container/node_hash_map.h>

#include <array>
#include <bitset>
#include <optional>

#include "core/base/limits.h"
#include "core/sight/exposure.h"

namespace skulk {

// Some of a list's observers, by index.
using ObserverSet = std::bitset<kMaxObservers>;

// The exposure to any few of one moment's observers, with each view worked out at most once. For
// one thread. The map and the scene must outlive it.
class ExposureCache {
 public:
  ExposureCache(const SightMap& map, const Scene& scene, std::vector<Observer> observers)
      : map_(map), scene_(scene), observers_(std::move(observers)) {}

  std::span<const Observer> observers() const { return observers_; }

  // The result lasts as long as the cache.
  const Exposure& To(const ObserverSet& some, Stance stance);

 private:
  struct ForStance {
    std::optional<Viewer> viewer;
    Exposure::Outlines outlines;  // By observer; null until needed.
    absl::node_hash_map<ObserverSet, Exposure> exposures;
    const std::pair<const ObserverSet, Exposure>* last = nullptr;  // Most ask for the same.
  };

  const SightMap& map_;
  const Scene& scene_;
  std::vector<Observer> observers_;
  std::array<ForStance, 2> stances_;
};

}  // namespace skulk
