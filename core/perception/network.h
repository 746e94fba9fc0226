// A feed-forward network from cues to a rate of detection, as in Estgren's paper.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "core/perception/cues.h"

namespace skulk {

class Network {
 public:
  struct Layer {
    Eigen::MatrixXf weights;  // A row for each output.
    Eigen::VectorXf biases;
  };

  // The first takes distance, bearing and sight, each other takes the outputs of the one before,
  // and the last has one output. A ReLU follows each but the last, and a sigmoid that.
  explicit Network(std::vector<Layer> layers) : layers_(std::move(layers)) {}

  // Notices what is near, ahead and in plain sight soonest, and nothing that is out of sight.
  static const Network& Default();

  // From 0 to 1. Each depends on its own cues alone, to the last bit.
  std::vector<double> RatesOf(std::span<const Cues> cues) const;

 private:
  std::vector<Layer> layers_;
};

}  // namespace skulk
