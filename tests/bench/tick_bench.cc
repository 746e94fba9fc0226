// Records a match against a server, and times its ticks there and against an echo.
// usage: tick_bench LEVEL_FILE LEVEL_ID STRATEGY SERVER ECHO
// It then waits for a line of input, by which the server's workers must be busy, and times again.
#include <random>

#include "core/navigation/following.h"
#include "core/navigation/path_finder.h"
#include "core/sight/exposure.h"
#include "server/convert/shapes.h"
#include "tests/bench/tick_calls.h"

namespace skulk::bench {
namespace {

constexpr int kNpcs = 64;
constexpr int kThreatened = 8;
constexpr double kStepSeconds = 0.05;

// One observer walks from one random place to another. The NPCs go where they are told, but some
// are moved so that all are hidden, and 8 would be seen at the next step if they stayed.
class Recorder {
 public:
  explicit Recorder(const Level& level)
      : level_(level),
        speed_(level.bounds().Diagonal() / 20),
        radius_(level.bounds().Diagonal() / 400),
        way_{AnyPlace()} {}

  // Returns how many were threatened.
  int Arrange(v1::TickRequest& request) {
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
    int threatened = 0;
    for (int i = 0; i < kNpcs; ++i) {
      v1::Npc& npc = *request.mutable_npcs(i);
      Point place = npc.has_position() ? FromProto(npc.position()) : AnyPlace();
      const bool must_be_threatened = kNpcs - i <= kThreatened - threatened;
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

absl::StatusOr<double> Percentile99(Stub& stub, const Requests& requests) {
  std::vector<double> all;
  for (int round = 0; round < 3; ++round) {
    SKULK_ASSIGN_OR_RETURN(const auto times, Time(stub, requests, std::chrono::milliseconds(2)));
    all.insert(all.end(), times.begin(), times.end());
  }
  std::ranges::sort(all);
  return all[all.size() * 99 / 100];
}

absl::Status Run(std::span<const std::string> arguments) {
  v1::Strategy strategy = {};
  if (arguments.size() != 5 || !v1::Strategy_Parse(arguments[2], &strategy)) {
    return InvalidArgument("give LEVEL_FILE LEVEL_ID STRATEGY SERVER ECHO");
  }
  SKULK_ASSIGN_OR_RETURN(const auto level, LoadLevel(arguments[0]));
  const auto server = Connect(arguments[3]);
  const auto echo = Connect(arguments[4]);

  Recorder recorder(*level);
  v1::TickRequest request;
  request.set_level_id(arguments[1]);
  request.set_step_seconds(kStepSeconds);
  for (int i = 0; i < kNpcs; ++i) request.add_npcs()->set_strategy(strategy);
  std::array<Requests, 2> requests;
  double threatened = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    request.set_tick(tick);
    request.set_time(tick * kStepSeconds);
    threatened += recorder.Arrange(request);
    SKULK_ASSIGN_OR_RETURN(const v1::TickResponse reply, Record(*server, *echo, request, requests));
    for (int i = 0; i < kNpcs; ++i) {
      if (!reply.moves(i).error().empty()) return absl::InternalError(reply.moves(i).error());
      *request.mutable_npcs(i)->mutable_position() = reply.moves(i).position();
    }
  }

  SKULK_ASSIGN_OR_RETURN(const auto means, MeanTimes({server.get(), echo.get()}, requests));
  SKULK_ASSIGN_OR_RETURN(const double idle, Percentile99(*server, requests[0]));
  std::cout << fmt::format(R"({{"threatened": {}, "skulk": {}, "echo": {}, "idle_p99": {}}})",
                           threatened / kTicks, means[0], means[1], idle)
            << '\n'
            << std::flush;
  if (std::cin.get() == EOF) return absl::OkStatus();
  SKULK_ASSIGN_OR_RETURN(const double busy, Percentile99(*server, requests[0]));
  std::cout << busy << '\n';
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
