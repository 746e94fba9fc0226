#include "server/store/sqlite.h"

#include <absl/cleanup/cleanup.h>
#include <sqlite3.h>

#include "core/base/status.h"

namespace skulk::sqlite {
namespace {

int Bind(sqlite3_stmt* statement, int index, const Value& value) {
  // SQLite takes a null pointer for NULL, and an empty view may hold one.
  const auto data = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, data(*text), text->size(), nullptr, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(&value)) {
    return sqlite3_bind_blob64(statement, index, data(blob->bytes), blob->bytes.size(), nullptr);
  }
  return sqlite3_bind_null(statement, index);
}

}  // namespace

bool Row::IsNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int64_t Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Row::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return data == nullptr ? "" : std::string(data, sqlite3_column_bytes(statement_, column));
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

absl::StatusOr<Database> Database::Open(const std::string& path) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open(path.c_str(), &connection);
  Database database;
  database.connection_.reset(connection);
  SKULK_RETURN_IF_ERROR(database.Check(code));
  // Someone may be taking a backup.
  sqlite3_busy_timeout(connection, 5000);
  return database;
}

absl::Status Database::Check(int code) const {
  const auto error = [&](absl::StatusCode status) {
    return Error(status, "store: {}", sqlite3_errmsg(connection_.get()));
  };
  switch (code) {
    case SQLITE_OK:
    case SQLITE_DONE:
      return absl::OkStatus();
    case SQLITE_FULL:
    case SQLITE_NOMEM:
      return error(absl::StatusCode::kResourceExhausted);
    case SQLITE_BUSY:
    case SQLITE_IOERR:
      return error(absl::StatusCode::kUnavailable);
    case SQLITE_CANTOPEN:
    case SQLITE_NOTADB:
    case SQLITE_READONLY:
      return error(absl::StatusCode::kFailedPrecondition);
    case SQLITE_CORRUPT:
      return error(absl::StatusCode::kDataLoss);
    default:
      return error(absl::StatusCode::kInternal);
  }
}

absl::Status Database::RunScript(const std::string& sql) {
  return Check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Query(const std::string& sql, const Values& values,
                             absl::FunctionRef<void(const Row&)> visit) {
  sqlite3_stmt* statement = nullptr;
  SKULK_RETURN_IF_ERROR(
      Check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr)));
  const absl::Cleanup finalize = [&] { sqlite3_finalize(statement); };
  for (int index = 0; const Value& value : values) {
    SKULK_RETURN_IF_ERROR(Check(Bind(statement, ++index, value)));
  }
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) visit(Row(statement));
  return Check(code);
}

absl::StatusOr<int64_t> Database::Execute(const std::string& sql, const Values& values) {
  SKULK_RETURN_IF_ERROR(Query(sql, values, [](const Row&) {}));
  return sqlite3_changes64(connection_.get());
}

absl::StatusOr<int64_t> Database::QueryInteger(const std::string& sql, const Values& values) {
  int64_t value = 0;
  SKULK_RETURN_IF_ERROR(Query(sql, values, [&](const Row& row) { value = row.Integer(0); }));
  return value;
}

absl::Status Database::Transact(absl::FunctionRef<absl::Status()> work) {
  SKULK_RETURN_IF_ERROR(RunScript("BEGIN IMMEDIATE"));
  const absl::Cleanup roll_back = [&] {
    if (!sqlite3_get_autocommit(connection_.get())) RunScript("ROLLBACK").IgnoreError();
  };
  SKULK_RETURN_IF_ERROR(work());
  return RunScript("COMMIT");
}

}  // namespace skulk::sqlite
