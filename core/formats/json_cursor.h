// Reading JSON that people write, with errors that say where.
#pragma once

#include <absl/status/status.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace skulk {

// These two errors begin where the path to their value ends; callers prefix the path.
absl::Status Expected(std::string_view what, const nlohmann::json& value);
absl::Status CheckKeys(const nlohmann::json& value, const std::vector<std::string_view>& known);

// A value, or the lack of one, with its path. The first error anywhere in the document is kept,
// and reading goes on with empty values, so that a reader checks once, at its end.
class JsonCursor {
 public:
  JsonCursor(const nlohmann::json& root, absl::Status& status) : value_(&root), status_(&status) {}

  // Null counts as absent.
  explicit operator bool() const { return value_ != nullptr; }
  const nlohmann::json& json() const;

  JsonCursor operator[](const std::string& key) const;
  // An error if the value is there and has any other key.
  void AllowKeys(const std::vector<std::string_view>& known) const;

  // Each is an error if the value is absent.
  double Number() const;
  uint64_t Count(uint64_t most) const;
  bool Flag() const;
  std::string Text() const;
  // Each is empty if the value is absent.
  std::vector<JsonCursor> Items() const;
  std::vector<std::pair<std::string, JsonCursor>> Entries() const;

  void Fail(std::string_view why) const;
  // For an error that begins where the path ends.
  void Check(const absl::Status& status) const;

 private:
  JsonCursor Child(const nlohmann::json* value, const std::string& step) const;
  bool Is(bool is_right, std::string_view what) const;

  const nlohmann::json* value_;
  std::string path_;
  absl::Status* status_;
};

}  // namespace skulk
