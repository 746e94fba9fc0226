#pragma once

#include <random>

#include "core/navigation/following.h"
#include "core/navigation/path_finder.h"
#include "core/sight/exposure.h"
#include "server/convert/shapes.h"
#include "tests/bench/tick_calls.h"

namespace skulk::bench {

inline constexpr double kStepSeconds = 0.05;

// One observer walks from one random place to another. The NPCs go where they are told, but some
// are moved so that all are hidden, and one in eight would be seen at the next step if they stayed.
class Recorder {
 public:
  explicit Recorder(const Level& level)
      : level_(level),
        speed_(level.bounds().Diagonal() / 20),
        radius_(level.bounds().Diagonal() / 400),
        way_{AnyPlace()} {}

  // Returns how many were threatened.
  int Arrange(int tick, v1::TickRequest& request) {
    request.set_tick(tick);
    request.set_time(tick * kStepSeconds);
    request.set_step_seconds(kStepSeconds);
    const Point from = way_[0];
    while (way_.size() == 1) {
      Effort effort(kMaxWorkInTick);
      way_ = PathFinder(walker_, {}, from, radius_, effort).PathTo(AnyPlace());
    }
    way_ = AfterOneStep(way_, walker_, {}, radius_, speed_ * kStepSeconds);
    request.clear_observers();
    v1::TickObserver& observer = *request.add_observers();
    ToProto(from, observer.mutable_position());
    ToProto(way_[0], observer.mutable_next()->mutable_position());
    observer.set_pace(speed_);

    const Exposure now({std::make_shared<Exposure::Outline>(viewer_, Observer{from})});
    const Exposure next({std::make_shared<Exposure::Outline>(viewer_, Observer{way_[0]})});
    const int npcs = request.npcs_size();
    int threatened = 0;
    for (int i = 0; i < npcs; ++i) {
      v1::Npc& npc = *request.mutable_npcs(i);
      Point place = npc.has_position() ? FromProto(npc.position()) : AnyPlace();
      const bool must_be_threatened = npcs - i <= (npcs + 7) / 8 - threatened;
      for (int tries = 0;; ++tries, place = AnyPlace()) {
        if (!now.Hides(place, radius_)) continue;
        const bool is_threatened = !next.Hides(place, radius_);
        if (is_threatened || !must_be_threatened || tries > 20'000) break;
      }
      threatened += next.Hides(place, radius_) ? 0 : 1;
      ToProto(place, npc.mutable_position());
      npc.set_id(fmt::format("npc{}", i));
      npc.set_speed(speed_);
      npc.set_radius(radius_);
    }
    return threatened;
  }

  static absl::Status Follow(const v1::TickResponse& reply, v1::TickRequest& request) {
    for (int i = 0; i < request.npcs_size(); ++i) {
      if (!reply.moves(i).error().empty()) return absl::InternalError(reply.moves(i).error());
      *request.mutable_npcs(i)->mutable_position() = reply.moves(i).position();
    }
    return absl::OkStatus();
  }

 private:
  Point AnyPlace() {
    for (const Box& box = level_.bounds();;) {
      const Point share = {random_() / 0x1p32, random_() / 0x1p32};
      const Point place = box.min + Point{share.x * box.Width(), share.y * box.Height()};
      if (walker_.Fits(place, radius_)) return place;
    }
  }

  const Level& level_;
  SightMap map_{level_};
  Scene scene_{level_};
  std::array<const Scene*, 1> scenes_ = {&scene_};
  Walker walker_{scenes_};
  Viewer viewer_{map_, scene_, Stance::kStanding};
  std::mt19937 random_{1};
  double speed_;
  double radius_;
  Polyline way_;
};

}  // namespace skulk::bench
