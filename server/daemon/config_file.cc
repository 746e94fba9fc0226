#include "server/daemon/config_file.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <toml++/toml.h>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {
namespace {

[[noreturn]] void RefuseLine(const toml::source_region& place, std::string_view why) {
  throw CLI::ConfigError(fmt::format("--config: line {} {}", place.begin.line, why));
}

toml::table ParseToml(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    RefuseLine(error.source(),
               error.description().find("redefine") != std::string_view::npos
                   ? "sets a key again"
                   : "is not KEY = VALUE; put text in quotes, and write decimals with a point");
  }
}

std::string ScalarText(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  RefuseLine(value.source(), value.is_table() ? "begins a table, but the settings are in none"
                                              : "must give one text, number, true or false");
}

// As it would follow the flag.
std::string FlagText(const std::string& name, const toml::node& value) {
  if (!value.is_array() || (name != "http-hosts" && name != "http-origins")) {
    return ScalarText(value);
  }
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array()) items.push_back(ScalarText(item));
  return absl::StrJoin(items, ",");
}

}  // namespace

std::vector<CLI::ConfigItem> ConfigFile::from_config(std::istream& input) const {
  const std::string bytes(std::istreambuf_iterator<char>(input), {});
  if (Trim(bytes).empty()) return {};
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) throw CLI::ConfigError("--config: " + MessageOf(text.status()));
  std::vector<CLI::ConfigItem> items;
  for (const auto& [key, value] : ParseToml(absl::StrReplaceAll(*text, {{"\u00A0", " "}}))) {
    const std::string name = absl::StrReplaceAll(Lower(key.str()), {{"_", "-"}});
    // CLI11 would quote it as an unknown key.
    if (name.find_first_of(":/@= ") != std::string::npos) {
      RefuseLine(key.source(), "is not KEY = VALUE");
    }
    if (std::ranges::count(items, name, &CLI::ConfigItem::name) > 0) {
      RefuseLine(key.source(), "has a key that another line spells differently");
    }
    items.push_back({.name = name, .inputs = {FlagText(name, value)}});
  }
  return items;
}

}  // namespace skulk
