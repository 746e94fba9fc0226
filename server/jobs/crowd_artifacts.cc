#include "server/jobs/crowd_artifacts.h"

#include "server/convert/analysis.h"
#include "server/store/packing.h"

namespace skulk {
namespace {

constexpr size_t kCellsPerPart = 131'072;

std::string ArtifactOf(v1::CrowdRule rule) { return "crowd/" + NameOf(rule); }

class Packer {
 public:
  using Field = v1::CrowdPath* (v1::ReadCrowdResponse::*)();

  Packer& Add(std::span<const CrowdPath> paths, Field field = &v1::ReadCrowdResponse::add_paths) {
    for (size_t hider = 0; hider < paths.size(); ++hider) {
      const auto& [first_step, cells] = paths[hider];
      for (size_t first = 0; first < cells.size();) {
        if (cells_ == kCellsPerPart) EndPart();
        const size_t count = std::min(cells.size() - first, kCellsPerPart - cells_);
        v1::CrowdPath& path = *(part_.*field)();
        path.set_hider(hider);
        path.set_first_step(first_step + first);
        path.mutable_cells()->Add(cells.begin() + first, cells.begin() + first + count);
        first += count;
        cells_ += count;
      }
    }
    return *this;
  }

  std::vector<std::string> Finish() {
    part_.set_last(true);
    EndPart();
    return std::move(parts_);
  }

 private:
  void EndPart() {
    parts_.push_back(Pack(part_.SerializeAsString()));
    part_.Clear();
    cells_ = 0;
  }

  std::vector<std::string> parts_;
  v1::ReadCrowdResponse part_;
  size_t cells_ = 0;
};

}  // namespace

void PackCrowds(const CrowdStudy& study, JobOutput& output) {
  for (const CrowdOutcome& crowd : study.crowds) {
    output.artifacts[ArtifactOf(ToProto(crowd.rule))] = Packer().Add(crowd.paths).Finish();
  }
  if (!study.capacity) return;
  const CapacityOutcome& capacity = *study.capacity;
  output.artifacts[ArtifactOf(v1::CROWD_RULE_CAPACITY)] =
      Packer().Add(capacity.paths).Add(capacity.cut, &v1::ReadCrowdResponse::add_cut).Finish();
  if (!capacity.spaced) return;
  output.artifacts[ArtifactOf(v1::CROWD_RULE_SPACED)] = Packer().Add(*capacity.spaced).Finish();
}

absl::Status ReadCrowd(const StoredAnalysis& analysis, v1::CrowdRule rule,
                       absl::FunctionRef<absl::Status(const v1::ReadCrowdResponse&)> visit) {
  if (std::ranges::count(CrowdsIn(analysis.summary()), rule) == 0) {
    return InvalidArgument("rule: the analysis has no crowd {}; create one that does",
                           Quoted(NameOf(rule)));
  }
  for (int part = 0;; ++part) {
    SKULK_ASSIGN_OR_RETURN(
        auto piece, ParseStored<v1::ReadCrowdResponse>(Unpack(
                        analysis.store().GetArtifact(analysis.job().id, ArtifactOf(rule), part))));
    *piece.mutable_grid() = analysis.summary().grid();
    SKULK_RETURN_IF_ERROR(visit(piece));
    if (piece.last()) return absl::OkStatus();
  }
}

}  // namespace skulk
