#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace skulk {

// The triangles that a search has reached, each once and in order. Its cost follows their number,
// not the mesh's size.
class Flood {
 public:
  void Restart(uint32_t triangle) {
    triangles_.assign(1, triangle);
    if (!many_.empty()) many_.clear();
  }

  void Reach(uint32_t triangle) {
    if (IsNew(triangle)) triangles_.push_back(triangle);
  }

  size_t size() const { return triangles_.size(); }
  uint32_t operator[](size_t index) const { return triangles_[index]; }

 private:
  bool IsNew(uint32_t triangle) {
    constexpr size_t kFew = 32;
    if (triangles_.size() < kFew) return std::ranges::count(triangles_, triangle) == 0;
    if (many_.empty()) many_.insert(triangles_.begin(), triangles_.end());
    return many_.insert(triangle).second;
  }

  std::vector<uint32_t> triangles_;
  absl::flat_hash_set<uint32_t> many_;  // The same, once there are too many to scan.
};

}  // namespace skulk
