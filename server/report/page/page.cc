#include "server/report/page/page.h"

#include "core/base/status.h"
#include "server/report/page/hider_data.h"
#include "server/report/page/level_data.h"
#include "server/report/page/map_data.h"
#include "server/report/page/message_data.h"
#include "server/report/page/replay_data.h"

namespace skulk {
namespace page {

// CMake writes it from web/.
FrontEnd ReportFrontEnd();

}  // namespace page
namespace {

// The views, one raster and the page itself, each at its limit.
constexpr int64_t kDocumentBytes = int64_t{256} << 20;

std::string TitleOf(const Subject& subject, const std::string& given) {
  if (!given.empty()) return given;
  return subject.level.name.empty() ? "Unnamed level" : subject.level.name;
}

}  // namespace

absl::StatusOr<std::string> RenderPage(const Subject& subject, const std::string& title,
                                       const TableSource& tables, const Context& context) {
  const CompiledLevel& compiled = *subject.prepared.level;
  const AnalysisPlan& plan = subject.prepared.plan;
  const page::Lattice lattice(compiled.level->bounds());
  page::Document document;

  // ReportData in web/report/types.js.
  page::Json data = {{"levelName", subject.level.name},
                     {"levelLabels", subject.level.labels},
                     {"labels", subject.stored.job().labels},
                     {"level", page::EmbedLevel(*compiled.level, lattice, document)}};
  SKULK_ASSIGN_OR_RETURN(page::Replay replay,
                         page::EmbedReplay(compiled.sight, plan.timeline, plan.body.stance, lattice,
                                           document, context));
  data["replay"] = std::move(replay.data);
  SKULK_ASSIGN_OR_RETURN(data["maps"], page::EmbedMaps(subject, document, context));
  SKULK_ASSIGN_OR_RETURN(data["troupes"], page::EmbedHiders(subject, replay.frames, lattice, tables,
                                                            document, context));
  data["result"] = page::EmbedResult(subject.result, replay.frames);
  data["findings"] = page::EmbedFindings(subject.findings, document);
  data["spec"] = page::EmbedSpec(subject.spec, document);
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  return document.Finish(page::ReportFrontEnd(), TitleOf(subject, title), std::move(data));
}

int64_t PageBytes(const Subject& subject) {
  // The level's outlines and the messages are copied before they are thinned.
  const size_t copies = subject.prepared.level->level->Bytes() + subject.spec.SpaceUsedLong() +
                        subject.result.SpaceUsedLong() + subject.findings.SpaceUsedLong();
  return kDocumentBytes + static_cast<int64_t>(copies) + page::HiderBytes(subject.prepared.plan);
}

}  // namespace skulk
