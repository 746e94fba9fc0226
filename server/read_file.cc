#include "server/read_file.h"

#include <array>
#include <filesystem>
#include <fstream>

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t most_bytes) {
  const auto cannot_read = [&](absl::StatusCode code) {
    return Error(code, "{}: cannot read it: {}", path, std::generic_category().message(errno));
  };
  const auto too_large = [&] {
    return TooLarge("{}: is larger than the limit of {} MiB", path, most_bytes >> 20);
  };
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    return InvalidArgument("{}: is a folder; give a file", path);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) return cannot_read(absl::StatusCode::kNotFound);
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && std::cmp_greater(size, most_bytes)) return too_large();
  std::string bytes;
  for (std::array<char, 65536> buffer; file.read(buffer.data(), buffer.size()).gcount() > 0;) {
    bytes.append(buffer.data(), file.gcount());
    if (std::ssize(bytes) > most_bytes) return too_large();
  }
  if (file.bad()) return cannot_read(absl::StatusCode::kDataLoss);
  return bytes;
}

}  // namespace skulk
