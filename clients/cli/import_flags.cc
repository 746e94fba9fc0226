#include <CLI/CLI.hpp>

#include "clients/cli/flags.h"
#include "core/base/status.h"
#include "core/import/option_names.h"

namespace skulk::cli {
namespace {

template <typename Value>
Value ValueOfFlag(const std::string& flag, const absl::StatusOr<Value>& value) {
  if (!value.ok()) throw CLI::ValidationError(flag, MessageOf(value.status()));
  return *value;
}

void AddRoleFlags(CLI::App& app, ImportOptions& options, const std::string& group) {
  const auto add = [&](const std::string& flag, Role role, const std::string& help) {
    AddRepeated(app, flag, "NAME", options.selectors[role], help)->group(group);
  };
  add("--walls", Role::kWall, "Blocks sight and movement");
  add("--movement-only", Role::kMovementOnly, "Glass, water");
  add("--sight-only", Role::kSightOnly, "Foliage, smoke");
  add("--low-cover", Role::kLowCover, "Blocks movement, and hides who crouches");
  add("--doors", Role::kDoor, "Switchable walls");
  add("--floors", Role::kFloor, "Where the level is [the map's extent, or a mesh's flat faces]");
  add("--routes", Role::kRoute, "Lines that observers can walk");
  add("--points", Role::kPoint, "Named places");
  add("--regions", Role::kRegion, "Named areas");
  add("--ignore", Role::kIgnored, "Left out, whatever else it is in");
}

void ReadLegend(const std::vector<std::string>& entries, ImportOptions& options) {
  for (const std::string& entry : entries) {
    const size_t equals = entry.rfind('=');
    if (equals == std::string::npos || equals == 0) {
      throw CLI::ValidationError("--legend", "expected SYMBOL=ROLE, but found " + Quoted(entry));
    }
    options.legend[entry.substr(0, equals)] =
        ValueOfFlag("--legend", ParseRole(entry.substr(equals + 1)));
  }
}

}  // namespace

void AddImportFlags(CLI::App& app, ImportOptions& options, bool are_shown) {
  const auto group = [&](const std::string& name, std::initializer_list<CLI::Option*> flags) {
    for (CLI::Option* flag : flags) flag->group(are_shown ? name : "");
  };
  const auto take_up = [&options](const std::string& text) {
    options.up = ValueOfFlag("--up", ParseUp(text));
  };
  const auto take_coordinates = [&options](const std::string& text) {
    options.coordinates = ValueOfFlag("--coordinates", ParseCoordinates(text));
  };
  const auto take_legend = [&options](const std::vector<std::string>& entries) {
    ReadLegend(entries, options);
  };
  AddRoleFlags(app, options,
               are_shown ? "Parts, as NAME or KIND:NAME with * for any text; repeat for more" : "");
  group(
      "Reading",
      {app.add_option("--pick", options.pick, "Which level, world or scene, or storey of GeoJSON"),
       app.add_option("--scale", options.scale, "The level's units in one of the file's [1]"),
       app.add_option("--close-gaps", options.close_gaps, "Between walls, up to this width [0]"),
       app.add_option("--curve-tolerance", options.curve_tolerance,
                      "How far chords may stray from a curve, in the file's units"),
       app.add_option("--threshold", options.threshold, "In a picture, darker is wall [0.5]"),
       app.add_option_function<std::vector<std::string>>(
              "--legend", take_legend, "A grid's character or a picture's #rrggbb: '#=walls'")
           ->type_name("SYMBOL=ROLE")
           ->allow_extra_args(false),
       app.add_option_function<std::string>("--coordinates", take_coordinates, "Of GeoJSON")
           ->type_name("plain|degrees")});
  group("Meshes, in the level's units",
        {app.add_option_function<std::string>("--up", take_up, "The axis [y]")->type_name("x|y|z"),
         app.add_option("--floor-height", options.floor_height, "Take the storey about there"),
         app.add_option("--storey-height", options.storey_height, "How far it reaches above that"),
         app.add_option("--max-slope", options.max_slope, "Of floors, in degrees"),
         app.add_option("--eye-height", options.eye_height, "What is there blocks sight"),
         app.add_option("--crouch-height", options.crouch_height, "What is there is low cover"),
         app.add_option("--knee-height", options.knee_height, "What is there blocks movement")});
}

}  // namespace skulk::cli
