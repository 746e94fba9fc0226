// Errors that a caller can cause are statuses. Their messages name the field and say what to do.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#define SKULK_RETURN_IF_ERROR(expression)                                   \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define SKULK_JOIN_INNER(a, b) a##b
#define SKULK_JOIN(a, b) SKULK_JOIN_INNER(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define SKULK_ASSIGN_OR_RETURN(target, expression)                                      \
  auto SKULK_JOIN(result, __LINE__) = (expression);                                     \
  if (!SKULK_JOIN(result, __LINE__).ok()) return SKULK_JOIN(result, __LINE__).status(); \
  target = *std::move(SKULK_JOIN(result, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace skulk {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
absl::Status InvalidArgument(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

template <typename... Args>
absl::Status NotFound(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kNotFound, format, std::forward<Args>(args)...);
}

template <typename... Args>
absl::Status FailedPrecondition(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kFailedPrecondition, format, std::forward<Args>(args)...);
}

// The input is well formed, but past a limit or a budget.
template <typename... Args>
absl::Status TooLarge(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kResourceExhausted, format, std::forward<Args>(args)...);
}

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// Runs `work`, which returns a status or a StatusOr. Only libraries throw, mostly for want of
// memory.
template <typename Work>
auto CatchExceptions(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the machine ran out of memory");
  } catch (const std::exception& exception) {
    return absl::InternalError(exception.what());
  }
}

// Puts `prefix` before the message of an error, as when a field lies within another.
absl::Status Within(std::string_view prefix, const absl::Status& status);

// A user's text with its control characters escaped, so that it cannot drive a terminal.
std::string Printable(std::string_view text);

// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string Quoted(std::string_view text);

// Of a name, an id or a label.
absl::Status CheckLength(std::string_view field, std::string_view text);

}  // namespace skulk
