#include "core/perception/network.h"

#include <numbers>

namespace skulk {

// Each hidden unit is one reason to be slow in noticing, and its weight says how good a reason.
const Network& Network::Default() {
  constexpr float kCentralVision = std::numbers::pi_v<float> / 6;
  constexpr float kGlimpse = 0.1F;
  static const Network network({{Eigen::MatrixXf{{1, 0, 0},    // It is far,
                                                 {0, 1, 0},    // out to the side,
                                                 {0, 0, -1},   // partly covered,
                                                 {0, 0, -1}},  // or not seen at all.
                                 Eigen::Vector4f(0, -kCentralVision, 1, kGlimpse)},
                                {Eigen::MatrixXf{{-5, -3, -3, -100}}, Eigen::VectorXf{{3}}}});
  return network;
}

// A product of whole matrices would sum in an order that depends on their sizes.
std::vector<double> Network::RatesOf(std::span<const Cues> cues) const {
  std::vector<Eigen::VectorXf> values(layers_.size() + 1);
  std::vector<double> rates;
  rates.reserve(cues.size());
  for (const auto& [distance, bearing, sight] : cues) {
    values[0] = Eigen::Vector3d(distance, bearing, sight).cast<float>();
    for (size_t i = 0; i < layers_.size(); ++i) {
      values[i + 1] = layers_[i].biases;
      for (Eigen::Index input = 0; input < values[i].size(); ++input) {
        // Adding nothing for what is not above zero is the ReLU. No cue is below zero.
        if (values[i][input] > 0) values[i + 1] += layers_[i].weights.col(input) * values[i][input];
      }
    }
    rates.push_back(1 / (1 + std::exp(-double{values.back()[0]})));
  }
  return rates;
}

}  // namespace skulk
