#include "core/episodes/chase.h"

#include "core/base/dice.h"

namespace skulk {
namespace {

// Evenly over the floor where one can walk as the level starts.
class PlaceDrawer {
 public:
  PlaceDrawer(const Scene& scene, uint64_t seed) : mesh_(scene.level().mesh()), dice_(seed) {
    double area = 0;
    for (uint32_t triangle = 0; triangle < mesh_.TriangleCount(); ++triangle) {
      areas_.push_back(area += scene.IsWalkable(triangle) ? mesh_.Area(triangle) : 0);
    }
  }

  // With its triangle.
  std::pair<Point, uint32_t> Anywhere() {
    const uint32_t triangle =
        std::ranges::lower_bound(areas_, (1 - Share()) * areas_.back()) - areas_.begin();
    const auto [low, high] = std::minmax({Share(), Share()});
    return {mesh_.From(3 * triangle) * low + mesh_.From(3 * triangle + 1) * (high - low) +
                mesh_.From(3 * triangle + 2) * (1 - high),
            triangle};
  }
  Point In(const Box& box) {
    return box.min + Point{Share() * box.Width(), Share() * box.Height()};
  }

 private:
  double Share() { return dice_.Between(0, 1); }

  const Mesh& mesh_;
  Dice dice_;
  std::vector<double> areas_;
};

// Nothing if the hider is caught first.
absl::StatusOr<std::optional<Chase>> PlayUntilLost(Chase chase, double catching_distance,
                                                   const Context& context) {
  constexpr int kMostSteps = 200;
  for (int step = 0; step < kMostSteps; ++step) {
    if (Distance(chase.tick().observers[0].pose.position, chase.hider()) < catching_distance) break;
    const Chase before = chase;
    SKULK_ASSIGN_OR_RETURN(const TickResult result, chase.Play(context));
    if (!IsHiderInSight(result)) return step > 0 ? std::optional(before) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Chase::Chase(const Venue& venue, const EpisodeSpec& spec, Pose seekers, Point hider)
    : venue_(&venue),
      tick_{
          .step_seconds = spec.step_seconds, .npcs = {spec.hider}, .perception = spec.perception} {
  tick_.npcs[0].id = "hider";
  tick_.npcs[0].position = hider;
  tick_.targets.push_back(
      {"hider", "", hider, spec.hider.radius, spec.hider.stance, spec.hider.speed});
  tick_.search.cell_size = spec.cell_size;
  for (int i = 0; i < spec.seekers; ++i) {
    tick_.observers.push_back({.id = fmt::format("seeker {}", i + 1),
                               .team = "seekers",
                               .pose = seekers,
                               .cone = spec.cone,
                               .seeker = spec.seeker});
  }
}

void Chase::SetSeekers(const Seeker& seeker) {
  for (TickObserver& observer : tick_.observers) observer.seeker = seeker;
}

absl::StatusOr<TickResult> Chase::Play(const Context& context, const KnownPatrol* patrol) {
  SKULK_ASSIGN_OR_RETURN(TickResult result, PlayTick(venue_->map, tick_, memory_, patrol,
                                                     venue_->tables, venue_->terrains, context));
  for (const SeekerOrder& order : result.hunt.orders) {
    SKULK_RETURN_IF_ERROR(order.fault);
    tick_.observers[order.observer].pose = {order.move.way[0], order.move.heading};
  }
  for (const NpcMove& move : result.moves) {
    SKULK_RETURN_IF_ERROR(move.fault);
    tick_.npcs[0].position = tick_.targets[0].position = move.position;
  }
  tick_.time += tick_.step_seconds;
  memory_ = std::move(result.memory);
  return result;
}

bool IsHiderInSight(const TickResult& result) {
  return std::ranges::any_of(result.hunt.orders, [](const SeekerOrder& order) {
    return order.move.state == SeekerState::kPursuing;
  });
}

absl::StatusOr<Chase> OpenEpisode(const Venue& venue, const EpisodeSpec& spec, int64_t episode,
                                  const Context& context) {
  constexpr int kMostDraws = 1'000'000;
  constexpr int kMostChases = 3000;
  constexpr double kLeastStepInRanges = 1e-6;
  const Level& level = venue.map.level();
  const Scene scene(level);
  const FloorParts parts = scene.FindParts();
  if (parts.areas.empty()) return InvalidArgument("level_id: the level has no floor to walk");
  const uint64_t seed = Fingerprint(fmt::format("{} {}", spec.seed, episode));
  PlaceDrawer places(scene, seed);
  const std::array scenes = {&scene};
  Walker walker(scenes);
  Viewer viewer(venue.map, scene, spec.hider.stance);

  EpisodeSpec opening = spec;
  opening.hider.strategy = Strategy::kMaxShadow;
  opening.seeker.notices_gradually = false;
  // From nearer than this, a hider can slip out of the cone with no cover at all.
  const double catching_distance =
      3 * spec.seeker.speed * spec.step_seconds + spec.seeker.radius + spec.hider.radius;
  const double extent = std::min(spec.cone.range, level.bounds().Diagonal());
  // Or every chase would be played to its end in vain.
  if (const double reach = spec.hider.speed * spec.step_seconds;
      reach < kLeastStepInRanges * extent) {
    return InvalidArgument(
        "no episode can begin: the hider moves only {:.6g} in a step, and a seeker sees {:.6g}; "
        "give it more speed, or a longer step",
        reach, extent);
  }
  int chases = 0;
  for (int draw = 0; draw < kMostDraws && chases < kMostChases; ++draw) {
    const auto [seeker, triangle] = places.Anywhere();
    const Point hider = places.In(BoxAround(seeker, extent));
    if (Distance(seeker, hider) < catching_distance || !walker.Fits(hider, spec.hider.radius) ||
        parts.of_triangle[level.locator().Find(hider).triangle] != parts.of_triangle[triangle] ||
        !walker.Fits(seeker, spec.seeker.radius) ||
        !Sees(viewer, {.position = seeker, .cone = {.range = spec.cone.range}}, hider)) {
      continue;
    }
    ++chases;
    SKULK_ASSIGN_OR_RETURN(
        std::optional<Chase> lost,
        PlayUntilLost(Chase(venue, opening, {seeker, DegreesOf(hider - seeker)}, hider),
                      catching_distance, context));
    if (!lost) continue;
    lost->tick().search.seed = seed;
    lost->tick().npcs[0].strategy = spec.hider.strategy;
    return *std::move(lost);
  }
  if (chases == 0) {
    return InvalidArgument(
        "no episode can begin: nowhere does a seeker see the hider from over {:.6g} away; give a "
        "longer range, a shorter step or smaller radii",
        catching_distance);
  }
  return InvalidArgument(
      "no episode can begin: in {} chases the hider never got out of sight; the level needs cover, "
      "or the hider more speed",
      chases);
}

}  // namespace skulk
