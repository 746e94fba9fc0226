#include "core/formats/json_cursor.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {
namespace {

std::string Described(const nlohmann::json& value) {
  if (value.is_structured()) return fmt::format("an {} of {}", value.type_name(), value.size());
  return value.is_string() ? Quoted(value.get_ref<const std::string&>()) : value.dump();
}

}  // namespace

absl::Status Expected(std::string_view what, const nlohmann::json& value) {
  return InvalidArgument(": expected {}, but found {}", what, Described(value));
}

absl::Status CheckKeys(const nlohmann::json& value, const std::vector<std::string_view>& known) {
  if (!value.is_object()) return Expected("an object in { }", value);
  for (const auto& entry : value.items()) {
    if (std::ranges::count(known, entry.key()) > 0) continue;
    return InvalidArgument(": unknown key {}; the keys here are {}", Quoted(entry.key()),
                           fmt::join(known, ", "));
  }
  return absl::OkStatus();
}

const nlohmann::json& JsonCursor::json() const {
  static const nlohmann::json absent;
  return value_ != nullptr ? *value_ : absent;
}

JsonCursor JsonCursor::Child(const nlohmann::json* value, const std::string& step) const {
  JsonCursor child = *this;
  child.value_ = value != nullptr && value->is_null() ? nullptr : value;
  child.path_ += step;
  return child;
}

JsonCursor JsonCursor::operator[](const std::string& key) const {
  return Child(json().contains(key) ? &json()[key] : nullptr, "." + key);
}

void JsonCursor::AllowKeys(const std::vector<std::string_view>& known) const {
  if (*this) Check(CheckKeys(json(), known));
}

bool JsonCursor::Is(bool is_right, std::string_view what) const {
  if (!*this) Fail(fmt::format("is missing; give {}", what));
  if (!is_right) Check(Expected(what, json()));
  return is_right;
}

double JsonCursor::Number() const {
  return Is(json().is_number(), "a number") ? json().get<double>() : 0;
}

uint64_t JsonCursor::Count(uint64_t most) const {
  // Some programs write 3 as 3.0.
  constexpr double kLargestExact = 1e15;
  const double number = json().is_number_float() ? json().get<double>() : -1;
  const bool is_whole = json().is_number_unsigned() ||
                        (number >= 0 && number <= kLargestExact && number == std::floor(number));
  const bool fits = is_whole && json().get<uint64_t>() <= most;
  return Is(fits, fmt::format("a whole number from 0 to {}", most)) ? json().get<uint64_t>() : 0;
}

bool JsonCursor::Flag() const {
  return Is(json().is_boolean(), "true or false") && json().get<bool>();
}

std::string JsonCursor::Text() const {
  return Is(json().is_string(), "text in quotes") ? json().get<std::string>() : "";
}

std::vector<JsonCursor> JsonCursor::Items() const {
  std::vector<JsonCursor> items;
  if (!*this || !Is(json().is_array(), "a list in [ ]")) return items;
  for (const nlohmann::json& item : json()) {
    items.push_back(Child(&item, fmt::format("[{}]", items.size())));
  }
  return items;
}

std::vector<std::pair<std::string, JsonCursor>> JsonCursor::Entries() const {
  std::vector<std::pair<std::string, JsonCursor>> entries;
  if (!*this || !Is(json().is_object(), "an object of names in { }")) return entries;
  for (const auto& entry : json().items()) {
    entries.emplace_back(entry.key(),
                         Child(&entry.value(), fmt::format("[{}]", Quoted(entry.key()))));
  }
  return entries;
}

void JsonCursor::Fail(std::string_view why) const { Check(InvalidArgument(": {}", why)); }

void JsonCursor::Check(const absl::Status& status) const {
  if (status.ok()) return;
  status_->Update(Error(status.code(), "{}", Trim((path_ + MessageOf(status)).substr(1))));
}

}  // namespace skulk
