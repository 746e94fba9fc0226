#include "server/report/page/replay_data.h"

#include "core/base/status.h"
#include "core/sight/view.h"
#include "server/report/page/drawing.h"

namespace skulk::page {
namespace {

constexpr int kMostViews = 50'000;
constexpr int64_t kMostViewPoints = 1'500'000;
constexpr int64_t kMostViewPointsInFrame = 16'000;
constexpr int kMostTrackSteps = 500'000;
constexpr int64_t kMostTrackPoints = 20'000;
constexpr double kArcTolerance = 1e-3;

int ObserverCount(const Timeline& timeline) {
  return static_cast<int>(timeline.ObserversAt(0).size());
}

// The views at as many frames as fit.
class Film {
 public:
  Film(const SightMap& map, const Timeline& timeline, Stance stance, const Lattice& lattice)
      : map_(map),
        timeline_(timeline),
        stance_(stance),
        lattice_(lattice),
        frames_(Frames::AtMost(std::min(kMostFrames, kMostViews / ObserverCount(timeline)),
                               timeline.steps())) {}

  absl::Status Shoot(const Context& context) {
    while (std::ssize(shots_) < frames_.Count()) {
      if (points_ > kMostViewPoints) DropEveryOtherFrame();
      SKULK_RETURN_IF_ERROR(ShootStep(frames_.StepOf(shots_.size()), context));
    }
    return absl::OkStatus();
  }

  const Frames& frames() const { return frames_; }

  // Each frame is one group.
  Json Embed(Document& document) const {
    if (is_simplified_) document.AddNote("Some views are drawn without their smallest details.");
    Drawing all(lattice_);
    for (int frame = 0; frame < frames_.Count(); ++frame) all.AddAll(frame, shots_[frame]);
    return all.Embed(document);
  }

 private:
  absl::Status ShootStep(int step, const Context& context) {
    Viewer viewer(map_, timeline_.SceneAt(step), stance_);
    Drawing& shot = shots_.emplace_back(lattice_);
    for (const Observer& observer : timeline_.ObserversAt(step)) {
      SKULK_RETURN_IF_ERROR(context.CheckCancelled());
      Drawing view(lattice_);
      view.AddView(0, View(viewer, observer), kArcTolerance);
      is_simplified_ |= view.Simplify(kMostViewPointsInFrame / ObserverCount(timeline_));
      shot.AddAll(0, view);
    }
    points_ += shot.PointCount();
    return absl::OkStatus();
  }

  void DropEveryOtherFrame() {
    frames_.stride *= 2;
    std::vector<Drawing> kept;
    points_ = 0;
    for (size_t frame = 0; frame < shots_.size(); frame += 2) {
      points_ += kept.emplace_back(std::move(shots_[frame])).PointCount();
    }
    shots_ = std::move(kept);
  }

  const SightMap& map_;
  const Timeline& timeline_;
  Stance stance_;
  Lattice lattice_;
  Frames frames_;
  std::vector<Drawing> shots_;
  int64_t points_ = 0;
  bool is_simplified_ = false;
};

// Each patrol is one group.
Json EmbedTracks(const Timeline& timeline, const Lattice& lattice, Document& document) {
  const Frames frames = Frames::AtMost(kMostTrackSteps / ObserverCount(timeline), timeline.steps());
  Drawing tracks(lattice);
  Polyline track(frames.Count());
  for (int patrol = 0; patrol < ObserverCount(timeline); ++patrol) {
    for (int frame = 0; frame < frames.Count(); ++frame) {
      track[frame] = timeline.ObserversAt(frames.StepOf(frame))[patrol].position;
    }
    tracks.AddLine(patrol, track);
  }
  if (tracks.Simplify(kMostTrackPoints) || frames.stride > 1) {
    document.AddNote("The patrols' tracks are drawn through only some of their steps.");
  }
  return tracks.Embed(document);
}

// By frame, then by observer: x, y, and the heading in hundredths of a degree.
int EmbedPoses(const Timeline& timeline, const Frames& frames, const Lattice& lattice,
               Document& document) {
  std::vector<int32_t> poses;
  for (int frame = 0; frame < frames.Count(); ++frame) {
    for (const Observer& observer : timeline.ObserversAt(frames.StepOf(frame))) {
      lattice.Append(observer.position, poses);
      poses.push_back(static_cast<int32_t>(std::lround(std::fmod(observer.heading, 360) * 100)));
    }
  }
  return document.AddNumbers(poses, 3 * ObserverCount(timeline));
}

Json ConesOf(const Timeline& timeline) {
  Json cones = Json::array();
  for (const Observer& observer : timeline.ObserversAt(0)) {
    Json cone = {{"fieldOfView", observer.cone.field_of_view}};
    if (std::isfinite(observer.cone.range)) cone["range"] = observer.cone.range;
    cones.push_back(std::move(cone));
  }
  return cones;
}

Json SwitchesOf(const Timeline& timeline, const Frames& frames) {
  const std::vector<Switch>& switches = timeline.level().layout().switches;
  Json list = Json::array();
  for (size_t i = 0; i < switches.size(); ++i) {
    const auto is_on = [&](int frame) -> bool {
      return timeline.SceneAt(frames.StepOf(frame)).switches_on()[i];
    };
    std::vector<int> flips;
    for (int frame = 1; frame < frames.Count(); ++frame) {
      if (is_on(frame) != is_on(frame - 1)) flips.push_back(frame);
    }
    list.push_back({{"key", switches[i].key}, {"startsOn", is_on(0)}, {"flips", flips}});
  }
  return list;
}

}  // namespace

absl::StatusOr<Replay> EmbedReplay(const SightMap& map, const Timeline& timeline, Stance stance,
                                   const Lattice& lattice, Document& document,
                                   const Context& context) {
  Film film(map, timeline, stance, lattice);
  SKULK_RETURN_IF_ERROR(film.Shoot(context));
  const Frames& frames = film.frames();
  if (frames.stride > 1) {
    document.AddNote(
        fmt::format("The replay and its curves show one step in {}, and the last.", frames.stride));
  }
  Json data = {{"steps", frames.steps},
               {"stride", frames.stride},
               {"stepSeconds", timeline.step_seconds()},
               {"cones", ConesOf(timeline)},
               {"switches", SwitchesOf(timeline, frames)},
               {"views", film.Embed(document)},
               {"tracks", EmbedTracks(timeline, lattice, document)},
               {"poses", EmbedPoses(timeline, frames, lattice, document)}};
  return Replay{frames, std::move(data)};
}

}  // namespace skulk::page
