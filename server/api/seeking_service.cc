#include <oneapi/tbb/task_arena.h>

#include "server/api/calls.h"
#include "server/api/services.h"
#include "server/convert/episodes.h"
#include "server/report/page/episode_page.h"
#include "skulk/v1/seeking.grpc.pb.h"

namespace skulk {
namespace {

using Writer = grpc::ServerWriter<v1::PlayEpisodesResponse>;

absl::Status Validate(const v1::EpisodeReport& report, const EpisodeSpec& spec) {
  SKULK_RETURN_IF_ERROR(CheckLength("title", report.title()));
  if (std::cmp_less(report.episode(), spec.episodes)) return absl::OkStatus();
  return InvalidArgument("episode: got {}, but they are numbered from 0 to {}", report.episode(),
                         spec.episodes - 1);
}

class SeekingService final : public v1::SeekingService::Service {
 public:
  explicit SeekingService(const Backend& backend) : backend_(backend) {}

  grpc::Status PlayEpisodes(grpc::ServerContext* call, const v1::PlayEpisodesRequest* request,
                            Writer* writer) override {
    return backend_.gate.Serve(call, kAnalyse,
                               [&] { return Play(*request, ContextOf(call), writer); });
  }

 private:
  absl::Status Play(const v1::PlayEpisodesRequest& request, const Context& context,
                    Writer* writer) {
    const absl::StatusOr<SharedLevel> level =
        backend_.levels.Open(request.spec().level_id(), context);
    SKULK_RETURN_IF_ERROR(Within("spec.level_id: ", level.status()));
    const v1::EpisodeSpec given = WithDefaults(request.spec(), *(*level)->level);
    const absl::StatusOr<EpisodeSpec> spec = Read(given);
    SKULK_RETURN_IF_ERROR(Within("spec.", spec.status()));
    const absl::StatusOr<int64_t> bytes =
        EpisodeBytes(VenueOn(*level, context), *spec, tbb::this_task_arena::max_concurrency());
    SKULK_RETURN_IF_ERROR(Within("spec.", bytes.status()));
    SKULK_RETURN_IF_ERROR(CheckMemory(*bytes, backend_.budgets));
    SKULK_RETURN_IF_ERROR(Within("report.", Validate(request.report(), *spec)));

    v1::PlayEpisodesResponse response;
    const auto play = [&](const Context& inner) -> absl::StatusOr<v1::EpisodeResult> {
      const Context told = SendingProgress<v1::PlayEpisodesResponse>(inner, *writer);
      SKULK_ASSIGN_OR_RETURN(const auto steps,
                             skulk::PlayEpisodes(VenueOn(*level, inner), *spec, told));
      return ResultOf(given, steps);
    };
    SKULK_ASSIGN_OR_RETURN(*response.mutable_result(),
                           MakeNow(backend_, "episodes", *bytes, context, play));
    backend_.metrics.RecordEpisodes(spec->episodes * std::ssize(spec->tactics));
    SKULK_RETURN_IF_ERROR(Delivered(writer->Write(response)));
    if (!request.has_report()) return absl::OkStatus();

    SKULK_ASSIGN_OR_RETURN(const v1::EpisodeReport report, Titled(request.report(), (*level)->id));
    const auto render = [&](const Context& inner) {
      return RenderEpisodePage(VenueOn(*level, inner), *spec, response.result(), report, inner);
    };
    return SendChunks(
        MakeNow(backend_, "report", std::max(*bytes, kEpisodePageBytes), context, render), writer);
  }

  absl::StatusOr<EpisodeSpec> Read(const v1::EpisodeSpec& given) const {
    SKULK_ASSIGN_OR_RETURN(EpisodeSpec spec, FromProto(given));
    const absl::StatusOr<SharedNetwork> network =
        backend_.models.Open(given.perception().model_id());
    SKULK_RETURN_IF_ERROR(Within("perception.model_id: ", network.status()));
    spec.perception.network = *network;
    return spec;
  }

  absl::StatusOr<v1::EpisodeReport> Titled(v1::EpisodeReport report,
                                           const std::string& level_id) const {
    if (!report.title().empty()) return report;
    SKULK_ASSIGN_OR_RETURN(const LevelRecord level, backend_.store.GetLevel(level_id));
    report.set_title(level.name.empty() ? "Unnamed level" : level.name);
    return report;
  }

  Venue VenueOn(const SharedLevel& level, const Context& context) const {
    return {level->sight, backend_.workshop.TablesOf(level, context),
            backend_.workshop.TerrainsOf(level, context), backend_.budgets};
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSeekingService(const Backend& backend) {
  return std::make_unique<SeekingService>(backend);
}

}  // namespace skulk
