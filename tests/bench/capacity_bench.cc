// Times the capacity beside Boost's Boykov-Kolmogorov, and counts the memory of each.
// usage: capacity_bench LEVEL ROUTE STEP SPEED CELL RADIUS
#include <malloc.h>

#include <atomic>

#include "core/analysis/plan.h"
#include "core/analysis/survival.h"
#include "core/crowds/capacity.h"
#include "core/crowds/viable.h"
#include "core/formats/route_file.h"
#include "tests/bench/harness.h"
#include "tests/reference/explicit_flow.h"

namespace {

std::atomic<int64_t> live_bytes = 0;
std::atomic<int64_t> peak_bytes = 0;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  peak_bytes = std::max<int64_t>(peak_bytes, live_bytes += malloc_usable_size(block));
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  live_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

namespace skulk::bench {
namespace {

// Of the viable cells alone, so that the baseline is spared what Skulk spares itself.
reference::LayeredGraph Spelt(const StepGraph& graph, const std::vector<PlaceSet>& viable) {
  reference::LayeredGraph layers;
  std::vector<uint32_t> before(graph.end());
  std::vector<uint32_t> now(graph.end());
  for (int step = 0; step < graph.steps(); ++step, std::swap(before, now)) {
    for (const Place place : viable[step].List()) {
      now[place] = layers.vertices++;
      if (step + 1 == graph.steps()) layers.lasts.push_back(now[place]);
      if (step == 0) {
        layers.firsts.push_back(now[place]);
        continue;
      }
      graph.ForEachMove(place, step - 1, viable[step - 1],
                        [&](Place from) { layers.edges.emplace_back(before[from], now[place]); });
    }
  }
  return layers;
}

absl::Status Run(std::span<const std::string> arguments) {
  if (arguments.size() != 6) return InvalidArgument("give LEVEL ROUTE STEP SPEED CELL RADIUS");
  SKULK_ASSIGN_OR_RETURN(const auto level, LoadLevel(arguments[0]));
  SKULK_ASSIGN_OR_RETURN(const RouteFile route, ReadRouteFile(ReadAll(arguments[1])));
  const double step = std::stod(arguments[2]);
  const AnalysisSpec spec{.scenario = {{{route.points, step}}, 1},
                          .body = {std::stod(arguments[5])},
                          .speed = step * std::stod(arguments[3]),
                          .cell_size = std::stod(arguments[4])};
  const SightMap map(*level);
  SKULK_ASSIGN_OR_RETURN(const AnalysisPlan plan, PlanAnalysis(*level, spec, {}));
  SKULK_ASSIGN_OR_RETURN(Board board,
                         Board::Create(map, plan.timeline, plan.grid, plan.offsets, plan.body, {}));
  SKULK_ASSIGN_OR_RETURN(const Survival survival, FindSurvival(board, {}));

  int64_t start = peak_bytes = live_bytes.load();
  SKULK_ASSIGN_OR_RETURN(const StepGraph graph, StepGraph::Of(board, survival.hidden_at_start, {}));
  int64_t ours = 0;
  const double our_seconds = BestSeconds(5, [&] {
    ours = FindCapacity(graph, FindViable(graph, {}).value(), INT64_MAX, {}).value().upper_bound;
  });
  const int64_t our_bytes = peak_bytes - start;

  start = live_bytes;
  reference::ExplicitFlow flow(Spelt(graph, FindViable(graph, {}).value()));
  peak_bytes = live_bytes.load();
  int theirs = 0;
  const double their_seconds = BestSeconds(2, [&] { theirs = flow.Solve(); });
  if (ours != theirs) return Error(absl::StatusCode::kInternal, "{} against {}", ours, theirs);
  fmt::print(R"({{"capacity": {}, "seconds": [{}, {}], "bytes": [{}, {}]}})", ours, our_seconds,
             their_seconds, our_bytes, peak_bytes - start);
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
