// Records a match against a server, and times its ticks there and against an echo.
// usage: tick_bench LEVEL_FILE LEVEL_ID STRATEGY SERVER ECHO
// It then waits for a line of input, by which the server's workers must be busy, and times again.
#include "tests/bench/match_recorder.h"

namespace skulk::bench {
namespace {

constexpr int kNpcs = 64;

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
  for (int i = 0; i < kNpcs; ++i) request.add_npcs()->set_strategy(strategy);
  std::array<Requests, 2> requests;
  double threatened = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    threatened += recorder.Arrange(tick, request);
    SKULK_ASSIGN_OR_RETURN(const v1::TickResponse reply, Record(*server, *echo, request, requests));
    SKULK_RETURN_IF_ERROR(Recorder::Follow(reply, request));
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
