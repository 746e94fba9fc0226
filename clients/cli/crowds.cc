#include "clients/cli/crowds.h"

#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "server/convert/analysis.h"

namespace skulk::cli {
namespace {

void PrintBottlenecks(const v1::AnalysisResult& result) {
  constexpr int kMostShown = 8;
  const v1::Capacity& capacity = result.capacity();
  std::vector<Row> rows = {{"hiders", "when", "where"}};
  uint32_t rest = capacity.upper_bound();
  for (const v1::Bottleneck& each : capacity.bottlenecks()) {
    if (std::ssize(rows) > kMostShown) break;
    std::string when = Seconds(each.first_step() * result.step_seconds());
    if (each.last_step() > each.first_step()) {
      when += " to " + Seconds(each.last_step() * result.step_seconds());
    }
    rows.push_back({std::to_string(each.hiders()), each.last_step() == 0 ? "the start" : when,
                    Describe(each.area().min()) + " to " + Describe(each.area().max())});
    rest -= each.hiders();
  }
  if (rest > 0) rows.push_back({std::to_string(rest), "", "in narrower places"});
  Print("\nEvery hider who lasts must pass one of these bottlenecks\n");
  PrintTable("><<", rows);
}

void AppendRows(const std::string& crowd, const Repeated<v1::CrowdPath>& paths, const Grid& grid,
                std::string& csv) {
  for (const v1::CrowdPath& path : paths) {
    for (int i = 0; i < path.cells_size(); ++i) {
      const Point centre = grid.Centre(grid.CellOf(path.cells(i)));
      fmt::format_to(std::back_inserter(csv), "{},{},{},{:.15g},{:.15g}\n", crowd, path.hider(),
                     path.first_step() + i, centre.x, centre.y);
    }
  }
}

}  // namespace

absl::Status AddCrowds(const Options& options, v1::AnalysisSpec& spec) {
  const CrowdOptions& crowds = options.crowds;
  for (const std::string& name : crowds.rules) {
    constexpr std::array kRules = {v1::CROWD_RULE_FORWARD, v1::CROWD_RULE_REVERSE,
                                   v1::CROWD_RULE_RANDOM};
    const auto* rule = std::ranges::find_if(
        kRules, [&](v1::CrowdRule each) { return NameOf(each) == Lower(Trim(name)); });
    if (rule == kRules.end()) {
      return InvalidArgument("--crowds: {} is not forward, reverse or random", Quoted(name));
    }
    spec.add_crowds(*rule);
  }
  if (crowds.seed) spec.set_seed(*crowds.seed);
  if (crowds.capacity) spec.mutable_capacity();
  if (crowds.capacity_budget) spec.mutable_capacity()->set_work_budget(*crowds.capacity_budget);
  if (options.result.crowd_paths.empty() || crowds.capacity || !crowds.rules.empty()) {
    return absl::OkStatus();
  }
  return InvalidArgument("--crowd-paths: give --crowds or --capacity too");
}

void PrintCrowds(const v1::AnalysisResult& result) {
  if (CrowdsIn(result).empty()) return;
  std::vector<Row> rows = {{"crowd", "never seen"}};
  for (const v1::Crowd& crowd : result.crowds()) {
    rows.push_back({NameOf(crowd.rule()), std::to_string(crowd.final_survivors())});
  }
  const v1::Capacity& capacity = result.capacity();
  if (result.has_capacity()) rows.push_back({"capacity", std::to_string(capacity.lower_bound())});
  if (capacity.upper_bound() > capacity.lower_bound()) {
    rows.back()[1] += fmt::format(" to {}", capacity.upper_bound());
    Remark("the capacity's work budget ran out; raise --capacity-budget to close its bounds");
  }
  if (capacity.has_spaced()) rows.push_back({"two radii apart", std::to_string(capacity.spaced())});
  Print("\nHiders who share no cell\n");
  PrintTable("<>", rows);
  if (capacity.upper_bound() > 0) PrintBottlenecks(result);
}

absl::Status WriteCrowdPaths(Client& client, const v1::AnalysisResult& result,
                             const std::string& path) {
  if (CrowdsIn(result).empty()) return InvalidArgument("--crowd-paths: the analysis has no crowd");
  std::string csv = "crowd,hider,step,x,y\n";
  for (const v1::CrowdRule rule : CrowdsIn(result)) {
    v1::ReadCrowdRequest request;
    request.set_id(result.analysis_id());
    request.set_rule(rule);
    SKULK_RETURN_IF_ERROR(client.ReadCrowd(request, [&](const v1::ReadCrowdResponse& piece) {
      AppendRows(NameOf(rule), piece.paths(), FromProto(piece.grid()), csv);
      AppendRows("cut", piece.cut(), FromProto(piece.grid()), csv);
      return absl::OkStatus();
    }));
  }
  return Save(path, csv);
}

}  // namespace skulk::cli
