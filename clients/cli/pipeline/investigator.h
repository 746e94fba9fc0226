// Gets the analyses that a project needs, from the cache or from jobs.
#pragma once

#include "clients/cli/job_batch.h"
#include "clients/cli/pipeline/level_facts.h"
#include "clients/cli/pipeline/measures.h"
#include "clients/cli/pipeline/result_cache.h"

namespace skulk::cli {

struct Order {
  LevelSource level;
  std::string level_id;
  v1::AnalysisSpec spec;
  std::map<std::string, std::string> labels;
};

class Investigator {
 public:
  // The engine is the server's.
  Investigator(Client& client, ResultCache cache, std::string engine_version, int priority)
      : client_(client),
        cache_(std::move(cache)),
        engine_version_(std::move(engine_version)),
        priority_(priority),
        batch_(client) {}

  const absl::StatusOr<LevelFacts>& Learn(const std::string& name, const LevelSource& level);
  // Queues the job if it is needed, so that jobs run side by side. Any error waits to be collected.
  void Place(const Order& order);
  absl::StatusOr<Answers> Collect(const Order& order);
  absl::StatusOr<std::string> ReportOn(const Order& order, const std::string& title);

  int jobs_started() const;
  int cache_hits() const { return cache_hits_; }

 private:
  std::string KeyOf(const Order& order) const;
  const absl::StatusOr<std::string>& JobFor(const Order& order);

  Client& client_;
  ResultCache cache_;
  std::string engine_version_;
  int priority_;
  JobBatch batch_;
  std::map<std::string, Answers> known_;  // These two are by key.
  std::map<std::string, absl::StatusOr<std::string>> jobs_;
  std::map<std::string, absl::StatusOr<LevelFacts>> levels_;  // By name.
  std::set<std::string> open_levels_;
  int cache_hits_ = 0;
};

}  // namespace skulk::cli
