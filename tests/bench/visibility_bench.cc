// Times one visibility polygon against CGAL's on a level, and prints the figures as JSON.
//
//   visibility_bench LEVEL
#include <numeric>
#include <random>

#include "core/sight/viewer.h"
#include "tests/bench/harness.h"
#include "tests/reference/cgal_visibility.h"

namespace skulk::bench {
namespace {

constexpr int kEyes = 10'000;
constexpr int kRounds = 7;

// Keeps the best time of each batch of eyes over the rounds, which sheds a shared machine's noise.
class Stopwatch {
 public:
  template <typename Query>
  void Time(std::span<const Point> eyes, Query query) {
    for (double& best : best_) {
      best =
          std::min(best, BestSeconds(1, [&] { std::ranges::for_each(eyes.first(kBatch), query); }));
      eyes = eyes.subspan(kBatch);
    }
  }

  double SecondsPerEye() const { return std::reduce(best_.begin(), best_.end()) / kEyes; }

 private:
  static constexpr int kBatch = 500;
  std::vector<double> best_ = std::vector<double>(kEyes / kBatch, kInfinity);
};

std::vector<Point> UniformEyes(const Scene& scene) {
  std::mt19937_64 random(2016);
  const auto share = [&] { return std::ldexp(static_cast<double>(random() >> 11), -53); };
  const Box& bounds = scene.level().bounds();
  std::vector<Point> eyes;
  while (eyes.size() < kEyes) {
    const Point eye = bounds.min + Point{share() * bounds.Width(), share() * bounds.Height()};
    if (scene.IsClear(eye)) eyes.push_back(eye);
  }
  return eyes;
}

absl::Status Run(std::span<const std::string> arguments) {
  if (arguments.size() != 1) return InvalidArgument("usage: visibility_bench LEVEL");
  SKULK_ASSIGN_OR_RETURN(const auto level, LoadLevel(arguments[0]));
  const SightMap map(*level);
  const Scene scene(*level);
  Viewer viewer(map, scene, Stance::kStanding);
  reference::CgalVisibility cgal(scene);
  const std::vector<Point> eyes = UniformEyes(scene);

  for (const Point eye : eyes) {
    cgal.Compute(eye);
    const double area = SignedArea(viewer.Outline(eye));
    if (std::abs(area - cgal.Area()) > 1e-9 * area) {
      return FailedPrecondition("from {} the area is {}, and CGAL's {}", ToString(eye), area,
                                cgal.Area());
    }
  }
  Stopwatch ours;
  Stopwatch theirs;
  for (int round = 0; round < kRounds; ++round) {
    ours.Time(eyes, [&](Point eye) { viewer.Outline(eye); });
    theirs.Time(eyes, [&](Point eye) { cgal.Compute(eye); });
  }
  fmt::print(R"({{"skulk": {}, "cgal": {}}})", ours.SecondsPerEye(), theirs.SecondsPerEye());
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
