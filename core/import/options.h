// How to read a file as a level. proto/skulk/v1/import.proto explains each field.
#pragma once

#include <absl/status/status.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skulk {

// What a part of a file becomes.
enum class Role {
  kNone,
  kWall,
  kMovementOnly,
  kSightOnly,
  kLowCover,
  kDoor,
  kFloor,
  kRoute,
  kPoint,
  kRegion,
  kIgnored
};

inline bool IsBarrier(Role role) { return role >= Role::kWall && role <= Role::kDoor; }

// The option that gives it: "walls", "low_cover".
std::string_view OptionFor(Role role);

struct ImportOptions {
  // Each is NAME or KIND:NAME, in any letter case, where * stands for any text.
  std::map<Role, std::vector<std::string>> selectors;
  // Which level, world, scene or storey of a file that has several.
  std::string pick;
  // The level's units in one of the file's.
  std::optional<double> scale;
  // How far a curve's chords may stray from it, in the file's units.
  std::optional<double> curve_tolerance;
  // The widest gap between walls to bridge, in the level's units.
  std::optional<double> close_gaps;

  // Meshes. Lengths are in the level's units.
  enum class Up { kUnknown, kX, kY, kZ } up = Up::kUnknown;
  std::optional<double> floor_height;
  std::optional<double> storey_height;
  std::optional<double> max_slope;  // Degrees.
  std::optional<double> eye_height;
  std::optional<double> crouch_height;
  std::optional<double> knee_height;

  // Pictures and grids of text.
  std::optional<double> threshold;
  std::map<std::string, Role> legend;  // By character, or by colour as #rrggbb.

  // GeoJSON.
  enum class Coordinates { kUnknown, kPlain, kDegrees } coordinates = Coordinates::kUnknown;
};

// Whether the user chose any parts for the role.
bool HasSelectors(const ImportOptions& options, Role role);

// An error's message begins with the field at fault.
absl::Status Validate(const ImportOptions& options);

}  // namespace skulk
