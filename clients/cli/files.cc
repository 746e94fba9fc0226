#include "clients/cli/files.h"

#include <absl/strings/ascii.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "clients/cli/output.h"
#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::cli {
namespace {

namespace fs = std::filesystem;

std::string LastError() { return std::generic_category().message(errno); }

fs::file_status FileStatusOf(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

absl::Status CannotWrite(const std::string& path, const std::string& why) {
  return FailedPrecondition("{}: cannot write it: {}", path, why);
}

bool WriteInPlace(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return !file.fail();
}

}  // namespace

bool FileExists(const std::string& path) {
  return fs::exists(FileStatusOf(path)) && !fs::is_directory(FileStatusOf(path));
}

bool IsSameFile(const std::string& one, const std::string& other) {
  std::error_code missing;
  return fs::equivalent(one, other, missing);
}

absl::StatusOr<std::string> ReadText(const std::string& path, int64_t most_bytes) {
  SKULK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, most_bytes));
  absl::StatusOr<std::string> text = DecodeText(bytes);
  SKULK_RETURN_IF_ERROR(Within(path + ": ", text.status()));
  return text;
}

absl::Status CheckWritable(const std::string& path) {
  if (path.empty()) return absl::OkStatus();
  if (fs::is_directory(FileStatusOf(path))) return CannotWrite(path, "it is a folder");
  const fs::path target = FileExists(path) ? fs::path(path) : (fs::path(".") / path).parent_path();
  return access(target.c_str(), W_OK) == 0 ? absl::OkStatus() : CannotWrite(path, LastError());
}

absl::Status WriteFile(const std::string& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  // A link, a pipe or a device must stay what it is.
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    return WriteInPlace(path, bytes) ? absl::OkStatus() : CannotWrite(path, LastError());
  }
  const std::string draft = fmt::format("{}.{}.tmp", path, getpid());
  if (WriteInPlace(draft, bytes) && std::rename(draft.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  const std::string why = LastError();
  fs::remove(draft, error);
  return CannotWrite(path, why);
}

absl::Status Save(const std::string& path, const absl::StatusOr<std::string>& bytes) {
  SKULK_RETURN_IF_ERROR(bytes.status());
  SKULK_RETURN_IF_ERROR(WriteFile(path, *bytes));
  Remark("wrote " + path);
  return absl::OkStatus();
}

absl::Status MakeFolder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return FailedPrecondition("{}: cannot make the folder: {}", path, error.message());
  return access(path.c_str(), W_OK) == 0 ? absl::OkStatus() : CannotWrite(path, LastError());
}

std::string PathIn(const std::string& folder, const std::string& path) {
  return (fs::path(folder) / path).string();
}

std::string StemOf(const std::string& path) {
  return DecodeText(fs::path(path).stem().string()).value_or("");
}

std::string FileNameFor(std::string_view text) {
  constexpr size_t kLongest = 80;
  std::string name(text.substr(0, kLongest));
  std::ranges::replace_if(name, [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }, '_');
  return name;
}

}  // namespace skulk::cli
