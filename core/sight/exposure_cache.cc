#include "core/sight/exposure_cache.h"

namespace skulk {

const Exposure& ExposureCache::To(const ObserverSet& some, Stance stance) {
  auto& [viewer, outlines, exposures, last] = stances_[static_cast<int>(stance)];
  if (last != nullptr && last->first == some) return last->second;
  if (const auto known = exposures.find(some); known != exposures.end()) {
    last = &*known;
    return last->second;
  }
  Viewer& looking = viewer ? *viewer : viewer.emplace(map_, scene_, stance);
  outlines.resize(observers_.size());
  Exposure::Outlines chosen;
  for (size_t i = 0; i < observers_.size(); ++i) {
    if (!some[i]) continue;
    if (!outlines[i]) outlines[i] = std::make_shared<Exposure::Outline>(looking, observers_[i]);
    chosen.push_back(outlines[i]);
  }
  return exposures.try_emplace(some, std::move(chosen)).first->second;
}

}  // namespace skulk
