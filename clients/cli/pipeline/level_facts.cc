#include "clients/cli/pipeline/level_facts.h"

#include <nlohmann/json.hpp>

#include "clients/cli/output.h"
#include "core/base/sha256.h"
#include "core/base/status.h"
#include "core/formats/json_cursor.h"
#include "server/api/canonical.h"
#include "server/convert/import.h"
#include "server/flags.h"
#include "server/json/codec.h"

namespace skulk::cli {
namespace {

// The importer is this command's, and the warnings are the server's.
std::string KeyOfImport(const Bundle& bundle, const ImportOptions& options,
                        const std::string& engine_version) {
  v1::ImportOptions message;
  ToProto(options, &message);
  return Sha256(fmt::format("level {} {} {} {} {}", VersionText(), engine_version,
                            Sha256(bundle.main().path), Sha256(bundle.main().bytes),
                            CanonicalBytes(message)));
}

// Empty if it is missing, which an importer may have put up with.
std::string HashOfFile(Bundle& bundle, const std::string& path) {
  const absl::StatusOr<Bundle::File> file = bundle.Open(path, "");
  if (file.ok()) return Sha256(file->bytes);
  return absl::IsNotFound(file.status()) ? "" : MessageOf(file.status());
}

std::string WriteFacts(const LevelFacts& facts, const Bundle& bundle) {
  nlohmann::json json = {
      {"id", facts.id}, {"remarks", facts.import_remarks}, {"details", JsonOf(facts.details)}};
  for (const std::string& path : bundle.missing()) json["files"][path] = "";
  for (const auto& [path, bytes] : bundle.files()) {
    if (path != bundle.main().path) json["files"][path] = Sha256(bytes);
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Nothing if a file that the level refers to has changed, come or gone.
std::optional<LevelFacts> ReadFacts(const std::string& text, Bundle& bundle) {
  const nlohmann::json json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  absl::Status status;
  const JsonCursor root(json, status);
  for (const auto& [path, hash] : root["files"].Entries()) {
    if (HashOfFile(bundle, path) != hash.Text()) return std::nullopt;
  }
  LevelFacts facts = {root["id"].Text()};
  for (const JsonCursor& remark : root["remarks"].Items())
    facts.import_remarks.push_back(remark.Text());
  status.Update(ReadJson(root["details"].Text(), &facts.details));
  return status.ok() ? std::optional(std::move(facts)) : std::nullopt;
}

}  // namespace

absl::StatusOr<LevelFacts> FactsOf(const LevelSource& source, Client& client,
                                   const ResultCache& cache, const std::string& engine_version,
                                   absl::FunctionRef<void(const std::string& id)> on_submitted) {
  SKULK_ASSIGN_OR_RETURN(Bundle bundle, BundleOf(source.path));
  const std::string key = KeyOfImport(bundle, source.options, engine_version);
  if (const std::optional<std::string> text = cache.Get(key)) {
    if (std::optional<LevelFacts> facts = ReadFacts(*text, bundle)) return *std::move(facts);
  }
  SKULK_ASSIGN_OR_RETURN(const ImportedLevel imported, ImportFrom(source, bundle));
  const absl::StatusOr<OpenLevel> level = Submit(client, imported.file);
  SKULK_RETURN_IF_ERROR(Within(source.path + ": ", level.status()));
  on_submitted(level->level.id());
  LevelFacts facts = {level->level.id(), imported.notes, level->details};
  facts.details.clear_repairs();
  cache.Put(key, WriteFacts(facts, bundle));
  return facts;
}

}  // namespace skulk::cli
