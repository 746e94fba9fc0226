#include "core/import/limits.h"
#include "server/api/image_style.h"
#include "server/api/level_calls.h"
#include "server/api/services.h"
#include "server/convert/import.h"
#include "server/convert/level.h"
#include "server/inspection.h"
#include "skulk/v1/import.grpc.pb.h"

namespace skulk {
namespace {

// With room for the paths and the options.
constexpr int64_t kMostUploadBytes = kMaxBundleBytes + (8 << 20);

// The files of a request, and how to read them.
struct Source {
  template <typename Request>
  static absl::StatusOr<Source> Of(const Request& request) {
    absl::StatusOr<ImportOptions> options = FromProto(request.options());
    SKULK_RETURN_IF_ERROR(Within("options.", options.status()));
    SKULK_ASSIGN_OR_RETURN(Bundle bundle, FromProto(request.files()));
    // A parsed document takes several times its text.
    const auto bytes = static_cast<int64_t>(8 * request.ByteSizeLong()) + (32 << 20);
    return Source{std::move(bundle), *std::move(options), bytes};
  }

  Bundle bundle;
  ImportOptions options;
  int64_t memory_bytes;
};

class ImportService final : public v1::ImportService::Service {
 public:
  explicit ImportService(const Backend& backend) : backend_(backend) {}

  grpc::Status InspectFiles(grpc::ServerContext* call, const v1::InspectFilesRequest* request,
                            v1::InspectFilesResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope,
                               [&] { return Inspect(*request, ContextOf(call), response); });
  }

  grpc::Status ImportFiles(grpc::ServerContext* call, const v1::ImportFilesRequest* request,
                           v1::ImportFilesResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope,
                               [&] { return Store(*request, ContextOf(call), response); });
  }

  grpc::Status InspectUpload(grpc::ServerContext* call,
                             grpc::ServerReaderWriter<v1::InspectUploadResponse,
                                                      v1::InspectUploadRequest>* stream) override {
    return backend_.gate.Serve(call, kAnyScope, [&](Ticket& ticket) -> absl::Status {
      const auto request = JoinUpload<v1::InspectFilesRequest, v1::InspectUploadRequest>(
          *stream, ticket, kMostUploadBytes);
      SKULK_RETURN_IF_ERROR(request.status());
      v1::InspectFilesResponse response;
      SKULK_RETURN_IF_ERROR(Inspect(*request, ContextOf(call), &response));
      return Delivered(
          WriteChunks<v1::InspectUploadResponse>(response.SerializeAsString(), *stream));
    });
  }

  grpc::Status ImportUpload(grpc::ServerContext* call,
                            grpc::ServerReader<v1::ImportUploadRequest>* reader,
                            v1::ImportUploadResponse* response) override {
    return backend_.gate.Serve(call, kAnyScope, [&](Ticket& ticket) -> absl::Status {
      const auto request = JoinUpload<v1::ImportFilesRequest, v1::ImportUploadRequest>(
          *reader, ticket, kMostUploadBytes);
      SKULK_RETURN_IF_ERROR(request.status());
      return Store(*request, ContextOf(call), response->mutable_imported());
    });
  }

 private:
  absl::Status Store(const v1::ImportFilesRequest& request, const Context& context,
                     v1::ImportFilesResponse* response) {
    SKULK_ASSIGN_OR_RETURN(Source source, Source::Of(request));
    v1::SubmitLevelRequest submission;
    *submission.mutable_labels() = request.labels();
    const auto read = [&](const Context& inner) -> absl::Status {
      const Import import = ImportLevel(source.bundle, source.options, inner);
      SKULK_RETURN_IF_ERROR(import.definition.status());
      ToProto(*import.definition, submission.mutable_definition());
      submission.set_name(request.name().empty() ? NameOf(import, source.bundle) : request.name());
      for (std::string& line : import.Assumptions()) response->add_remarks(std::move(line));
      return absl::OkStatus();
    };
    SKULK_RETURN_IF_ERROR(backend_.pool.RunNow("import", source.memory_bytes, context, read));
    return StoreLevel(backend_, submission, context, response->mutable_submitted());
  }

  absl::Status Inspect(const v1::InspectFilesRequest& request, const Context& context,
                       v1::InspectFilesResponse* response) {
    const absl::StatusOr<ImageStyle> style = StyleOf(request.picture());
    SKULK_RETURN_IF_ERROR(Within("picture.", style.status()));
    SKULK_ASSIGN_OR_RETURN(Source source, Source::Of(request));
    Inspection asked = {.options = source.options,
                        .budgets = backend_.budgets,
                        .wants_definition = request.with_definition()};
    if (request.has_picture()) asked.picture = *style;
    const int64_t bytes = source.memory_bytes + (asked.picture ? LevelSheetBytes(*style) : 0);
    const auto inspect = [&](const Context& inner) {
      return skulk::Inspect(source.bundle, asked, inner);
    };
    SKULK_ASSIGN_OR_RETURN(*response, MakeNow(backend_, "import", bytes, context, inspect));
    return absl::OkStatus();
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeImportService(const Backend& backend) {
  return std::make_unique<ImportService>(backend);
}

}  // namespace skulk
