#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/import/options.h"

namespace skulk::plans {

// What the user's selectors ask for. A file's thousands of ids would drown its list of parts, so a
// reader declares those only when they are mentioned.
class Mentions {
 public:
  explicit Mentions(const ImportOptions& options);

  // True of every part that a selector matches, and perhaps of a few more; but a bare * mentions
  // nothing.
  bool Has(std::string_view kind, std::string_view name) const;
  // Whether a selector is just that, with no kind and no *.
  bool HasWhole(std::string_view name) const;
  // The selectors with no *, in small letters.
  const std::set<std::string>& whole() const { return whole_; }

 private:
  std::set<std::string> whole_;
  std::vector<std::string> fragments_;  // The longest run of each pattern between its stars.
};

}  // namespace skulk::plans
