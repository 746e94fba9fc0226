#include "core/navigation/roadmap.h"

#include <array>

#include "core/base/status.h"
#include "core/navigation/surroundings.h"

namespace skulk {
namespace {

// Off each corner, and then along each wall, at `clearance` from them.
std::vector<Point> PlacesByWalls(const Scene& scene, double clearance, double spacing) {
  std::vector<Point> corners;
  std::vector<Point> sides;
  for (const Segment& wall : scene.MovementBarriers()) {
    const double length = Length(wall.Direction());
    const Point along = wall.Direction() / length;
    const Point off = Point{-along.y, along.x} * clearance;
    // One of the two is inside a barrier, as the corner juts out or in.
    corners.push_back(wall.from + off - along * clearance);
    corners.push_back(wall.from + off + along * clearance);
    const int count = static_cast<int>(std::min(4 * length / spacing, 1e4));
    for (int i = 1; i < count; ++i) sides.push_back(wall.from + off + wall.Direction() * i / count);
  }
  corners.insert(corners.end(), sides.begin(), sides.end());
  return corners;
}

// Rows of a triangular lattice first, which packs best, and then what lies between them.
std::vector<Point> PlacesInTheOpen(const Box& bounds, double spacing) {
  constexpr double kMostPlaces = 1e6;
  const double pitch = std::max({spacing * 1.001, bounds.Diagonal() / kMostPlaces,
                                 std::sqrt(bounds.Width() * bounds.Height() / kMostPlaces)});
  const double rise = pitch * std::sqrt(0.75);
  std::vector<Point> places;
  for (const Point shift : {Point{0.5, 0.5}, Point{0, 0}, Point{0.25, 0.75}, Point{0.75, 0.25}}) {
    for (int row = 0; row * rise < bounds.Height(); ++row) {
      for (int column = -1; column * pitch < bounds.Width(); ++column) {
        places.push_back(bounds.min +
                         Point{(column + shift.x + row % 2 * 0.5) * pitch, (row + shift.y) * rise});
      }
    }
  }
  return places;
}

}  // namespace

Roadmap::Roadmap(const Box& bounds, double spacing)
    : bounds_(bounds),
      spacing_(spacing),
      bucket_size_(std::max(2 * spacing, bounds.Diagonal() / 256)),
      columns_(BucketOf(bounds.max).first + 1),
      buckets_(static_cast<size_t>(columns_) * (BucketOf(bounds.max).second + 1)) {}

absl::StatusOr<Roadmap> Roadmap::Scatter(const Scene& scene, const Options& options,
                                         const Context& context) {
  const Box& bounds = scene.level().bounds();
  const double clearance = options.radius + 0.05 * options.spacing;
  std::vector<Point> places = PlacesInTheOpen(bounds, options.spacing);
  const std::vector<Point> by_walls = PlacesByWalls(scene, clearance, options.spacing);
  places.insert(options.hugs_walls ? places.begin() : places.end(), by_walls.begin(),
                by_walls.end());

  Roadmap roadmap(bounds, options.spacing);
  const std::array scenes = {&scene};
  Surroundings around;
  for (const Point place : places) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    if (roadmap.nodes_.size() == options.most_nodes) break;
    around.Reset(scenes, place, 0, options.radius);
    if (!around.AllowsMoveTo(place)) continue;
    around.Reset(scenes, place, options.spacing, 0);
    bool is_crowded = false;
    roadmap.ForEachWithin(place, options.spacing, [&](uint32_t node) {
      is_crowded = is_crowded || around.AllowsMoveTo(roadmap.nodes_[node]);
    });
    if (is_crowded) continue;
    const auto [column, row] = roadmap.BucketOf(place);
    roadmap.buckets_[row * roadmap.columns_ + column].push_back(roadmap.nodes_.size());
    roadmap.nodes_.push_back(place);
  }
  return roadmap;
}

}  // namespace skulk
