#include "server/store/postgres_connection.h"

#include <absl/strings/str_replace.h>
#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <map>

#include "core/base/status.h"

namespace skulk {
namespace {

enum Type : Oid { kAnyType = 0, kBytea = 17, kBigint = 20, kText = 25 };
constexpr int kBinary = 1;
constexpr const char* kReadOnly = "25006";

// PostgreSQL's text cannot hold a zero byte, and a label can.
std::string Escaped(std::string text) {
  using namespace std::string_literals;
  absl::StrReplaceAll({{"\0"s, "\1\1"}, {"\1", "\1\2"}}, &text);
  return text;
}

std::string Unescaped(std::string text) {
  using namespace std::string_literals;
  absl::StrReplaceAll({{"\1\1", "\0"s}, {"\1\2", "\1"}}, &text);
  return text;
}

// No statement of ours has a question mark in a string.
std::string Numbered(const std::string& sql) {
  std::string numbered;
  int count = 0;
  for (const char each : sql) {
    if (each == '?') {
      numbered += fmt::format("${}", ++count);
    } else {
      numbered += each;
    }
  }
  return numbered;
}

// Values as libpq takes them, in binary.
struct Parameters {
  explicit Parameters(const sql::Values& values) {
    for (const sql::Value& value : values) {
      if (const auto* number = std::get_if<int64_t>(&value)) {
        const auto bytes = std::bit_cast<std::array<char, 8>>(htobe64(*number));
        Add(kBigint, owned.emplace_back(bytes.begin(), bytes.end()));
      } else if (const auto* text = std::get_if<std::string_view>(&value)) {
        Add(kText, owned.emplace_back(Escaped(std::string(*text))));
      } else if (const auto* blob = std::get_if<sql::Blob>(&value)) {
        Add(kBytea, blob->bytes.empty() ? "" : blob->bytes);
      } else {
        Add(kAnyType, {});
      }
    }
  }

  void Add(Type type, std::string_view bytes) {
    types.push_back(type);
    data.push_back(bytes.data());
    sizes.push_back(static_cast<int>(bytes.size()));
    formats.push_back(kBinary);
  }

  std::deque<std::string> owned;
  std::vector<Oid> types;
  std::vector<const char*> data;
  std::vector<int> sizes;
  std::vector<int> formats;
};

void Visit(const PGresult* result, int index, sql::RowVisitor visit) {
  sql::Row row;
  std::deque<std::string> texts;
  for (int column = 0; column < PQnfields(result); ++column) {
    const std::string_view bytes(PQgetvalue(result, index, column),
                                 PQgetlength(result, index, column));
    row.names.emplace_back(PQfname(result, column));
    if (PQgetisnull(result, index, column) != 0) {
      row.values.emplace_back(nullptr);
    } else if (PQftype(result, column) == kBigint) {
      uint64_t number = 0;
      std::memcpy(&number, bytes.data(), bytes.size());
      row.values.emplace_back(static_cast<int64_t>(be64toh(number)));
    } else if (PQftype(result, column) == kText) {
      row.values.emplace_back(texts.emplace_back(Unescaped(std::string(bytes))));
    } else {
      row.values.emplace_back(sql::Blob{bytes});
    }
  }
  visit(row);
}

std::string_view StateOf(const PGresult* result) {
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  return state == nullptr ? "" : state;
}

absl::StatusCode CodeOf(std::string_view state) {
  // A lost connection, a conflict, a shutdown or timeout, too many clients, or a standby.
  for (const char* passing : {"08", "40", "57", "58", "25P03", "53300", "55P03", kReadOnly}) {
    if (state.starts_with(passing)) return absl::StatusCode::kUnavailable;
  }
  if (state.empty()) return absl::StatusCode::kUnavailable;
  if (state.starts_with("53")) return absl::StatusCode::kResourceExhausted;
  if (state.starts_with("22")) return absl::StatusCode::kInvalidArgument;
  if (state == "XX001" || state == "XX002") return absl::StatusCode::kDataLoss;
  // No right to do it, or a table that is there already.
  if (state == "42501" || state == "42P07") return absl::StatusCode::kFailedPrecondition;
  return absl::StatusCode::kInternal;
}

std::string FirstLineOf(std::string_view message) {
  return Printable(message.substr(0, message.find('\n')));
}

// Calls one of libpq's functions that take settings.
template <typename Function>
auto WithSettings(const std::string& url, Function function) {
  // What the URL gives overrides those before it. The timeouts find a host that has vanished.
  const std::array<const char*, 9> keys = {
      "connect_timeout",  "keepalives_idle",  "keepalives_interval",
      "keepalives_count", "tcp_user_timeout", "fallback_application_name",
      "dbname",           "client_encoding",  nullptr};
  const std::array<const char*, 9> values = {"5",      "5",         "2",    "3",    "15000",
                                             "skulkd", url.c_str(), "UTF8", nullptr};
  return function(keys.data(), values.data(), /*expand_dbname=*/1);
}

}  // namespace

void PostgresConnection::Closer::operator()(pg_conn* connection) const { PQfinish(connection); }
void PostgresConnection::Closer::operator()(pg_result* result) const { PQclear(result); }

bool PostgresConnection::Answers(const std::string& url) {
  return WithSettings(url, PQpingParams) != PQPING_NO_RESPONSE;
}

absl::StatusOr<std::unique_ptr<PostgresConnection>> PostgresConnection::Open(
    const std::string& url) {
  SKULK_RETURN_IF_ERROR(DescribeUrl(url).status());
  auto opened = std::make_unique<PostgresConnection>();
  opened->url_ = url;
  opened->connection_.reset(WithSettings(url, PQconnectdbParams));
  PGconn* connection = opened->connection_.get();
  if (PQstatus(connection) != CONNECTION_OK) return opened->Check(nullptr);
  PQsetnonblocking(connection, 1);
  // Its notices would go to standard error, among the logs.
  PQsetNoticeProcessor(connection, [](void* /*data*/, const char* /*notice*/) {}, nullptr);
  const std::string_view encoding = PQparameterStatus(connection, "server_encoding");
  if (encoding != "UTF8" && encoding != "SQL_ASCII") {
    return FailedPrecondition("store: its encoding is {}; make the database with UTF8", encoding);
  }
  // A replica that freezes must not hold its locks for long.
  SKULK_RETURN_IF_ERROR(opened->RunScript(
      "SET idle_in_transaction_session_timeout = '10s'; SET statement_timeout = '60s'; "
      "SET default_transaction_isolation = 'read committed'"));
  return opened;
}

absl::Status PostgresConnection::Check(const pg_result* result) const {
  const ExecStatusType outcome = PQresultStatus(result);
  if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK || outcome == PGRES_EMPTY_QUERY) {
    return absl::OkStatus();
  }
  const std::string_view state = StateOf(result);
  if (state == "53100") return sql::DiskIsFull();
  const char* message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  return Error(CodeOf(state), "store: {}",
               FirstLineOf(message == nullptr ? PQerrorMessage(connection_.get()) : message));
}

