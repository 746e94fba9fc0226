// The little of SQLite's C interface that the store needs.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace skulk::sqlite {

struct Blob {
  std::string_view bytes;
};

// Text and blobs are not copied.
using Value = std::variant<std::nullptr_t, int64_t, std::string_view, Blob>;
using Values = std::vector<Value>;

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsNull(int column) const;
  int64_t Integer(int column) const;
  std::string Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// For one thread at a time.
class Database {
 public:
  static absl::StatusOr<Database> Open(const std::string& path);

  // Any number of statements, with no values.
  absl::Status RunScript(const std::string& sql);
  // Returns how many rows changed.
  absl::StatusOr<int64_t> Execute(const std::string& sql, const Values& values);
  absl::Status Query(const std::string& sql, const Values& values,
                     absl::FunctionRef<void(const Row&)> visit);
  // The first column of the first row, or zero.
  absl::StatusOr<int64_t> QueryInteger(const std::string& sql, const Values& values = {});
  // Rolls back unless `work` succeeds.
  absl::Status Transact(absl::FunctionRef<absl::Status()> work);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
  };

  absl::Status Check(int code) const;

  std::unique_ptr<sqlite3, Closer> connection_;
};

}  // namespace skulk::sqlite
