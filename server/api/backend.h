#pragma once

#include "core/base/limits.h"
#include "server/access/gate.h"
#include "server/jobs/worker_pool.h"
#include "server/jobs/workshop.h"
#include "server/levels/level_library.h"
#include "server/models/model_library.h"
#include "server/store/store.h"
#include "server/telemetry/metrics.h"

namespace skulk {

// What the services work with.
struct Backend {
  Store& store;
  Cache& cache;
  LevelLibrary& levels;
  ModelLibrary& models;
  WorkerPool& pool;
  Workshop& workshop;
  Metrics& metrics;
  Gate& gate;
  Budgets budgets;
  LoadOptions load;
};

// Runs `make` on the pool, and gives the StatusOr that it gives.
template <typename Make>
auto MakeNow(const Backend& backend, const std::string& kind, int64_t memory_bytes,
             const Context& context, Make make) -> decltype(make(context)) {
  decltype(make(context)) made;
  SKULK_RETURN_IF_ERROR(backend.pool.RunNow(kind, memory_bytes, context, [&](const Context& inner) {
    made = make(inner);
    return made.status();
  }));
  return made;
}

}  // namespace skulk
