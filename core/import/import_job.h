// One import under way: what a format's reader is given, and what it fills in.
#pragma once

#include <set>

#include "core/base/context.h"
#include "core/import/bundle.h"
#include "core/import/catalogue.h"
#include "core/import/shapes.h"
#include "core/level/definition.h"

namespace skulk {

// A reader declares the file's parts, calls Decide, and then adds each shape that has a role. Its
// errors say where in which file; they are INVALID_ARGUMENT for what is damaged or unsupported,
// RESOURCE_EXHAUSTED past a limit, and FAILED_PRECONDITION, beginning with the option, for what the
// user must choose.
class ImportJob {
 public:
  // All must outlive it.
  ImportJob(Bundle& bundle, const ImportOptions& options, const Context& context)
      : bundle_(bundle), options_(options), context_(context) {}

  Bundle& bundle() { return bundle_; }
  const ImportOptions& options() const { return options_; }
  const Context& context() const { return context_; }
  Catalogue& catalogue() { return catalogue_; }
  absl::Status Decide() { return catalogue_.Decide(options_); }

  // In the level's plane, before the options' scale. A shape that its role has no use for, such as
  // a point among walls, is left out. A name that is taken or empty gets a number. The shapes of
  // one door share a switch if they are added under one name with `joins`.
  struct Details {
    std::string_view name;
    bool is_open = false;  // Of a door.
    bool joins = false;    // To the last door or region of that name.
  };
  absl::Status Add(Role role, ImportedShape shape, const Details& details);
  absl::Status Add(Role role, ImportedShape shape) {
    return Add(role, std::move(shape), Details());
  }
  // The floor unless a part is chosen as that: a map's extent, a page.
  void AddUsualFloor(Polygon floor) { usual_floors_.push_back(std::move(floor)); }
  // For a file that may have no walls but its floor's outline.
  void AllowNoWalls() { may_lack_walls_ = true; }
  Frame& frame() { return level_.frame; }

  // One of the values that the option `pick` could have.
  void OfferPick(std::string_view value, std::string_view description);
  // Something that was assumed or left out, as a clause: "y is taken to be up, as usual for OBJ".
  void Remark(std::string text);
  // To be called before unpacking or making so many bytes from fewer.
  absl::Status Expand(int64_t bytes);

  const std::vector<std::pair<std::string, std::string>>& picks() const { return picks_; }
  const std::vector<std::string>& remarks() const { return remarks_; }
  // With the options' scale.
  absl::StatusOr<LevelDefinition> Finish();

 private:
  std::string NameFor(Role role, const Details& details);

  Bundle& bundle_;
  const ImportOptions& options_;
  const Context& context_;
  Catalogue catalogue_;
  LevelDefinition level_;
  std::vector<Polygon> usual_floors_;
  bool may_lack_walls_ = false;
  // For each name that was asked for, how many have had it, and what the last was given.
  std::map<std::pair<Role, std::string>, std::pair<int, std::string>> names_;
  std::set<std::pair<Role, std::string>> taken_;
  std::vector<std::pair<std::string, std::string>> picks_;
  std::vector<std::string> remarks_;
  int64_t vertices_ = 0;
  int64_t expanded_ = 0;
};

}  // namespace skulk
