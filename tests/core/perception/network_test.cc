#include <hwy/targets.h>

#include "core/perception/awareness.h"
#include "core/perception/network_bytes.h"
#include "core/perception/passes.h"
#include "tests/reference/slow_network.h"
#include "tests/support.h"

namespace skulk {
namespace {

using reference::Layers;
using reference::RandomCues;
using reference::RandomLayers;
using reference::SlowRate;

TEST(Network, AgreesWithPlainSumsWhateverTheBatchAndTheVectors) {
  std::mt19937 random(1);
  for (const std::vector<int>& widths : {std::vector{3, 16, 32, 64, 1}, {3, 7, 1, 13, 1}, {3, 1}}) {
    const Layers layers = RandomLayers(widths, random);
    const std::vector<Cues> cues = RandomCues(203, random);
    const Network network(layers);
    const std::vector<double> rates = network.RatesOf(cues);
    for (size_t i = 0; i < cues.size(); ++i) {
      ASSERT_NEAR(rates[i], SlowRate(layers, cues[i]), 1e-6);
      ASSERT_EQ(rates[i], network.RatesOf({&cues[i], 1})[0]);
    }
    EXPECT_GT(std::ranges::max(rates), std::ranges::min(rates));
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(network.RatesOf(cues), rates) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Network, ByDefaultNoticesWhatIsNearAheadAndInSight) {
  const auto rate = [](Cues cues) { return Network::Default().RatesOf({&cues, 1})[0]; };
  EXPECT_GT(rate({0.1, 0, 1}), 0.9);
  EXPECT_LT(rate({0.5, 0, 1}), rate({0.1, 0, 1}));
  EXPECT_LT(rate({0.1, 1.2, 1}), rate({0.1, 0, 1}));
  EXPECT_LT(rate({0.1, 0, 0.3}), rate({0.1, 0, 1}));
  for (const Cues unnoticed : {Cues{1, 0, 1}, Cues{0, 2.1, 1}, Cues{0, 0, 0}}) {
    EXPECT_LT(rate(unnoticed), Attention().least_rate);
  }
}

TEST(Network, HasTheGradientThatDifferencesGive) {
  std::mt19937 random(2);
  Layers layers = RandomLayers({3, 16, 32, 64, 1}, random);
  const std::vector<Cues> cues = RandomCues(19, random);
  std::vector<double> labels;
  Passes passes(layers);
  passes.inputs().resize(std::ssize(cues), kCueCount);
  for (const auto& [distance, bearing, sight] : cues) {
    passes.inputs().row(std::ssize(labels)) =
        Eigen::RowVector3d(distance, bearing, sight).cast<float>();
    labels.push_back(random() / 0x1p32);
  }
  const auto slow_loss = [&] {
    double sum = 0;
    for (size_t i = 0; i < cues.size(); ++i)
      sum += std::pow(SlowRate(layers, cues[i]) - labels[i], 2);
    return sum / static_cast<double>(cues.size());
  };
  Layers gradient;
  passes.Forward();
  EXPECT_NEAR(passes.Backward(labels, gradient), slow_loss(), 1e-6);

  int steep = 0;
  const auto check = [&](auto& values, const auto& slopes) {
    ASSERT_EQ(values.size(), slopes.size());
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      // So small a change takes no unit across the bend of its ReLU.
      const float value = values(i);
      const double high = values(i) = value + 1e-6F;
      const double high_loss = slow_loss();
      const double low = values(i) = value - 1e-6F;
      const double slope = (high_loss - slow_loss()) / (high - low);
      values(i) = value;
      ASSERT_NEAR(slopes(i), slope, 1e-7 + 1e-4 * std::abs(slope));
      if (std::abs(slope) > 1e-4) ++steep;
    }
  };
  for (size_t i = 0; i < layers.size(); ++i) {
    SCOPED_TRACE(i);
    check(layers[i].weights, gradient[i].weights);
    check(layers[i].biases, gradient[i].biases);
  }
  EXPECT_GT(steep, 500);
}

TEST(Network, RefusesLayersThatAreNoModel) {
  std::mt19937 random(3);
  const auto checked = [&](const std::vector<int>& widths) {
    return Network::Checked(RandomLayers(widths, random));
  };
  EXPECT_THAT(checked({3}), IsInvalid("no layers"));
  EXPECT_THAT(checked({4, 8, 1}), IsInvalid("takes 4 values"));
  EXPECT_THAT(checked({3, 8, 2}), IsInvalid("gives 2 values"));
  EXPECT_THAT(checked({3, 1025, 1}), IsTooLarge("layer 1 has 1025 units"));
  EXPECT_THAT(checked({3, 400, 400, 1}), IsTooLarge("162401 weights"));
  Layers layers = RandomLayers({3, 8, 8, 1}, random);
  layers[0].weights *= 1e20F;
  layers[1].weights *= 1e20F;
  EXPECT_THAT(Network::Checked(layers), IsInvalid("layer 2 has weights so large"));
  layers[0].biases[3] = NAN;
  EXPECT_THAT(Network::Checked(layers), IsInvalid("layer 1 has a weight or a bias that is not"));
  layers[1].weights.resize(8, 7);
  EXPECT_THAT(Network::Checked(layers), IsInvalid("layer 2 takes 7 values"));
}

TEST(ModelId, IsPinnedAndFollowsTheWeightsAlone) {
  Layers layers = {{Eigen::MatrixXf{{1, 2, 3}, {-4, 0.5, 0}}, Eigen::Vector2f(0.25, -1)},
                   {Eigen::MatrixXf{{7, -8}}, Eigen::VectorXf{{9}}}};
  const std::string id = "9e0534b395ff9043ff82ae1beaea6f24529152ac30419b551d9e36c1bb9ac611";
  EXPECT_EQ(ModelId(Network(layers)), id);
  layers[0].weights(1, 2) = -0.0F;
  EXPECT_EQ(ModelId(Network(layers)), id);
  layers[1].biases[0] = std::nextafter(9.0F, 10.0F);
  EXPECT_NE(ModelId(Network(layers)), id);
}

TEST(NetworkBytes, ComeBackWholeOrNotAtAll) {
  std::mt19937 random(4);
  const Network network(RandomLayers({3, 5, 2, 1}, random));
  const std::vector<Cues> cues = RandomCues(20, random);
  const std::string bytes = EncodeNetwork(network);
  EXPECT_EQ(DecodeNetwork(bytes)->RatesOf(cues), network.RatesOf(cues));
  for (size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_THAT(DecodeNetwork(bytes.substr(0, size)),
                FailsWith(absl::StatusCode::kDataLoss, "damaged"));
  }
}

}  // namespace
}  // namespace skulk
