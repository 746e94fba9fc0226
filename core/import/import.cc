#include "core/import/import.h"

#include <fmt/format.h>

#include "core/base/status.h"
#include "core/formats/level_file.h"
#include "core/formats/moving_ai.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"
#include "core/import/formats.h"
#include "core/import/option_names.h"
#include "core/import/unsupported.h"
#include "core/import/xml.h"
#include "core/level/gaps.h"

namespace skulk {
namespace {

// An option that does nothing would be a mistake that nobody was told of.
absl::Status CheckOptionsApply(const ImportOptions& options, std::string_view format,
                               std::vector<std::string_view> allowed) {
  allowed.emplace_back("close_gaps");
  for (const std::string_view option : GivenOptions(options)) {
    if (std::ranges::count(allowed, option) == 0) {
      return InvalidArgument("{}: it does not apply to {}", option, format);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<LevelDefinition> ReadForeign(const Format& format, const Specimen& specimen,
                                            ImportJob& job, Import& import) {
  import.format = format.name;
  std::vector<std::string_view> allowed = format.options;
  allowed.emplace_back("scale");
  std::ranges::transform(kRoles, std::back_inserter(allowed), OptionFor);
  SKULK_RETURN_IF_ERROR(CheckOptionsApply(job.options(), format.name, std::move(allowed)));
  SKULK_RETURN_IF_ERROR(format.read(specimen, job));
  return job.Finish();
}

// These say themselves what is a wall.
absl::StatusOr<LevelDefinition> ReadOwn(const Specimen& specimen, const ImportOptions& options,
                                        Import& import) {
  SKULK_ASSIGN_OR_RETURN(LevelFile file, specimen.json != nullptr ? LevelFromJson(*specimen.json)
                                                                  : ReadLevelFile(specimen.bytes));
  import.format = LooksLikeMovingAi(specimen.text) ? "Moving AI" : "WKT";
  if (specimen.json != nullptr) import.format = "Skulk's JSON";
  SKULK_RETURN_IF_ERROR(CheckOptionsApply(options, import.format, {}));
  import.name = std::move(file.name);
  return std::move(file.definition);
}

absl::StatusOr<std::string> UsefulTextOf(std::string_view bytes) {
  for (const Format& format : ForeignFormats()) {
    if (format.abridged == nullptr) continue;
    if (const std::optional<std::string> rest = format.abridged(bytes)) return DecodeText(*rest);
  }
  return DecodeText(bytes);
}

absl::StatusOr<LevelDefinition> Read(ImportJob& job, Import& import) {
  SKULK_RETURN_IF_ERROR(Validate(job.options()));
  const auto [name, bytes] = job.bundle().main();
  const absl::StatusOr<std::string> text = UsefulTextOf(bytes);
  Specimen specimen = {name, bytes};
  if (text.ok()) specimen = {name, bytes, *text, nullptr, RootElementOf(*text)};
  specimen.has_legend = !job.options().legend.empty();
  SKULK_RETURN_IF_ERROR(RefuseIfUnsupported(specimen));
  if (LooksLikeMovingAi(specimen.text) || LooksLikeWkt(specimen.text)) {
    return ReadOwn(specimen, job.options(), import);
  }
  nlohmann::json json;
  if (LooksLikeJson(specimen.text)) {
    SKULK_ASSIGN_OR_RETURN(json, ParseStrictJson(specimen.text, kMaxLevelJsonValues));
    specimen.json = &json;
  }
  for (const Format& format : ForeignFormats()) {
    if (format.recognises(specimen)) return ReadForeign(format, specimen, job, import);
  }
  if (specimen.json != nullptr) return ReadOwn(specimen, job.options(), import);
  if (!text.ok() && MessageOf(text.status()).ends_with("empty")) return text.status();
  return InvalidArgument(
      "{}this is not a level that Skulk reads; give glTF, GLB, OBJ, Tiled, LDtk, PNG, an ASCII "
      "grid, SVG, Universal VTT, GeoJSON, WKT, a Moving AI map or Skulk's JSON",
      text.ok() ? "line 1: " : "the file is not text, or is cut short, and ");
}

}  // namespace

Import ImportLevel(Bundle& bundle, const ImportOptions& options, const Context& context) {
  Import import;
  ImportJob job(bundle, options, context);
  import.definition = CatchExceptions([&]() -> absl::StatusOr<LevelDefinition> {
    SKULK_ASSIGN_OR_RETURN(LevelDefinition level, Read(job, import));
    SKULK_RETURN_IF_ERROR(Validate(level));
    if (const double widest = options.close_gaps.value_or(0); widest > 0) {
      SKULK_ASSIGN_OR_RETURN(const int64_t closed, CloseGaps(level, widest, {}, context));
      job.Remark(fmt::format("gaps of at most {:g} were closed: {}", widest, closed));
    }
    return level;
  });
  import.parts.assign(job.catalogue().parts().begin(), job.catalogue().parts().end());
  import.picks = job.picks();
  import.remarks = job.remarks();
  return import;
}

std::vector<std::string> Import::Assumptions() const {
  constexpr size_t kMostNamed = 3;
  std::map<std::pair<Role, std::string>, std::vector<std::string>> guesses;
  for (const Part& part : parts) {
    if (part.role == Role::kNone || part.is_chosen) continue;
    guesses[{part.role, part.reason}].push_back(Quoted(part.kind + ":" + part.name));
  }
  std::vector<std::string> lines;
  for (auto& [guess, names] : guesses) {
    const size_t more = names.size() - std::min(names.size(), kMostNamed);
    names.resize(names.size() - more);
    lines.push_back(fmt::format("{}: guessed {}{}, because {}", OptionFor(guess.first),
                                fmt::join(names, ", "),
                                more > 0 ? fmt::format(" and {} more", more) : "", guess.second));
  }
  lines.insert(lines.end(), remarks.begin(), remarks.end());
  return lines;
}

}  // namespace skulk
