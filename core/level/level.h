#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "core/base/context.h"
#include "core/base/limits.h"
#include "core/geometry/locator.h"
#include "core/level/definition.h"
#include "core/level/layout.h"
#include "core/level/notes.h"

namespace skulk {

// A repaired and triangulated level. It never changes, so any number of threads may share it.
class Level {
 public:
  // An error's message begins with the definition's field at fault.
  static absl::StatusOr<std::unique_ptr<const Level>> Compile(LevelDefinition definition,
                                                              const Budgets& budgets = {},
                                                              const Context& context = {});

  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  const LevelDefinition& definition() const { return definition_; }
  const Layout& layout() const { return layout_; }
  const Mesh& mesh() const { return layout_.mesh; }
  const Locator& locator() const { return locator_; }
  const Notes& notes() const { return notes_; }
  // Of the floor outside the fixed walls. The level's size is this box's diagonal.
  const Box& bounds() const { return bounds_; }
  // With every switch off.
  double walkable_area() const { return walkable_area_; }
  // A clearance that is too small to notice, and large enough to outlast rounding.
  double Hair() const { return hair_; }
  // Whether any barrier, on or off, is of one of the kinds.
  bool Has(Kinds kinds) const { return (kinds_ & kinds) != 0; }

  size_t Bytes() const;

 private:
  Level(LevelDefinition definition, Layout layout, Notes notes);
  void NoteSealedOffFloor();
  void NoteFeaturesInWalls();

  LevelDefinition definition_;
  Layout layout_;
  Notes notes_;
  Box bounds_;
  Locator locator_;
  double hair_ = 1e-5 * bounds_.Diagonal() + 1e-12 * bounds_.Magnitude();
  Kinds kinds_ = 0;
  double walkable_area_ = 0;
};

}  // namespace skulk
