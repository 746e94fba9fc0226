#pragma once

#include <cstdint>

namespace skulk {

// A work budget. It counts operations, not time, so that an answer never depends on the machine.
class Effort {
 public:
  explicit Effort(int64_t operations) : left_(operations) {}

  void Spend(int64_t operations) { left_ -= operations; }
  // Takes a share of what is left away, for one part of the work.
  Effort Share(double share) {
    const auto operations = static_cast<int64_t>(static_cast<double>(left_) * share);
    Spend(operations);
    return Effort(operations);
  }
  bool IsSpent() const { return left_ < 0; }

 private:
  int64_t left_;
};

}  // namespace skulk
