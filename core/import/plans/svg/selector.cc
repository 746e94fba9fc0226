#include "core/import/plans/svg/selector.h"

#include <absl/strings/ascii.h>

#include "core/formats/text.h"
#include "core/import/limits.h"
#include "core/import/plans/svg/values.h"

namespace skulk::svg {
namespace {

using Test = Selector::Test;
using TestKind = Test::Kind;

std::string TakeName(std::string_view& text) {
  std::string name;
  while (!text.empty()) {
    if (text[0] == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      // An escape in hexadecimal, as for an id that begins with a digit.
      size_t digits = 0;
      while (digits < std::min<size_t>(6, text.size()) && absl::ascii_isxdigit(text[digits]))
        ++digits;
      if (digits > 0) {
        name += static_cast<char>(std::stoi(std::string(text.substr(0, digits)), nullptr, 16));
        text.remove_prefix(digits + (text.substr(digits).starts_with(' ') ? 1 : 0));
        continue;
      }
    } else if (absl::ascii_isascii(text[0]) && !absl::ascii_isalnum(text[0]) && text[0] != '-' &&
               text[0] != '_') {
      break;
    }
    name += text[0];
    text.remove_prefix(1);
  }
  return name;
}

// The text begins with the bracket that opens it.
std::string_view TakeBracketed(std::string_view& text, std::string_view closer) {
  text.remove_prefix(1);
  const std::string_view inside = text.substr(0, FindOutside(text, closer));
  text.remove_prefix(std::min(inside.size() + 1, text.size()));
  return Trim(inside);
}

std::optional<Test> AttributeTest(std::string_view text) {
  Test test = {TestKind::kAttribute, TakeName(text)};
  if (text.starts_with('|') && !text.starts_with("|=")) {
    text.remove_prefix(1);
    test.name += ":" + TakeName(text);
  }
  text = Trim(text);
  if (text.empty()) return test;
  const size_t equals = text.find('=');
  if (equals > 1) return std::nullopt;
  test.comparison = text[0];
  test.value = Unquoted(Trim(text.substr(equals + 1)));
  return test;
}

std::optional<Test> NthTest(TestKind kind, std::string formula) {
  std::erase(formula, ' ');
  if (formula == "odd" || formula == "even") formula = formula == "odd" ? "2n+1" : "2n";
  const size_t n = formula.find('n');
  std::string period = n == std::string::npos ? "0" : formula.substr(0, n);
  if (period.empty() || period == "+" || period == "-") period += "1";
  const std::string offset = formula.substr(n + 1);
  const double a = ParseNumber(period).value_or(kInfinity);
  const double b = offset.empty() ? 0 : ParseNumber(offset).value_or(kInfinity);
  if (std::abs(a) > 1e9 || std::abs(b) > 1e9) return std::nullopt;
  return Test{.kind = kind, .period = std::lround(a), .offset = std::lround(b)};
}

std::optional<Test> TakeTest(std::string_view& text, bool may_negate);

std::optional<Test> TakePseudoClass(std::string_view& text, bool may_negate) {
  const bool is_pseudo_element = text.starts_with(':');
  text.remove_prefix(is_pseudo_element ? 1 : 0);
  const std::string name = Lower(TakeName(text));
  std::string_view argument = text.starts_with('(') ? TakeBracketed(text, ")") : "";
  if (name == "root") return Test{TestKind::kRoot};
  if (name == "first-child") return Test{TestKind::kNth};
  if (name == "last-child") return Test{TestKind::kNthLast};
  if (name == "nth-child") return NthTest(TestKind::kNth, Lower(argument));
  if (name == "nth-last-child") return NthTest(TestKind::kNthLast, Lower(argument));
  if (name == "not" && may_negate && !argument.empty()) {
    std::optional<Test> test = TakeTest(argument, /*may_negate=*/false);
    if (!test || !argument.empty()) return std::nullopt;
    test->is_negated = true;
    return test;
  }
  if (is_pseudo_element || name.starts_with("focus") || name == "hover" || name == "active" ||
      name == "target" || name == "visited" || name == "before" || name == "after")
    return Test{TestKind::kNever};
  return std::nullopt;
}

std::optional<Test> TakeTest(std::string_view& text, bool may_negate) {
  const char sign = text[0];
  if (sign == '[') return AttributeTest(TakeBracketed(text, "]"));
  if (sign == ':' || sign == '#' || sign == '.' || sign == '*') text.remove_prefix(1);
  if (sign == ':') return TakePseudoClass(text, may_negate);
  if (sign == '*') return Test{TestKind::kTag};
  Test test = {TestKind::kTag, TakeName(text)};
  if (test.name.empty()) return std::nullopt;
  if (sign == '#') test.kind = TestKind::kId;
  if (sign == '.') test.kind = TestKind::kClass;
  return test;
}

int SpecificityOf(const Test& test) {
  if (test.kind == TestKind::kTag) return test.name.empty() ? 0 : 1;
  return test.kind == TestKind::kId ? 1 << 16 : 1 << 8;
}

bool HasWord(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    const size_t end = std::min(words.find(' '), words.size());
    if (words.substr(0, end) == word) return true;
    words.remove_prefix(std::min(end + 1, words.size()));
  }
  return false;
}

bool Compares(const Test& test, std::string_view value) {
  switch (test.comparison) {
    case 0:
      return true;
    case '~':
      return HasWord(value, test.value);
    case '|':
      return value == test.value || value.starts_with(test.value + "-");
    case '^':
      return value.starts_with(test.value);
    case '$':
      return value.ends_with(test.value);
    case '*':
      return value.find(test.value) != std::string_view::npos;
    default:
      return value == test.value;
  }
}

pugi::xml_node Neighbour(pugi::xml_node node, bool is_after, int64_t& work) {
  do {
    node = is_after ? node.next_sibling() : node.previous_sibling();
    ++work;
  } while (!node.empty() && node.type() != pugi::node_element);
  return node;
}

bool IsNth(const Test& test, pugi::xml_node element, int64_t& work) {
  int64_t number = 0;
  for (; !element.empty() && (test.period != 0 || number <= test.offset); ++number)
    element = Neighbour(element, test.kind == TestKind::kNthLast, work);
  const int64_t beyond = number - test.offset;
  if (test.period == 0) return beyond == 0;
  return beyond % test.period == 0 && beyond / test.period >= 0;
}

// Null if it has none.
const char* AttributeOf(pugi::xml_node element, std::string_view name, int64_t& work) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    ++work;
    if (attribute.name() != name) continue;
    work += std::ssize(std::string_view(attribute.value())) / 8;
    return attribute.value();
  }
  return nullptr;
}

