#include "server/report/map_designs.h"

#include <array>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/report/boxes.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr Colour kNeverSeen = {0x2F6DB5};
constexpr Colour kLastsByMoving = {0x8DBCE6};
constexpr Colour kSeen = {0xF6E3B4};
constexpr Colour kFound = {0xB9A9A0};

// Zero has the colour of what is never seen, for such a hider need do nothing.
Colour ColourOfEffort(float effort, const ColourBar& bar) {
  if (std::isinf(effort)) return kFound;
  return effort == 0 ? kNeverSeen : bar.At(effort);
}

Colour EmbersReversed(double share) { return Embers(1 - share); }

// The first few, by rank.
template <typename Finding, typename MarkOf>
std::vector<Mark> Numbered(const Repeated<Finding>& findings, MarkOf mark_of) {
  std::vector<Mark> marks;
  for (int i = 0; i < std::min(findings.size(), kMostMarks); ++i) {
    Mark& mark = marks.emplace_back(mark_of(findings[i]));
    mark.tag = std::to_string(i + 1) + mark.tag;
  }
  return marks;
}

class Designer {
 public:
  Designer(const Subject& subject, const v1::Outcome& outcome, const Raster::Tally& tally)
      : subject_(subject),
        result_(subject.result),
        findings_(subject.findings),
        outcome_(outcome),
        tally_(tally),
        units_(subject),
        duration_(DurationOf(subject)) {}

  MapDesign Survival() const {
    const ColourBar bar = TimeBar("When a hider that starts there is first seen", Embers);
    MapDesign design = {
        .header = HeaderOf(NameOf(outcome_.strategy()) + " hiding",
                           fmt::format("{} are never seen in {}",
                                       OfStarts(outcome_.final_survivors()), InSeconds(duration_))),
        .colour_of =
            [steps = result_.steps()](float survival) { return ColourOfSurvival(survival, steps); },
        .bar = bar,
        .swatches = {Swatch("Never seen", kNeverSeen), NotAStart()}};
    AddHiddenPaths(design);
    return design;
  }

  MapDesign Spots() const {
    const v1::HidingSpots& spots = findings_.spots();
    std::string headline = Covering(spots, "spot", "spots");
    if (std::cmp_less(spots.spots_size(), spots.count())) {
      headline += fmt::format("; the first {} are drawn", spots.spots_size());
    }
    MapDesign design = {.header = HeaderOf("hiding spots", headline),
                        .colour_of =
                            [&spots, steps = result_.steps()](float rank) {
                              return ColourOfSpot(spots.spots(static_cast<int>(rank) - 1), steps);
                            },
                        .swatches = {Swatch("Lasts standing still", kNeverSeen),
                                     Swatch("Lasts by moving", kLastsByMoving)},
                        .marks = Numbered(spots.spots(), [&](const v1::HidingSpot& spot) {
                          return MarkOnSpot(spot);
                        })};
    if (!std::ranges::all_of(spots.spots(), &v1::HidingSpot::lasts_to_end)) {
      design.bar = TimeBar("When a hider in the spot is first seen", Embers);
    }
    return design;
  }

  MapDesign Walking() const {
    const ColourBar bar = {"The least walking for a start's longest survival, in " + units_.name(),
                           EmbersReversed, 0, tally_.largest_magnitude};
    std::string headline = OfStarts(tally_.zeros) + " need no move";
    if (const int64_t walkers = tally_.count - tally_.zeros; walkers > 0) {
      headline += fmt::format("; the rest walk {} on average",
                              units_.Length(tally_.sum / static_cast<double>(walkers)));
    }
    return {.header = HeaderOf("walking", headline),
            .colour_of = [bar](float walk) { return ColourOfEffort(walk, bar); },
            .bar = bar,
            .swatches = {Swatch("No move", kNeverSeen), NotAStart()}};
  }

  MapDesign NeverSeen() const {
    const v1::NeverSeen& unseen = findings_.never_seen();
    const auto cells = [&](double area) {
      return std::llround(area / std::pow(result_.grid().cell_size(), 2));
    };
    return {
        .header = HeaderOf("floor that is never seen",
                           fmt::format("{} of {} ({}) is never seen, in {}",
                                       units_.Area(unseen.area()), units_.Area(unseen.floor_area()),
                                       Percentage(cells(unseen.area()), cells(unseen.floor_area())),
                                       Counted(unseen.count(), "patch", "patches"))),
        .colour_of = [](float is_unseen) { return is_unseen > 0 ? kNeverSeen : kSeen; },
        .swatches = {Swatch("Never seen", kNeverSeen), Swatch("Seen at some step", kSeen)},
        .marks = Numbered(unseen.patches(), [&](const v1::Patch& patch) {
          return Mark{.note = units_.Area(patch.area()),
                      .place = FromProto(patch.place()),
                      .extent = BoxOf(patch.bounds())};
        })};
  }

