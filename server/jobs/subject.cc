#include "server/jobs/subject.h"

#include "server/convert/analysis.h"
#include "server/store/packing.h"

namespace skulk {

absl::StatusOr<Subject> Subject::Open(Store& store, LevelLibrary& levels, const std::string& id,
                                      const Context& context) {
  SKULK_ASSIGN_OR_RETURN(StoredAnalysis stored, StoredAnalysis::Open(store, id));
  SKULK_ASSIGN_OR_RETURN(LevelRecord level, store.GetLevel(stored.job().level_id));
  SKULK_ASSIGN_OR_RETURN(auto spec, StoredSpec(store, id));
  v1::AnalysisResult result;
  SKULK_RETURN_IF_ERROR(stored.ReadResult([&](const v1::AnalysisResult& piece) {
    AppendPiece(piece, result);
    return absl::OkStatus();
  }));
  SKULK_ASSIGN_OR_RETURN(auto findings, ParseStored<v1::Findings>(stored.ReadFindings()));
  SKULK_ASSIGN_OR_RETURN(PreparedAnalysis prepared,
                         Prepare(levels, level.id, spec, Budgets::Unlimited(), context));
  return Subject{std::move(stored), std::move(level),    std::move(spec),
                 std::move(result), std::move(findings), std::move(prepared)};
}

}  // namespace skulk
