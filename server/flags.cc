#include "server/flags.h"

#include <fmt/core.h>

#include "core/base/engine_version.h"

namespace skulk {
namespace {

CLI::Option* AddMebibytes(CLI::App& app, const std::string& name, int64_t& bytes,
                          const std::string& help) {
  return app
      .add_option_function<int>(
          name, [&bytes](int mebibytes) { bytes = int64_t{mebibytes} << 20; }, help)
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->default_str(std::to_string(bytes >> 20));
}

}  // namespace

CLI::Option* AddCrossingsFlag(CLI::App& app, Budgets& budgets) {
  return app
      .add_option("--max-crossings", budgets.crossings, "Most crossings between a level's edges")
      ->check(CLI::Range(0, 100'000'000).description(""))
      ->capture_default_str();
}

void AddResourceFlags(CLI::App& app, ServerOptions& options, const std::string& group) {
  const auto range = [](auto least, auto most) { return CLI::Range(least, most).description(""); };
  for (CLI::Option* option : {
           app.add_option("--workers", options.workers, "Jobs that may run at once")
               ->check(range(1, 1024))
               ->capture_default_str(),
           app.add_option("--threads", options.threads, "Threads that a job may use [one a core]")
               ->check(range(1, 1024)),
           AddMebibytes(app, "--cache-mib", options.cache_bytes,
                        "Memory for levels and their tables"),
           AddMebibytes(app, "--job-memory-mib", options.budgets.job_memory,
                        "Memory for all running jobs"),
           app.add_option("--max-work", options.budgets.work,
                          "Most cells x steps x move offsets in an analysis")
               ->check(range(1.0, 1e30))
               ->capture_default_str(),
           AddCrossingsFlag(app, options.budgets),
       }) {
    option->group(group);
  }
}

std::string VersionText() { return fmt::format("{} (engine {})", SKULK_VERSION, EngineVersion()); }

}  // namespace skulk
