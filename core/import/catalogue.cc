#include "core/import/catalogue.h"

#include <absl/strings/ascii.h>

#include <ranges>
#include <set>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/limits.h"

namespace skulk {
namespace {

// Split at all but letters, and where a capital follows a small letter.
std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    if (i == 0 || !absl::ascii_isalpha(name[i - 1]) ||
        (absl::ascii_isupper(name[i]) && absl::ascii_islower(name[i - 1]))) {
      words.emplace_back();
    }
    words.back() += absl::ascii_tolower(name[i]);
  }
  return words;
}

bool Matches(std::string_view pattern, std::string_view text) {
  const size_t first = pattern.find('*');
  if (first == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, first))) return false;
  text.remove_prefix(first);
  pattern.remove_prefix(first + 1);
  for (size_t star = 0; (star = pattern.find('*')) != std::string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(pattern);
}

}  // namespace

std::string Legible(std::string_view text, size_t bytes) {
  std::string legible = Printable(text.substr(0, 4 * bytes));
  if (!IsUtf8(text)) legible = DecodeText(legible).value_or("?");
  if (legible.size() <= bytes) return legible;
  while (bytes > 0 && (legible[bytes] & 0xC0) == 0x80) --bytes;
  return legible.substr(0, bytes);
}

Role RoleNamedBy(std::string_view name) {
  using enum Role;
  static const absl::flat_hash_map<std::string_view, Role> roles = {
      {"wall", kWall},    {"collision", kWall},      {"collider", kWall},
      {"collide", kWall}, {"obstacle", kWall},       {"solid", kWall},
      {"door", kDoor},    {"window", kMovementOnly}, {"glass", kMovementOnly},
      {"patrol", kRoute}, {"route", kRoute}};
  // With any other word, as in "wall lamp" or "no collision", it is not plain.
  static const std::set<std::string_view> fillers = {
      "layer", "type", "class", "kind", "indoor",   "barrier",  "true", "yes",    "outer", "inner",
      "guard", "path", "map",   "tile", "exterior", "interior", "main", "object", "shape"};
  Role role = kNone;
  for (std::string word : WordsOf(name)) {
    if (!roles.contains(word) && !fillers.contains(word) && word.ends_with('s')) word.pop_back();
    if (fillers.contains(word)) continue;
    const auto found = roles.find(word);
    if (found == roles.end() || (role != kNone && role != found->second)) return kNone;
    role = found->second;
  }
  return name.ends_with("=0") ? kNone : role;
}

PartId Catalogue::Declare(std::string_view kind, std::string_view name) {
  // Shorter than a selector may be.
  std::pair<std::string, std::string> key = {std::string(kind), Legible(name, 200)};
  if (const auto found = ids_.find(key); found != ids_.end()) return found->second;
  is_overfull_ = std::ssize(parts_) == kMaxParts;
  if (is_overfull_) return 0;
  const auto id = static_cast<PartId>(parts_.size());
  parts_.push_back({key.first, key.second});
  Guess(id, RoleNamedBy(name), "its name says so");
  ids_[std::move(key)] = id;
  return id;
}

void Catalogue::Count(PartId part, std::string_view noun, int64_t count) {
  if (count > 0) parts_[part].contents[std::string(noun)] += count;
}

void Catalogue::Guess(PartId part, Role role, std::string reason) {
  parts_[part].role = role;
  parts_[part].reason = role == Role::kNone ? "" : std::move(reason);
}

absl::Status Catalogue::Decide(const ImportOptions& options) {
  if (is_overfull_) return TooLarge("it has more than the limit of {} named parts", kMaxParts);
  std::vector<std::pair<std::string, std::string>> names;
  names.reserve(parts_.size());
  for (PartId id = 0; id < parts_.size(); ++id) {
    const Part& part = parts_[id];
    names.emplace_back(Lower(Trim(part.name)),
                       Lower(part.kind + ":" + std::string(Trim(part.name))));
    if (HasSelectors(options, part.role) || part.contents.empty()) Guess(id, Role::kNone, "");
  }
  // A whole name outweighs a pattern, and of two alike the later role does.
  for (const bool is_pattern : {true, false}) {
    for (const auto& [role, selectors] : options.selectors) {
      for (const std::string& selector : selectors) {
        if ((selector.find('*') != std::string::npos) != is_pattern) continue;
        const std::string pattern = Lower(Trim(selector));
        const bool may_have_kind = pattern.find(':') != std::string::npos;
        bool has_matched = false;
        for (PartId id = 0; id < parts_.size(); ++id) {
          if (!Matches(pattern, names[id].first) &&
              !(may_have_kind && Matches(pattern, names[id].second)))
            continue;
          Guess(id, role, fmt::format("it was chosen as {}", Quoted(selector)));
          parts_[id].is_chosen = has_matched = true;
        }
        if (has_matched) continue;
        return FailedPrecondition("{}: nothing in the file is {}; it has {}", OptionFor(role),
                                  Quoted(selector), Choices());
      }
    }
  }
  return absl::OkStatus();
}

Role Catalogue::RoleOf(std::span<const PartId> parts) const {
  const Part* decider = nullptr;
  for (const PartId id : parts) {
    const Part& part = parts_[id];
    if (part.role == Role::kIgnored) return Role::kNone;
    if (part.role != Role::kNone && (decider == nullptr || part.is_chosen || !decider->is_chosen))
      decider = &part;
  }
  return decider == nullptr ? Role::kNone : decider->role;
}

std::string Catalogue::Choices() const {
  constexpr size_t kMostShown = 12;
  std::string text;
  size_t count = 0;
  for (const Part& part : parts_) {
    if (part.contents.empty() || ++count > kMostShown) continue;
    text += (count > 1 ? ", " : "") + Quoted(part.kind + ":" + part.name);
  }
  if (count > kMostShown) text += fmt::format(" and {} more", count - kMostShown);
  return count == 0 ? "no parts" : text;
}

}  // namespace skulk