absl::Status PostgresConnection::AwaitServer() {
  constexpr int kPatienceMs = 3000;
  PGconn* connection = connection_.get();
  for (int unsent = 0; (unsent = PQflush(connection)) == 1 || PQisBusy(connection) != 0;) {
    pollfd socket = {PQsocket(connection),
                     static_cast<int16_t>(POLLIN | (unsent == 1 ? POLLOUT : 0))};
    // A frozen server's system still acknowledges all that is sent, so no timeout of TCP's finds
    // it.
    if (poll(&socket, 1, kPatienceMs) == 0 && !Answers(url_) && !HasInput({})) {
      return absl::UnavailableError("store: it has stopped answering");
    }
    if (PQconsumeInput(connection) == 0) return Check(nullptr);
  }
  return absl::OkStatus();
}

absl::StatusOr<PostgresConnection::Result> PostgresConnection::AwaitResult(bool was_sent) {
  if (!was_sent) return Check(nullptr);
  absl::Status status;
  Result last;
  while (true) {
    if (absl::Status waited = AwaitServer(); !waited.ok()) {
      connection_.reset();
      return waited;
    }
    Result next(PQgetResult(connection_.get()));
    if (!next) break;
    if (!status.ok()) continue;
    last = std::move(next);
    status = Check(last.get());
  }
  // After a failover, a new connection may reach the server that takes writes.
  if (StateOf(last.get()) == kReadOnly) connection_.reset();
  SKULK_RETURN_IF_ERROR(status);
  return last;
}

absl::StatusOr<int64_t> PostgresConnection::Run(const std::string& sql, const sql::Values& values,
                                                sql::RowVisitor visit) {
  const Parameters given(values);
  const int sent = PQsendQueryParams(
      connection_.get(), Numbered(sql).c_str(), static_cast<int>(values.size()), given.types.data(),
      given.data.data(), given.sizes.data(), given.formats.data(), kBinary);
  SKULK_ASSIGN_OR_RETURN(const Result result, AwaitResult(sent == 1));
  for (int index = 0; index < PQntuples(result.get()); ++index) Visit(result.get(), index, visit);
  return std::strtoll(PQcmdTuples(result.get()), nullptr, 10);
}

absl::Status PostgresConnection::RunScript(const std::string& sql) {
  return AwaitResult(PQsendQuery(connection_.get(), sql.c_str()) == 1).status();
}

bool PostgresConnection::HasInput(std::chrono::milliseconds patience) const {
  pollfd socket = {PQsocket(connection_.get()), POLLIN, 0};
  return poll(&socket, 1, static_cast<int>(patience.count())) > 0;
}

bool PostgresConnection::IsIdle() {
  // A server that stops says so, and then closes the socket.
  for (int reads = 0; reads < 2 && HasInput({}); ++reads) PQconsumeInput(connection_.get());
  return PQtransactionStatus(connection_.get()) == PQTRANS_IDLE;
}

bool PostgresConnection::AwaitNotification(std::chrono::milliseconds patience) {
  const auto take_all = [&] {
    bool has_any = false;
    for (; PGnotify* each = PQnotifies(connection_.get()); has_any = true) PQfreemem(each);
    return has_any;
  };
  return take_all() || (HasInput(patience) && PQconsumeInput(connection_.get()) != 0 && take_all());
}

absl::StatusOr<std::string> DescribeUrl(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  std::map<std::string, std::string> parts;
  for (const auto* each = options.get(); each != nullptr && each->keyword != nullptr; ++each) {
    if (each->val != nullptr) parts[each->keyword] = each->val;
  }
  // A password with an @ or a / in it would be read as part of these, and then be shown.
  if (!options ||
      (parts["host"] + parts["port"] + parts["dbname"]).find('@') != std::string::npos) {
    return InvalidArgument(
        "store: the URL is not of the form "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE?KEY=VALUE; "
        "write a password's special characters as %XX, or give it as PGPASSWORD");
  }
  return fmt::format("postgresql://{}{}{}{}{}/{}", parts["user"], parts["user"].empty() ? "" : "@",
                     parts["host"], parts["port"].empty() ? "" : ":", parts["port"],
                     parts["dbname"]);
}

}  // namespace skulk
