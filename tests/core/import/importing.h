// Imports from text, for the tests of each format.
#pragma once

#include "core/import/import.h"
#include "core/level/scene.h"
#include "tests/support.h"

namespace skulk {

// The first is the level's file, and the rest are those that it refers to.
using Files = std::vector<std::pair<std::string, std::string>>;

inline Import Imported(const Files& files, const ImportOptions& options = {}) {
  Bundle bundle = Bundle::Of(files[0].first, files[0].second).value();
  for (const auto& [path, bytes] : std::span(files).subspan(1))
    EXPECT_TRUE(bundle.Add(path, bytes).ok());
  return ImportLevel(bundle, options);
}

inline ImportOptions Choosing(Role role, std::vector<std::string> selectors) {
  return {.selectors = {{role, std::move(selectors)}}};
}

inline auto AsksFor(const std::string& text) {
  return FailsWith(absl::StatusCode::kFailedPrecondition, text);
}

inline std::unique_ptr<const Level> Compiled(const Import& import) {
  EXPECT_TRUE(import.definition.ok()) << import.definition.status();
  return Level::Compile(import.definition.value()).value();
}

inline double WalkableAreaOf(const Import& import) {
  return Scene(*Compiled(import)).WalkableArea();
}

using Corners = std::pair<Point, Point>;

inline Corners WallBounds(const Import& import) {
  EXPECT_TRUE(import.definition.ok()) << import.definition.status();
  const Box box = BoundsOf({.barriers = import.definition.value().barriers});
  return {box.min, box.max};
}

}  // namespace skulk
