#include "core/import/tiles/choosing.h"

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/words.h"

namespace skulk::tiles {
namespace {

std::set<std::string> Narrowed(const std::string& selector, std::span<const Part> parts,
                               std::initializer_list<std::string_view> favoured_kinds) {
  const std::string wanted = Lower(Trim(selector));
  std::set<std::string> exact;
  std::set<std::string> alike;
  std::set<std::string> properties;
  bool has_other = false;
  for (const Part& part : parts) {
    const std::string name = Lower(Trim(part.name));
    const auto whole = [&] { return part.kind + ":" + std::string(Trim(part.name)); };
    if (part.kind == "property" && name == wanted + "=true") properties.insert(whole());
    if (name != wanted) continue;
    if (!IsAmong(part.kind, favoured_kinds)) {
      has_other = true;
    } else {
      (Trim(part.name) == Trim(selector) ? exact : alike).insert(whole());
    }
  }
  if (!exact.empty()) return exact;
  if (!alike.empty()) return alike;
  if (!has_other && !properties.empty()) return properties;
  return {selector};
}

}  // namespace

absl::Status Decide(ImportJob& job, std::initializer_list<std::string_view> favoured_kinds) {
  Catalogue& catalogue = job.catalogue();
  ImportOptions options = job.options();
  for (auto& [role, selectors] : options.selectors) {
    for (const std::string& selector : std::exchange(selectors, {})) {
      const std::set<std::string> narrowed = Narrowed(selector, catalogue.parts(), favoured_kinds);
      selectors.insert(selectors.end(), narrowed.begin(), narrowed.end());
    }
  }
  SKULK_RETURN_IF_ERROR(catalogue.Decide(options));
  if (options.selectors[Role::kWall].empty()) return absl::OkStatus();
  for (PartId id = 0; id < catalogue.parts().size(); ++id) {
    const Part& part = catalogue.parts()[id];
    if (part.is_chosen || !IsBarrier(part.role)) continue;
    job.Remark(fmt::format("{} could be {}, but no barrier is guessed once walls are chosen",
                           Quoted(part.kind + ":" + part.name), OptionFor(part.role)));
    catalogue.Guess(id, Role::kNone, "");
  }
  return absl::OkStatus();
}

bool IsChosenAs(const Catalogue& catalogue, std::span<const PartId> parts, Role role) {
  return std::ranges::any_of(parts, [&](PartId id) {
    return catalogue.parts()[id].is_chosen && catalogue.parts()[id].role == role;
  });
}

bool IsAnyIgnored(const Catalogue& catalogue, std::span<const PartId> parts) {
  return IsChosenAs(catalogue, parts, Role::kIgnored);
}

int64_t CountIn(const Part& part, const std::string& noun) {
  const auto found = part.contents.find(noun);
  return found == part.contents.end() ? 0 : found->second;
}

PartId DeclareProperty(Catalogue& catalogue, std::string_view name, std::string_view value) {
  const size_t known = catalogue.parts().size();
  const PartId part = catalogue.Declare("property", fmt::format("{}={}", name, value));
  if (part < known) return part;
  const std::string key = Lower(name);
  const bool is_yes = IsAmong(Lower(value), {"true", "yes", "1"});
  const bool is_no = IsAmong(Lower(value), {"false", "no", "0"});
  if ((is_yes && IsAmong(key, {"collidable", "blocked", "blocking", "impassable", "issolid",
                               "is_solid", "iswall", "is_wall", "ge_collide"})) ||
      (is_no && IsAmong(key, {"walkable", "passable"}))) {
    catalogue.Guess(part, Role::kWall, "its name says so");
  } else if (!is_yes && !IsAmong(key, {"type", "class", "kind"})) {
    // As in door=3 or map=walls, which refer to something else.
    catalogue.Guess(part, Role::kNone, "");
  }
  return part;
}

bool SaysOpen(std::string_view name, std::string_view value) {
  return value == "true" && IsAmong(Lower(name), {"open", "opened", "isopen", "is_open"});
}

}  // namespace skulk::tiles