  MapDesign Ambushes() const {
    const v1::AmbushQuestion& asked = subject_.spec.questions().ambushes();
    const ColourBar bar = {"How near an observer comes to an unseen hider, in " + units_.name(),
                           Dusk, 0, tally_.largest_magnitude};
    return {.header = HeaderOf(fmt::format("ambushes within {}{}", units_.Length(asked.distance()),
                                           asked.on_foot() ? " on foot" : ""),
                               Covering(findings_.ambushes(), "ambush", "ambushes")),
            .colour_of = [bar](float distance) { return bar.At(distance); },
            .bar = bar,
            .swatches = {Swatch("No ambush", kFloorColour)},
            .marks = Numbered(findings_.ambushes().ambushes(),
                              [&](const v1::Ambush& ambush) { return MarkOnAmbush(ambush); })};
  }

  MapDesign LeastSpeed() const {
    const double fastest = findings_.least_speeds().max_speed();
    const ColourBar bar = {
        fmt::format("The least speed that lasts to the end, in {}/s", units_.name()),
        EmbersReversed, 0, fastest};
    return {
        .header =
            HeaderOf("least speed",
                     fmt::format("{} last at up to {}, {} of them standing still",
                                 OfStarts(tally_.count), units_.Speed(fastest), tally_.zeros)),
        .colour_of = [bar](float speed) { return ColourOfEffort(speed, bar); },
        .bar = bar,
        .swatches = {Swatch("No move", kNeverSeen), Swatch("Found anyway", kFound), NotAStart()}};
  }

  MapDesign SurvivedShare() const {
    const v1::UncertainOutcomes& uncertain = findings_.uncertainty();
    const auto outcome = std::ranges::find(uncertain.outcomes(), outcome_.strategy(),
                                           &v1::UncertainOutcome::strategy);
    const uint32_t always = outcome->starts_by_runs_survived(static_cast<int>(uncertain.runs()));
    return {.header = HeaderOf(
                NameOf(outcome_.strategy()) + " hiding from uncertain patrols",
                fmt::format("{} survive all of {}; the mean share is {:.1f}%",
                            OfStarts(always, uncertain.starts()),
                            Counted(uncertain.runs(), "run", "runs"), 100 * outcome->mean_share())),
            .colour_of = [](float share) { return share == 1 ? kNeverSeen : Embers(share); },
            .bar = ColourBar{"The share of the runs that a start survives", Embers, 0, 100, "%"},
            .swatches = {Swatch("Every run", kNeverSeen), NotAStart()}};
  }

  MapDesign Bottlenecks() const {
    const v1::Capacity& capacity = result_.capacity();
    const ColourBar bar = TimeBar("When every hider who lasts must pass one of these cells", Dusk);
    return {
        .header = HeaderOf("bottlenecks", fmt::format("{} can last {} with no two on one cell",
                                                      InHiders(capacity), InSeconds(duration_))),
        .colour_of = [bar](float time) { return bar.At(time); },
        .bar = bar,
        .swatches = {Swatch("No bottleneck", kFloorColour)},
        .marks = Numbered(capacity.bottlenecks(), [&](const v1::Bottleneck& bottleneck) {
          return MarkOnBottleneck(bottleneck, bar);
        })};
  }

 private:
  static Colour ColourOfSurvival(double survival, uint32_t steps) {
    return survival == steps ? kNeverSeen : Embers(survival / (steps - 1.0));
  }

  static Colour ColourOfSpot(const v1::HidingSpot& spot, uint32_t steps) {
    if (spot.lasts_to_end() && spot.least_walk() > 0) return kLastsByMoving;
    return ColourOfSurvival(spot.survival(), steps);
  }

  static Symbol NotAStart() { return Swatch("Not a start", kFloorColour); }

  static std::string OfStarts(int64_t some, int64_t starts) {
    return fmt::format("{} of {} starts ({})", some, starts, Percentage(some, starts));
  }
  std::string OfStarts(int64_t some) const { return OfStarts(some, result_.starts()); }

  template <typename Places>
  std::string Covering(const Places& places, std::string_view one, std::string_view several) const {
    return fmt::format("{}, over {}", Counted(places.count(), one, several),
                       units_.Area(places.area()));
  }

  Header HeaderOf(std::string_view topic, std::string_view finding) const {
    const AnalysisPlan& plan = subject_.prepared.plan;
    return {TitleOf(subject_, topic),
            fmt::format("{}.   {} steps, reach {:g}, radius {:g}, cell {:.4g}{}", finding,
                        result_.steps(), plan.reach, plan.body.radius, plan.grid.cell_size,
                        plan.body.stance == Stance::kCrouching ? ", crouching" : "")};
  }

  ColourBar TimeBar(std::string caption, Ramp ramp) const {
    return {std::move(caption), ramp, 0, duration_, " s"};
  }

