#include "server/api/calls.h"
#include "server/api/services.h"
#include "server/report/page/page.h"
#include "skulk/v1/report.grpc.pb.h"

namespace skulk {
namespace {

class ReportService final : public v1::ReportService::Service {
 public:
  explicit ReportService(const Backend& backend) : backend_(backend) {}

  grpc::Status RenderReport(grpc::ServerContext* call, const v1::RenderReportRequest* request,
                            grpc::ServerWriter<v1::RenderReportResponse>* writer) override {
    return Handle([&]() -> absl::Status {
      SKULK_RETURN_IF_ERROR(CheckLength("title", request->title()));
      const Context context = ContextOf(call);
      SKULK_ASSIGN_OR_RETURN(const Subject subject, Subject::Open(backend_.store, backend_.levels,
                                                                  request->id(), context));
      absl::StatusOr<std::string> page;
      SKULK_RETURN_IF_ERROR(
          backend_.pool.RunNow("report", PageBytes(subject), context, [&](const Context& inner) {
            page = RenderPage(subject, request->title(),
                              backend_.workshop.TablesOf(subject.prepared.level, inner), inner);
            return page.status();
          }));
      return SendChunks(page, writer);
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReportService(const Backend& backend) {
  return std::make_unique<ReportService>(backend);
}

}  // namespace skulk