bool Passes(const Test& test, pugi::xml_node element, int64_t& work) {
  ++work;
  if (test.kind == TestKind::kTag)
    return test.name.empty() || LocalName(element.name()) == test.name;
  if (test.kind == TestKind::kRoot) return element.parent().type() != pugi::node_element;
  if (test.kind == TestKind::kNth || test.kind == TestKind::kNthLast)
    return IsNth(test, element, work);
  if (test.kind == TestKind::kNever) return false;
  if (test.kind == TestKind::kAttribute) {
    const char* value = AttributeOf(element, test.name, work);
    return value != nullptr && Compares(test, value);
  }
  const char* value = AttributeOf(element, test.kind == TestKind::kId ? "id" : "class", work);
  return value != nullptr &&
         (test.kind == TestKind::kId ? value == test.name : HasWord(value, test.name));
}

}  // namespace

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

std::vector<std::string_view> ClassesOf(pugi::xml_node element) {
  std::vector<std::string_view> classes;
  for (std::string_view rest = element.attribute("class").value(); !rest.empty();) {
    const size_t end = std::min(rest.find(' '), rest.size());
    if (end > 0) classes.push_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return classes;
}

std::optional<Selector> Selector::Parse(std::string_view text) {
  Selector selector;
  int64_t tests = 0;
  for (text = Trim(text); !text.empty(); text = Trim(text)) {
    Compound& compound = selector.compounds_.emplace_back();
    if (text[0] == '>' || text[0] == '+' || text[0] == '~') {
      compound.combinator = text[0];
      text = Trim(text.substr(1));
    }
    while (!text.empty() && std::string_view(" \t\n>+~").find(text[0]) == std::string_view::npos) {
      std::optional<Test> test = TakeTest(text, /*may_negate=*/true);
      if (!test || ++tests > kMaxNesting) return std::nullopt;
      selector.specificity_ += SpecificityOf(*test);
      compound.tests.push_back(*std::move(test));
    }
    if (compound.tests.empty()) return std::nullopt;
  }
  if (tests == 0) return std::nullopt;
  return selector;
}

bool Selector::Matches(pugi::xml_node element, int64_t& work, int64_t most_work) const {
  return MatchesUpTo(compounds_.size() - 1, element, work, most_work);
}

bool Selector::MatchesUpTo(size_t last, pugi::xml_node element, int64_t& work,
                           int64_t most_work) const {
  const auto& [combinator, tests] = compounds_[last];
  for (const Test& test : tests) {
    if (Passes(test, element, work) == test.is_negated) return false;
  }
  if (last == 0) return true;
  const bool looks_up = combinator == ' ' || combinator == '>';
  do {
    element = looks_up ? element.parent() : Neighbour(element, /*is_after=*/false, work);
    if (element.type() != pugi::node_element || work > most_work) return false;
    if (MatchesUpTo(last - 1, element, work, most_work)) return true;
  } while (combinator == ' ' || combinator == '~');
  return false;
}

std::string Selector::Key() const {
  for (const auto& [kind, sign] :
       {std::pair{TestKind::kId, "#"}, {TestKind::kClass, "."}, {TestKind::kTag, ""}}) {
    for (const Test& test : compounds_.back().tests) {
      if (test.kind == kind && !test.is_negated && !test.name.empty()) return sign + test.name;
    }
  }
  return "*";
}

}  // namespace skulk::svg