  Mark MarkOnSpot(const v1::HidingSpot& spot) const {
    const bool moves = spot.least_walk() > 0;
    // If it moves, its best cell is on its edge, where a tag would cover its neighbour too.
    return {.note = fmt::format(
                "{}, {}, {}", units_.Area(spot.patch().area()),
                spot.lasts_to_end() ? "to the end" : "for " + InSeconds(spot.seconds()),
                moves ? "mean walk " + units_.Length(spot.mean_walk()) : "standing still"),
            .place = FromProto(spot.patch().place()),
            .extent = moves ? Box{} : BoxOf(spot.patch().bounds()),
            .colour = ColourOfSpot(spot, result_.steps())};
  }

  Mark MarkOnAmbush(const v1::Ambush& ambush) const {
    const bool has_one_patrol = subject_.spec.scenario().patrols_size() == 1;
    return {.note = fmt::format("{}, within {}{} at {}", units_.Area(ambush.patch().area()),
                                units_.Length(ambush.distance()),
                                has_one_patrol ? "" : fmt::format(" of patrol {}", ambush.patrol()),
                                InSeconds(ambush.time())),
            .place = FromProto(ambush.patch().place())};
  }

  Mark MarkOnBottleneck(const v1::Bottleneck& bottleneck, const ColourBar& bar) const {
    const Timeline& timeline = subject_.prepared.plan.timeline;
    const double first = timeline.TimeOf(static_cast<int>(bottleneck.first_step()));
    const double last = timeline.TimeOf(static_cast<int>(bottleneck.last_step()));
    std::string when = last == 0 ? "at the start" : "at " + InSeconds(last);
    if (first < last) when = fmt::format("from {:g} to {}", first, InSeconds(last));
    const Box area = BoxOf(bottleneck.area());
    return {.tag = " · " + InSeconds(first),
            .note = Counted(bottleneck.hiders(), "hider ", "hiders ") + when,
            .place = MiddleOf(area),
            .extent = area,
            .colour = bar.At(first)};
  }

  std::string StoryOf(const v1::HiddenPath& path) const {
    const std::string time = InSeconds(path.seconds());
    const std::string walk = ", walking " + units_.Length(path.walked());
    switch (path.end()) {
      case v1::PATH_END_LASTS:
        return "lasts to the end" + walk;
      case v1::PATH_END_FOUND:
        return "is found after " + time + walk;
      case v1::PATH_END_ARRIVES:
        return "arrives at " + time + walk;
      case v1::PATH_END_FALLS_SHORT:
        return (path.has_distance_left() ? "falls short by " + units_.Length(path.distance_left())
                                         : "cannot arrive") +
               walk;
      default:
        return "has no hidden start";
    }
  }

  void AddHiddenPaths(MapDesign& design) const {
    // None is among the map's own reds, yellows and blue.
    constexpr std::array<uint32_t, 5> kHues = {0x00A651, 0x8E3BD9, 0x00B8D4, 0xFF6FB5, 0x6B7A00};
    for (int i = 0; i < findings_.paths_size(); ++i) {
      const v1::HiddenPath& path = findings_.paths(i);
      Track track = {.colour = {kHues[i % kHues.size()]}};
      for (const v1::Waypoint& waypoint : path.waypoints()) {
        track.points.push_back(FromProto(waypoint.position()));
      }
      Mark& mark = design.marks.emplace_back(
          Mark{.tag = NameOfPath(findings_, i), .note = StoryOf(path), .colour = track.colour});
      if (track.points.empty()) continue;
      mark.place = track.points.front();
      design.tracks.push_back(std::move(track));
    }
  }

  const Subject& subject_;
  const v1::AnalysisResult& result_;
  const v1::Findings& findings_;
  const v1::Outcome& outcome_;
  const Raster::Tally& tally_;
  Units units_;
  double duration_;
};

}  // namespace

MapDesign DesignOf(v1::MapKind kind, const Subject& subject, const v1::Outcome& outcome,
                   const Raster::Tally& tally) {
  const Designer designer(subject, outcome, tally);
  switch (kind) {
    case v1::MAP_KIND_SPOTS:
      return designer.Spots();
    case v1::MAP_KIND_WALKING:
      return designer.Walking();
    case v1::MAP_KIND_NEVER_SEEN:
      return designer.NeverSeen();
    case v1::MAP_KIND_AMBUSHES:
      return designer.Ambushes();
    case v1::MAP_KIND_LEAST_SPEED:
      return designer.LeastSpeed();
    case v1::MAP_KIND_SURVIVED_SHARE:
      return designer.SurvivedShare();
    case v1::MAP_KIND_BOTTLENECKS:
      return designer.Bottlenecks();
    default:
      return designer.Survival();
  }
}

}  // namespace skulk
