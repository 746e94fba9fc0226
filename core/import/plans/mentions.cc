#include "core/import/plans/mentions.h"

#include <algorithm>
#include <ranges>

#include "core/formats/text.h"

namespace skulk::plans {

Mentions::Mentions(const ImportOptions& options) {
  for (const auto& [role, selectors] : options.selectors) {
    for (const std::string& selector : selectors) {
      std::string text = Lower(Trim(selector));
      if (text.find('*') == std::string::npos) {
        whole_.insert(std::move(text));
        continue;
      }
      std::string longest;
      for (const auto run : std::views::split(text, '*')) {
        if (run.size() > longest.size()) longest.assign(run.begin(), run.end());
      }
      if (!longest.empty()) fragments_.push_back(std::move(longest));
    }
  }
}

bool Mentions::Has(std::string_view kind, std::string_view name) const {
  if (whole_.empty() && fragments_.empty()) return false;
  const std::string full = std::string(kind) + ":" + Lower(Trim(name));
  return HasWhole(name) || whole_.contains(full) ||
         std::ranges::any_of(fragments_, [&](const std::string& fragment) {
           return full.find(fragment) != std::string::npos;
         });
}

bool Mentions::HasWhole(std::string_view name) const {
  return !whole_.empty() && whole_.contains(Lower(Trim(name)));
}

}  // namespace skulk::plans
