#include "server/jobs/map_artifacts.h"

#include <absl/strings/str_join.h>

#include "core/grid/cell_map.h"
#include "server/convert/analysis.h"
#include "server/convert/enums.h"
#include "server/jobs/planes.h"

namespace skulk {
namespace {

std::string ArtifactOf(v1::MapKind map, v1::Strategy strategy) {
  return "map/" + NameOf(map) + (IsByStrategy(map) ? "/" + NameOf(strategy) : "");
}

CellMap MapOfCut(const AnalysisPlan& plan, std::span<const CrowdPath> cut) {
  CellMap times(plan.grid.Size(), kNoValue);
  for (const auto& [step, cells] : cut) {
    times[cells[0]] = std::fmin(times[cells[0]], static_cast<float>(plan.timeline.TimeOf(step)));
  }
  return times;
}

CellMap MapOf(std::span<const uint32_t> survival) {
  CellMap values(survival.size());
  std::ranges::transform(survival, values.begin(), [](uint32_t steps) {
    return steps == 0 ? kNoValue : static_cast<float>(steps);
  });
  return values;
}

absl::Status CheckHas(const v1::AnalysisResult& summary, v1::MapKind map) {
  if (!v1::MapKind_IsValid(map)) return UnknownValue("map", map);
  if (std::ranges::count(summary.maps(), map) > 0) return absl::OkStatus();
  const auto append_name = [](std::string* text, int each) {
    *text += NameOf(static_cast<v1::MapKind>(each));
  };
  return InvalidArgument("map: the analysis was not asked the question that gives {}; it has {}",
                         NameOf(map), absl::StrJoin(summary.maps(), ", ", append_name));
}

}  // namespace

void PackMaps(const AnalysisPlan& plan, const AnalysisResult& result, const Findings& findings,
              v1::AnalysisResult& summary, JobOutput& output) {
  summary.add_maps(v1::MAP_KIND_SURVIVAL);
  const auto pack = [&](v1::MapKind map, const CellMap& values, v1::Strategy strategy = {}) {
    if (std::ranges::count(summary.maps(), map) == 0) summary.add_maps(map);
    output.artifacts[ArtifactOf(map, strategy)] = PackPlane<float>(values);
  };
  if (findings.spots) {
    pack(v1::MAP_KIND_SPOTS, findings.spots->ranks);
    pack(v1::MAP_KIND_WALKING, findings.spots->walks);
  }
  if (findings.never_seen) pack(v1::MAP_KIND_NEVER_SEEN, findings.never_seen->map);
  if (findings.ambushes) pack(v1::MAP_KIND_AMBUSHES, findings.ambushes->distances);
  if (findings.least_speeds) pack(v1::MAP_KIND_LEAST_SPEED, findings.least_speeds->map);
  if (findings.uncertainty) {
    for (const UncertainOutcome& outcome : findings.uncertainty->outcomes) {
      pack(v1::MAP_KIND_SURVIVED_SHARE, outcome.shares, ToProto(outcome.strategy));
    }
  }
  if (const auto& capacity = result.crowds.capacity) {
    pack(v1::MAP_KIND_BOTTLENECKS, MapOfCut(plan, capacity->cut));
  }
}

absl::StatusOr<CellMap> ReadMapPart(const StoredAnalysis& analysis, v1::MapKind map,
                                    v1::Strategy strategy, int64_t part) {
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, analysis.OutcomeOf(strategy));
  if (map == v1::MAP_KIND_UNSPECIFIED || map == v1::MAP_KIND_SURVIVAL) {
    SKULK_ASSIGN_OR_RETURN(const auto survival, analysis.SurvivalPart(outcome->strategy(), part));
    return MapOf(survival);
  }
  SKULK_RETURN_IF_ERROR(CheckHas(analysis.summary(), map));
  return UnpackPlane<float>(analysis.store().GetArtifact(
      analysis.job().id, ArtifactOf(map, outcome->strategy()), static_cast<int>(part)));
}

absl::Status ReadMap(const StoredAnalysis& analysis, v1::MapKind map, v1::Strategy strategy,
                     MapVisitor visit) {
  const int64_t size = FromProto(analysis.summary().grid()).Size();
  for (int64_t part = 0; part * kPlacesPerPart < size; ++part) {
    SKULK_ASSIGN_OR_RETURN(const CellMap values, ReadMapPart(analysis, map, strategy, part));
    SKULK_RETURN_IF_ERROR(visit(part * kPlacesPerPart, values));
  }
  return absl::OkStatus();
}

}  // namespace skulk
