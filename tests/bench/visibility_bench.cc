// Times one visibility polygon against CGAL's on a level, and prints the figures as JSON.
//
//   visibility_bench LEVEL
#include <random>

#include "core/sight/viewer.h"
#include "tests/bench/harness.h"
#include "tests/reference/cgal_visibility.h"

namespace skulk::bench {
namespace {

constexpr int kEyes = 10'000;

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
  size_t vertices = 0;
  const double ours = BestSeconds(15, [&] {
    vertices = 0;
    for (const Point eye : eyes) vertices += viewer.Outline(eye).size();
  });
  const double theirs = BestSeconds(3, [&] {
    for (const Point eye : eyes) cgal.Compute(eye);
  });
  fmt::print(R"({{"skulk": {}, "cgal": {}, "vertices": {}}})", ours / kEyes, theirs / kEyes,
             vertices / kEyes);
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
