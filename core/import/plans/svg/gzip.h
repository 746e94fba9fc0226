#pragma once

#include "core/import/import_job.h"
#include "core/import/inflate.h"

namespace skulk::svg {

// As much of its first 64 KiB as can be unpacked.
std::string GzipHead(std::string_view bytes);

// All of it, within the job's limit of expansion.
absl::StatusOr<std::string> Gunzip(std::string_view bytes, ImportJob& job);

}  // namespace skulk::svg
