// The little of libpq that the store needs.
#pragma once

#include <chrono>
#include <memory>

#include "server/store/sql.h"

struct pg_conn;
struct pg_result;

namespace skulk {

// For one thread at a time. No error holds the URL, which may have a password.
class PostgresConnection {
 public:
  static absl::StatusOr<std::unique_ptr<PostgresConnection>> Open(const std::string& url);

  // Whether the server answers at all, if only to refuse.
  static bool Answers(const std::string& url);

  // These wait as long as it takes, unless the server then answers nobody.
  absl::StatusOr<int64_t> Run(const std::string& sql, const sql::Values& values,
                              sql::RowVisitor visit);
  absl::Status RunScript(const std::string& sql);

  // False once it is broken, or left in a transaction. It sends nothing to find out.
  bool IsIdle();
  // Whether one came in that time, or before.
  bool AwaitNotification(std::chrono::milliseconds patience);

 private:
  struct Closer {
    void operator()(pg_conn* connection) const;
    void operator()(pg_result* result) const;
  };
  using Result = std::unique_ptr<pg_result, Closer>;

  // Of the last statement that was sent, or the first to fail.
  absl::StatusOr<Result> AwaitResult(bool was_sent);
  absl::Status AwaitServer();
  bool HasInput(std::chrono::milliseconds patience) const;
  absl::Status Check(const pg_result* result) const;

  std::string url_;
  std::unique_ptr<pg_conn, Closer> connection_;
};

// "postgresql://user@host:port/database", with no password or other settings.
absl::StatusOr<std::string> DescribeUrl(const std::string& url);

}  // namespace skulk
