#include "server/api/calls.h"
#include "server/api/image_style.h"
#include "server/api/services.h"
#include "server/report/difference/difference_map.h"
#include "server/report/page/page.h"
#include "server/report/survivor_chart.h"
#include "server/report/tables/table_export.h"
#include "skulk/v1/report.grpc.pb.h"

namespace skulk {
namespace {

// Writes the chunks of one piece of a table, whose last need not be the table's.
struct PieceWriter {
  bool Write(v1::ExportTablesResponse& response) const {
    response.set_table(piece->table);
    if (!piece->is_last) response.mutable_chunk()->set_last(false);
    return writer->Write(response);
  }

  absl::Status Send() const {
    return Delivered(WriteChunks<v1::ExportTablesResponse>(piece->csv, *this));
  }

  const TablePiece* piece;
  grpc::ServerWriter<v1::ExportTablesResponse>* writer;
};

class ReportService final : public v1::ReportService::Service {
 public:
  explicit ReportService(const Backend& backend) : backend_(backend) {}

  grpc::Status RenderReport(grpc::ServerContext* call, const v1::RenderReportRequest* request,
                            grpc::ServerWriter<v1::RenderReportResponse>* writer) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      SKULK_RETURN_IF_ERROR(CheckLength("title", request->title()));
      const Context context = ContextOf(call);
      SKULK_ASSIGN_OR_RETURN(const Subject subject, Open(request->id(), context));
      const auto render = [&](const Context& inner) {
        return RenderPage(subject, request->title(),
                          backend_.workshop.TablesOf(subject.prepared.level, inner), inner);
      };
      return SendChunks(MakeNow(backend_, "report", PageBytes(subject), context, render), writer);
    });
  }

  grpc::Status RenderCurves(grpc::ServerContext* call, const v1::RenderCurvesRequest* request,
                            grpc::ServerWriter<v1::RenderCurvesResponse>* writer) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const ImageStyle style, StyleOf(*request));
      const Context context = ContextOf(call);
      SKULK_ASSIGN_OR_RETURN(const Subject subject, Open(request->id(), context));
      const Chart chart = SurvivorChart(subject);
      const auto draw = [&](const Context& inner) { return DrawChart(chart, style, inner); };
      return SendChunks(MakeNow(backend_, "picture", ChartBytes(chart, style), context, draw),
                        writer);
    });
  }

  grpc::Status ExportTables(grpc::ServerContext* call, const v1::ExportTablesRequest* request,
                            grpc::ServerWriter<v1::ExportTablesResponse>* writer) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      const Context context = ContextOf(call);
      SKULK_ASSIGN_OR_RETURN(const Subject subject, Open(request->id(), context));
      TableExport tables(subject);
      const auto write = [&](const Context& inner) { return tables.NextBatch(inner); };
      // Batches are sent from outside the pool, so that a slow reader holds no place in it.
      while (!tables.IsDone()) {
        SKULK_ASSIGN_OR_RETURN(const std::vector<TablePiece> batch,
                               MakeNow(backend_, "export", tables.Bytes(), context, write));
        for (const TablePiece& piece : batch) {
          SKULK_RETURN_IF_ERROR(PieceWriter(&piece, writer).Send());
        }
      }
      return absl::OkStatus();
    });
  }

  grpc::Status CompareAnalyses(grpc::ServerContext* call, const v1::CompareAnalysesRequest* request,
                               v1::CompareAnalysesResponse* response) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      const Context context = ContextOf(call);
      SKULK_ASSIGN_OR_RETURN(const SubjectPair pair,
                             SubjectPair::Open(backend_.store, backend_.levels, *request, context));
      const auto compare = [&](const Context& inner) {
        return FindDifference(pair, inner, [](int64_t, std::span<const float>) {});
      };
      SKULK_ASSIGN_OR_RETURN(
          const Difference difference,
          MakeNow(backend_, "difference", DifferenceBytes(pair), context, compare));
      *response = Describe(pair, difference);
      return absl::OkStatus();
    });
  }

  grpc::Status RenderDifference(grpc::ServerContext* call,
                                const v1::RenderDifferenceRequest* request,
                                grpc::ServerWriter<v1::RenderDifferenceResponse>* writer) override {
    return backend_.gate.Serve(call, kAnalyse, [&]() -> absl::Status {
      SKULK_ASSIGN_OR_RETURN(const ImageStyle style, StyleOf(*request));
      const Context context = ContextOf(call);
      const absl::StatusOr<SubjectPair> pair =
          SubjectPair::Open(backend_.store, backend_.levels, request->analyses(), context);
      SKULK_RETURN_IF_ERROR(Within("analyses.", pair.status()));
      const auto draw = [&](const Context& inner) { return DrawDifference(*pair, style, inner); };
      return SendChunks(
          MakeNow(backend_, "picture", DifferenceMapBytes(*pair, style), context, draw), writer);
    });
  }

 private:
  absl::StatusOr<Subject> Open(const std::string& id, const Context& context) const {
    return Subject::Open(backend_.store, backend_.levels, id, context);
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReportService(const Backend& backend) {
  return std::make_unique<ReportService>(backend);
}

}  // namespace skulk
