#include "core/formats/strict_json.h"

#include <set>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {
namespace {

using nlohmann::json;

// Counts the bytes that the parser has taken, which its callbacks are not told.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *place; }
  CountingIterator& operator++() {
    ++place;
    ++*count;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return place == other.place; }

  std::string_view::const_iterator place;
  size_t* count;
};

class Checker final : public json::json_sax_t {
 public:
  Checker(std::string_view text, int64_t max_values) : text_(text), max_values_(max_values) {}

  absl::Status Run() {
    json::sax_parse(CountingIterator{text_.begin(), &offset_},
                    CountingIterator{text_.end(), &offset_}, this, json::input_format_t::json,
                    /*strict=*/true, /*ignore_comments=*/true);
    return status_;
  }

  bool null() override { return CountValue(); }
  bool boolean(bool /*value*/) override { return CountValue(); }
  bool number_integer(number_integer_t /*value*/) override { return CountValue(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return CountValue(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return CountValue();
  }
  bool string(string_t& /*value*/) override { return CountValue(); }
  bool binary(binary_t& /*value*/) override { return CountValue(); }
  bool start_object(size_t /*size*/) override { return Open(); }
  bool start_array(size_t /*size*/) override { return Open(); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& name) override {
    return keys_.back().insert(name).second ||
           Fail(InvalidArgument("the key {} is given twice; keep one", Quoted(name)));
  }

  bool parse_error(size_t position, const std::string& token,
                   const json::exception& error) override {
    if (position > text_.size())
      return Fail(InvalidArgument("the JSON ends early; is it cut short?"));
    // The parser may have stopped within a character.
    while (position > 1 && (text_[position - 1] & 0xC0) == 0x80) --position;
    const std::string_view before = Trim(text_.substr(0, position - 1));
    if (before.ends_with(',') && (text_[position - 1] == ']' || text_[position - 1] == '}')) {
      return Fail(InvalidArgument("remove the comma before {}", text_[position - 1]));
    }
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) return Fail(InvalidArgument("{} is too large", Quoted(token)));
    // The library's message goes on to quote the input, which may be long or cut mid-character.
    std::string_view reason = error.what();
    reason.remove_prefix(std::min(reason.find(" - ") + 3, reason.size()));
    return Fail(InvalidArgument("not valid JSON after {}: {}", Quoted(LastWordOf(before)),
                                reason.substr(0, reason.find("; last read"))));
  }

 private:
  static constexpr size_t kDeepest = 32;

  static std::string_view LastWordOf(std::string_view text) {
    return text.substr(text.find_last_of(" \t\n") + 1);
  }

  bool Fail(const absl::Status& status) {
    status_ = Within(fmt::format("line {}: ", LineAt(text_, offset_ - 1)), status);
    return false;
  }

  bool CountValue() {
    return ++values_ <= max_values_ ||
           Fail(TooLarge("the file has more than the limit of {} values; simplify or split it",
                         max_values_));
  }

  bool Open() {
    keys_.emplace_back();
    return keys_.size() > kDeepest ? Fail(TooLarge("lists nest more than {} deep", kDeepest))
                                   : CountValue();
  }

  bool Close() {
    keys_.pop_back();
    return true;
  }

  std::string_view text_;
  int64_t max_values_;
  int64_t values_ = 0;
  size_t offset_ = 0;
  std::vector<std::set<std::string>> keys_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<json> ParseStrictJson(std::string_view text, int64_t max_values) {
  SKULK_RETURN_IF_ERROR(Checker(text, max_values).Run());
  return json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
}

}  // namespace skulk
