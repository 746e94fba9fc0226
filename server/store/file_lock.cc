#include "server/store/file_lock.h"

#include <sys/file.h>

#include <system_error>

#include "core/base/status.h"

namespace skulk {

absl::StatusOr<FileLock> FileLock::Take(const std::string& path) {
  FileLock lock;
  lock.file_.reset(std::fopen(path.c_str(), "ae"));
  if (lock.file_ && flock(fileno(lock.file_.get()), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno == EWOULDBLOCK) {
    return FailedPrecondition(
        "store: another Skulk is using it; reach that one with --server, or name another file");
  }
  return FailedPrecondition("store: {}", std::generic_category().message(errno));
}

}  // namespace skulk
