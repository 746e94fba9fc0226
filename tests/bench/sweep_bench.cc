// Times the optimal sweep, given what is seen and which moves are legal, and prints the figures as
// JSON. It writes those inputs and its result into FOLDER, for the baseline to use and to match.
//
//   sweep_bench LEVEL ROUTE CELL REACH STEP FOLDER       (a STEP of 0 takes the route as a trace)
#include <fmt/format.h>

#include "core/analysis/plan.h"
#include "core/analysis/survival.h"
#include "core/formats/route_file.h"
#include "tests/bench/harness.h"

namespace skulk::bench {
namespace {

template <typename Value>
void Write(std::ofstream& file, const std::vector<Value>& values) {
  file.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
}

// One bit for each place of the grid, as numpy.packbits gives them.
template <typename Test>
void WriteBits(std::ofstream& file, const CellSet& cells, Test test) {
  std::vector<uint8_t> bytes((cells.grid().Size() + 7) / 8);
  cells.ForEach([&](Cell cell) {
    const int64_t index = cells.grid().IndexOf(cell);
    if (test(cell)) bytes[index / 8] |= 0x80 >> index % 8;
  });
  Write(file, bytes);
}

void WriteInputs(const std::string& folder, const Board& board, const Moves& moves,
                 std::span<const SparseCells> exposure) {
  std::ofstream legal(folder + "/legal.bits", std::ios::binary);
  for (size_t i = 0; i < board.offsets().size(); ++i) {
    WriteBits(legal, board.cells(), [&](Cell cell) {
      return board.cells().Contains(cell + board.offsets()[i]) &&
             moves.IsLegal(board.grid(), cell, i);
    });
  }
  std::ofstream hidden(folder + "/hidden.bits", std::ios::binary);
  for (const SparseCells& exposed : exposure) {
    CellSet cells = board.cells();
    cells.Remove(exposed);
    WriteBits(hidden, cells, [](Cell) { return true; });
  }
}

// Of a plane of 16-bit values at each step, back and forth between two buffers.
double SecondsToCopy(const Grid& grid, int steps) {
  std::vector<int16_t> from(grid.Size(), 1);
  std::vector<int16_t> to(grid.Size());
  return BestSeconds(15, [&] {
    for (int step = 0; step < steps; ++step) {
      std::ranges::copy(from, to.begin());
      asm volatile("" : : "r"(to.data()) : "memory");  // Or the compiler might drop it.
      from.swap(to);
    }
  });
}

absl::Status Run(std::span<const std::string> arguments) {
  if (arguments.size() != 6) {
    return InvalidArgument("usage: sweep_bench LEVEL ROUTE CELL REACH STEP FOLDER");
  }
  SKULK_ASSIGN_OR_RETURN(const auto level, LoadLevel(arguments[0]));
  SKULK_ASSIGN_OR_RETURN(const RouteFile route, ReadRouteFile(ReadAll(arguments[1])));
  Patrol patrol = {route.points};
  if (const double step = std::stod(arguments[4]); step > 0) patrol.speed = step;
  const AnalysisSpec spec{.scenario = {{patrol}, 1},
                          .speed = std::stod(arguments[3]),
                          .cell_size = std::stod(arguments[2])};
  const SightMap map(*level);
  SKULK_ASSIGN_OR_RETURN(const AnalysisPlan plan, PlanAnalysis(*level, spec, {}));
  SKULK_ASSIGN_OR_RETURN(Board board,
                         Board::Create(map, plan.timeline, plan.grid, plan.offsets, {}, {}));
  SKULK_ASSIGN_OR_RETURN(const Moves* moves, board.MovesBetween(0, 0, {}));
  const int steps = plan.timeline.steps();
  std::vector<SparseCells> exposure(steps);
  Canvas canvas(plan.grid);
  for (int step = 0; step < steps; ++step) exposure[step] = board.ExposedAt(step, canvas);
  WriteInputs(arguments[5], board, *moves, exposure);

  const auto replay = [&](Board::StepVisitor visit) -> absl::Status {
    for (int step = steps - 1; step >= 0; --step)
      SKULK_RETURN_IF_ERROR(visit(step, exposure[step]));
    return absl::OkStatus();
  };
  absl::StatusOr<Survival> survival;
  const double seconds = BestSeconds(15, [&] { survival = FindSurvival(board, replay, {}); });
  SKULK_RETURN_IF_ERROR(survival.status());
  std::ofstream result(arguments[5] + "/survival.u32", std::ios::binary);
  Write(result, survival->optimal);

  std::vector<std::string> offsets;
  offsets.reserve(plan.offsets.size());
  for (const Cell offset : plan.offsets)
    offsets.push_back(fmt::format("[{}, {}]", offset.column, offset.row));
  fmt::print(R"({{"seconds": {}, "copy": {}, "width": {}, "height": {}, "offsets": [{}]}})",
             seconds, SecondsToCopy(plan.grid, steps), plan.grid.width, plan.grid.height,
             fmt::join(offsets, ", "));
  return absl::OkStatus();
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) { return skulk::bench::Main(argc, argv, skulk::bench::Run); }
