// Boost's Boykov-Kolmogorov on a graph that has every edge built.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace skulk::reference {

struct LayeredGraph {
  uint32_t vertices = 0;
  std::vector<uint32_t> firsts;
  std::vector<uint32_t> lasts;
  std::vector<std::pair<uint32_t, uint32_t>> edges;
};

// It is kept as compressed rows, the leanest that Boost offers.
class ExplicitFlow {
 public:
  explicit ExplicitFlow(const LayeredGraph& layers);
  ~ExplicitFlow();

  // The most paths from a first vertex to a last that share no vertex.
  int Solve();

 private:
  struct Network;

  std::unique_ptr<Network> network_;
};

}  // namespace skulk::reference
