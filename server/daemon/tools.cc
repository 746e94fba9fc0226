#include "server/daemon/tools.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <sys/stat.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <future>

#include "core/base/sha256.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "server/access/tokens.h"
#include "server/access/watched_files.h"
#include "server/store/copy.h"
#include "server/store/file_lock.h"
#include "server/store/postgres.h"
#include "server/store/postgres_connection.h"
#include "server/store/sqlite.h"

namespace skulk {
namespace {

namespace fs = std::filesystem;

// The file is replaced only once the new one is whole, for a server may be reading it.
absl::Status EditGrants(const std::string& given_path,
                        absl::FunctionRef<absl::Status(std::vector<Grant>&)> edit) {
  const std::string path = fs::weakly_canonical(given_path);
  const absl::StatusOr<FileLock> lock = FileLock::Take(path + ".lock");
  if (!lock.ok())
    return FailedPrecondition("{}: cannot write there, or another is editing it", path);
  std::vector<Grant> grants;
  if (fs::exists(path) && !fs::is_empty(path)) {
    SKULK_ASSIGN_OR_RETURN(const std::string bytes, ReadSettingsFile(path));
    const absl::StatusOr<std::vector<Grant>> read = ReadGrants(bytes);
    SKULK_RETURN_IF_ERROR(Within(path + ": ", read.status()));
    grants = *read;
  }
  SKULK_RETURN_IF_ERROR(edit(grants));
  const std::string text = WriteGrants(grants);
  SKULK_RETURN_IF_ERROR(ReadGrants(text).status());
  const std::string draft = path + ".tmp";
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file.fail()) return FailedPrecondition("{}: cannot write it", draft);
  // Or root's edit would leave a file that the server cannot read, and a removed token in force.
  if (struct stat old = {}; stat(path.c_str(), &old) == 0) {
    fs::permissions(draft, fs::status(path).permissions());
    if (chown(draft.c_str(), old.st_uid, old.st_gid) != 0) {
      fs::remove(draft);
      return FailedPrecondition("{}: edit it as its owner, or as root", path);
    }
  }
  fs::rename(draft, path);
  return absl::OkStatus();
}

struct TokenOrder {
  std::string path;
  std::vector<std::string> scopes;
  Grant grant;
};

absl::Status AddToken(const TokenOrder& order) {
  Grant grant = order.grant;
  const absl::StatusOr<Scopes> scopes = ParseScopes(order.scopes);
  SKULK_RETURN_IF_ERROR(Within("--scopes: ", scopes.status()));
  if (!IsUtf8(grant.name)) return InvalidArgument("NAME: it is not UTF-8");
  SKULK_ASSIGN_OR_RETURN(const std::string token, NewToken());
  grant.scopes = *scopes;
  grant.sha256 = Sha256(token);
  SKULK_RETURN_IF_ERROR(EditGrants(order.path, [&](std::vector<Grant>& grants) {
    if (std::ranges::count(grants, grant.name, &Grant::name) > 0) {
      return InvalidArgument("there is a token {} already; remove it, or choose another name",
                             Quoted(grant.name));
    }
    grants.push_back(grant);
    return absl::OkStatus();
  }));
  fmt::print("{}\n", token);
  return absl::OkStatus();
}

absl::Status RemoveToken(const TokenOrder& order) {
  return EditGrants(order.path, [&](std::vector<Grant>& grants) {
    const auto is_it = [&](const Grant& each) { return each.name == order.grant.name; };
    return std::erase_if(grants, is_it) > 0
               ? absl::OkStatus()
               : NotFound("{}: it has no token of that name", order.path);
  });
}

absl::Status Copy(const std::string& file, const std::string& url) {
  if (IsUrl(file) || !IsUrl(url))
    return InvalidArgument("give a SQLite file, then a PostgreSQL URL");
  if (!fs::exists(file)) return NotFound("{}: there is no such file", file);
  const absl::StatusOr<std::unique_ptr<sql::Database>> from = OpenSqlite(file);
  SKULK_RETURN_IF_ERROR(Within(file + ": ", from.status()));
  SKULK_ASSIGN_OR_RETURN(auto rows, CopyStore(**from, *OpenPostgres(url, 1)));
  fmt::print("Copied {} levels, {} models, {} jobs and {} pins\n", rows["levels"], rows["models"],
             rows["jobs"], rows["pins"]);
  return absl::OkStatus();
}

// gRPC's library has no stub for its own health service. An empty request asks of the whole server.
absl::Status Probe(const std::string& address) {
  constexpr std::string_view kServing = "\x08\x01";
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  grpc::GenericStub stub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  const grpc::Slice nothing;
  const grpc::ByteBuffer request(&nothing, 1);
  grpc::ByteBuffer reply;
  std::promise<grpc::Status> ended;
  stub.UnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &request, &reply,
                 [&](const grpc::Status& status) { ended.set_value(status); });
  const grpc::Status status = ended.get_future().get();
  if (!status.ok()) return Error(absl::StatusCode::kUnavailable, "{}", status.error_message());
  grpc::Slice bytes;
  if (reply.DumpToSingleSlice(&bytes).ok() && std::string(bytes.begin(), bytes.end()) == kServing) {
    return absl::OkStatus();
  }
  return absl::UnavailableError("it is not serving");
}

}  // namespace

void AddTools(CLI::App& app, std::function<absl::Status()>& chosen) {
  const auto add = [&](const std::string& name, const std::string& help,
                       const std::function<absl::Status()>& run) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, run] { chosen = run; });
  };
  app.require_subcommand(0, 1);

  const auto order = std::make_shared<TokenOrder>();
  CLI::App& adding = add("add-token", "Print a new token, and add its hash to a file",
                         [order] { return AddToken(*order); });
  CLI::App& removing =
      add("remove-token", "Take a token out of that file", [order] { return RemoveToken(*order); });
  for (CLI::App* each : {&adding, &removing}) {
    each->add_option("NAME", order->grant.name, "Whose it is")->required();
    each->add_option("--tokens", order->path, "The file")->type_name("FILE")->required();
  }
  adding.add_option("--scopes", order->scopes, "Any of query, analyse and admin")
      ->delimiter(',')
      ->take_all()
      ->allow_extra_args(false)
      ->required();
  adding.add_option("--calls-per-second", order->grant.calls_per_second, "On each replica [any]")
      ->check(CLI::Range(1e-6, 1e9).description(""));
  adding.add_option("--queued-jobs", order->grant.queued_jobs, "That may wait at once [any]")
      ->check(CLI::Range(1e-6, 1e9).description(""));

  const auto places = std::make_shared<std::array<std::string, 2>>();
  CLI::App& copying = add("copy-store", "Copy a SQLite store into an empty PostgreSQL",
                          [places] { return Copy((*places)[0], (*places)[1]); });
  copying.add_option("FILE", (*places)[0], "No server may be using it")->required();
  copying.add_option("URL", (*places)[1], "postgresql://...")->required();

  add("probe", "Exit with 0 if a server is ready", [places] { return Probe((*places)[0]); })
      .add_option("ADDRESS", (*places)[0], "Its --health, or its --listen if that has no TLS")
      ->required();
}

}  // namespace skulk
