#include "server/levels/level_library.h"

#include "core/base/status.h"
#include "core/level/level_id.h"
#include "server/convert/level.h"
#include "server/store/packing.h"
#include "server/telemetry/log.h"

namespace skulk {
namespace {

absl::StatusOr<SharedLevel> Compile(const std::string& id, LevelDefinition definition,
                                    const Budgets& budgets, const Context& context) {
  SKULK_ASSIGN_OR_RETURN(auto level, Level::Compile(std::move(definition), budgets, context));
  return std::make_shared<const CompiledLevel>(id, std::move(level));
}

}  // namespace

absl::StatusOr<LevelLibrary::Submission> LevelLibrary::Submit(const v1::LevelDefinition& given,
                                                              const std::string& name,
                                                              const Labels& labels,
                                                              const Context& context) {
  absl::StatusOr<LevelDefinition> definition = FromProto(given);
  SKULK_RETURN_IF_ERROR(Within("definition.", definition.status()));
  const std::string id = LevelId(*definition);
  if (const absl::Status status = store_.DescribeLevel(id, name, labels);
      !absl::IsNotFound(status)) {
    SKULK_RETURN_IF_ERROR(status);
    return Submission{id, false};
  }

  absl::StatusOr<SharedLevel> compiled;
  // A query for this very id may be finding the store empty just now.
  do {
    compiled = cache_.Get<CompiledLevel>(
        id, [&] { return Compile(id, *std::move(definition), budgets_, context); });
  } while (absl::IsNotFound(compiled.status()));
  SKULK_RETURN_IF_ERROR(Within("definition.", compiled.status()));

  const Level& level = *(*compiled)->level;
  const absl::StatusOr<bool> created =
      store_.AddLevel({id, name, labels, SummaryOf(level).SerializeAsString()},
                      Pack(DetailsOf(level).SerializeAsString()), Pack(given.SerializeAsString()));
  if (!created.ok()) {
    cache_.Forget(id);
    return created.status();
  }
  if (*created) {
    Log(Severity::kInfo, "level_stored", {{"level_id", id}, {"name", name}});
  } else {
    SKULK_RETURN_IF_ERROR(store_.DescribeLevel(id, name, labels));
  }
  return Submission{id, *created};
}

absl::StatusOr<SharedLevel> LevelLibrary::Open(const std::string& id, const Context& context) {
  return cache_.Get<CompiledLevel>(id, [&]() -> absl::StatusOr<SharedLevel> {
    SKULK_ASSIGN_OR_RETURN(const auto stored,
                           ParseStored<v1::LevelDefinition>(Unpack(store_.GetLevelDefinition(id))));
    SKULK_ASSIGN_OR_RETURN(LevelDefinition definition, FromProto(stored));
    return Compile(id, std::move(definition), Budgets::Unlimited(), context);
  });
}

absl::StatusOr<std::vector<std::string>> LevelLibrary::Delete(const std::string& id,
                                                              bool with_jobs) {
  SKULK_ASSIGN_OR_RETURN(std::vector<std::string> jobs, store_.DeleteLevel(id, with_jobs));
  cache_.Forget(id);
  Log(Severity::kInfo, "level_deleted", {{"level_id", id}, {"jobs", std::ssize(jobs)}});
  return jobs;
}

}  // namespace skulk
