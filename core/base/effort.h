#pragma once

#include <cstdint>

namespace skulk {

// A work budget. It counts operations, not time, so that an answer never depends on the machine.
class Effort {
 public:
  explicit Effort(int64_t operations) : left_(operations) {}

  void Spend(int64_t operations) { left_ -= operations; }
  // Gives `work` an effort of its own, which is a share of what is left.
  template <typename Work>
  auto Lend(double share, Work work) {
    const auto lent = static_cast<int64_t>(static_cast<double>(left_) * share);
    Effort part(lent);
    auto result = work(part);
    Spend(lent - part.left_);
    return result;
  }
  bool IsSpent() const { return left_ < 0; }

  // For when a lent effort ran out, and that made the answer worse.
  void NoteCutShort() { was_cut_short_ = true; }
  bool WasCutShort() const { return was_cut_short_ || IsSpent(); }

 private:
  int64_t left_;
  bool was_cut_short_ = false;
};

}  // namespace skulk
