#include "server/api/calls.h"
#include "server/api/services.h"
#include "server/matches/rerun.h"
#include "server/report/page/match_page.h"
#include "skulk/v1/replay.grpc.pb.h"

namespace skulk {
namespace {

using Stream = grpc::ServerReaderWriter<v1::ReplayResponse, v1::ReplayRequest>;

// One tick at its limits, and the result. The gate counts the ticks themselves, as an upload.
constexpr int64_t kRerunBytes = int64_t{64} << 20;

bool IsDrawn(const v1::ReplayReport& report, const v1::RecordedTick& recorded) {
  const uint64_t tick = recorded.request().tick();
  return tick >= report.first_tick() && (!report.has_last_tick() || tick <= report.last_tick());
}

class ReplayCall {
 public:
  ReplayCall(const Backend& backend, Ticket& ticket, Stream& stream, Context context)
      : backend_(backend), ticket_(ticket), stream_(stream), context_(std::move(context)) {}

  absl::Status Answer() {
    v1::ReplayRequest request;
    if (!Read(request)) return InvalidArgument("ticks: there are none to replay");
    const absl::StatusOr<SharedLevel> level = backend_.levels.Open(request.level_id(), context_);
    SKULK_RETURN_IF_ERROR(Within("level_id: ", level.status()));
    const bool wants_page = request.has_report();
    const v1::ReplayReport report = request.report();
    SKULK_RETURN_IF_ERROR(CheckLength("report.title", report.title()));

    // All are received first, so that a slow client holds no place in the pool.
    Rerun rerun(*level, backend_.models, backend_.workshop);
    int ticks = 0;
    int frames = 0;
    do {
      SKULK_RETURN_IF_ERROR(ticket_.Reserve(static_cast<int64_t>(request.ByteSizeLong())));
      for (const v1::RecordedTick& recorded : request.ticks()) {
        SKULK_RETURN_IF_ERROR(rerun.Add(recorded, context_));
        ++ticks;
        frames += IsDrawn(report, recorded);
      }
    } while (Read(request));
    if (ticks > 0 && frames == 0) {
      return InvalidArgument("report: no tick has a number in the range that is to be drawn");
    }

    v1::ReplayResponse response;
    const auto run = [&](const Context& inner) -> absl::StatusOr<std::string> {
      const Context told = SendingProgress<v1::ReplayResponse>(inner, stream_);
      if (!wants_page) {
        SKULK_ASSIGN_OR_RETURN(*response.mutable_result(), rerun.Run({}, told));
        return "";
      }
      page::MatchPage draft((*level)->sight, frames);
      const auto draw = [&](const RerunTick& played) {
        return IsDrawn(report, played.recorded) ? draft.Add(played) : absl::OkStatus();
      };
      SKULK_ASSIGN_OR_RETURN(*response.mutable_result(), rerun.Run(draw, told));
      return draft.Finish(report.title().empty() ? "Replay" : report.title(), rerun.agents(),
                          response.result());
    };
    SKULK_ASSIGN_OR_RETURN(
        const std::string html,
        MakeNow(backend_, "replay", kRerunBytes + wants_page * page::MatchPage::kBytes, context_,
                run));
    SKULK_RETURN_IF_ERROR(Delivered(stream_.Write(response)));
    return Delivered(!wants_page || WriteChunks<v1::ReplayResponse>(html, stream_));
  }

 private:
  bool Read(v1::ReplayRequest& request) {
    const StallWatch::Wait wait = ticket_.AwaitClient();
    return stream_.Read(&request);
  }

  const Backend& backend_;
  Ticket& ticket_;
  Stream& stream_;
  Context context_;
};

class ReplayService final : public v1::ReplayService::Service {
 public:
  explicit ReplayService(const Backend& backend) : backend_(backend) {}

  grpc::Status Replay(grpc::ServerContext* call, Stream* stream) override {
    return backend_.gate.Serve(call, kAnalyse, [&](Ticket& ticket) {
      return ReplayCall(backend_, ticket, *stream, ContextOf(call)).Answer();
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReplayService(const Backend& backend) {
  return std::make_unique<ReplayService>(backend);
}

}  // namespace skulk
