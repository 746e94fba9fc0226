// SPDX-License-Identifier: Apache-2.0

// A guard walks round a crate for four seconds, and a thief keeps out of sight.
//
//   game_loop [HOST:PORT [RECORDING]]
#include <skulk/client/match.h>

#include <chrono>
#include <cmath>
#include <future>
#include <iostream>
#include <thread>

namespace v1 = skulk::v1;

namespace {

constexpr double kFrameSeconds = 1.0 / 30;
constexpr std::chrono::duration<double> kFrame(kFrameSeconds);
constexpr int kFrames = 120;
constexpr double kGuardPace = 2;
constexpr double kGuardCircle = 4;

v1::Point At(double x, double y) {
  v1::Point point;
  point.set_x(x);
  point.set_y(y);
  return point;
}

v1::Polygon Square(double half) {
  v1::Polygon square;
  for (const v1::Point& corner :
       {At(-half, -half), At(half, -half), At(half, half), At(-half, half)}) {
    *square.mutable_outline()->add_points() = corner;
  }
  return square;
}

v1::TickObserver GuardAt(double time) {
  const double angle = time * kGuardPace / kGuardCircle;
  v1::TickObserver guard;
  guard.set_id("guard");
  guard.set_pace(kGuardPace);
  *guard.mutable_position() = At(kGuardCircle * std::cos(angle), kGuardCircle * std::sin(angle));
  *guard.mutable_velocity() = At(-kGuardPace * std::sin(angle), kGuardPace * std::cos(angle));
  return guard;
}

v1::TickRequest TickAt(double time, const v1::Npc& thief) {
  v1::TickRequest request;
  request.set_time(time);
  request.set_step_seconds(kFrameSeconds);
  *request.add_observers() = GuardAt(time);
  *request.add_npcs() = thief;
  return request;
}

int Fail(const grpc::Status& error) {
  std::cerr << "game_loop: " << error.error_message() << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  v1::LevelDefinition level;
  *level.add_floors() = Square(6);
  *level.add_barriers()->mutable_polygon() = Square(1);
  skulk::client::Match match(argc > 1 ? argv[1] : "127.0.0.1:7455", level);

  v1::Npc thief;
  thief.set_id("thief");
  thief.set_speed(4);
  thief.set_radius(0.25);
  *thief.mutable_position() = At(-2, 0);

  // The loading screen, which here gives up at the first error.
  v1::WarmLevelRequest sample;
  *sample.add_observers() = GuardAt(0);
  *sample.add_npcs() = thief;
  const auto warming = match.Warm(sample);
  while (warming.wait_for(kFrame) != std::future_status::ready) {
    if (const grpc::Status error = match.Latest(0).error; !error.ok()) return Fail(error);
  }
  if (!warming.get().error.ok()) return Fail(warming.get().error);

  for (int frame = 1; frame <= kFrames; ++frame) {
    const double time = frame * kFrameSeconds;
    const skulk::client::Latest latest = match.Latest(time);
    if (!latest.error.ok()) std::cerr << latest.error.error_message() << '\n';
    // An answer that has expired leaves the thief standing. A game might fall back on its own AI.
    if (const auto position = match.Position("thief", time); position && !latest.expired) {
      *thief.mutable_position() = *position;
    }
    match.Send(TickAt(time, thief));
    std::this_thread::sleep_for(kFrame);
  }
  std::cout << "The thief ends at " << thief.position().x() << ", " << thief.position().y() << '\n';

  const grpc::Status saved = argc > 2 ? match.Save(argv[2]) : grpc::Status::OK;
  return saved.ok() ? 0 : Fail(saved);
}
