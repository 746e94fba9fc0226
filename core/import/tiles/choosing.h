// What the readers of Tiled and LDtk share in giving roles to parts.
#pragma once

#include "core/import/import_job.h"

namespace skulk::tiles {

// Beyond so many, points and regions are not guessed, lest they pass the level's limits.
inline constexpr int64_t kMostGuessedFeatures = 1000;

// As job.Decide(), with two rules that make choosing a layer as walls give just that layer:
// - A bare name that a part of one of `favoured_kinds` has means no other kind of part. Editors
//   often have a layer, a tileset and a class that are all named Walls.
// - Once walls are chosen, no other barrier is guessed.
// A bare name that no part has also stands for the property NAME=true.
absl::Status Decide(ImportJob& job, std::initializer_list<std::string_view> favoured_kinds);

// Whether the user, and not a guess, gave one of the parts that role.
bool IsChosenAs(const Catalogue& catalogue, std::span<const PartId> parts, Role role);
bool IsAnyIgnored(const Catalogue& catalogue, std::span<const PartId> parts);
int64_t CountIn(const Part& part, const std::string& noun);

// The part NAME=VALUE, with a guess if it is one of the usual ways to say that a thing is solid.
PartId DeclareProperty(Catalogue& catalogue, std::string_view name, std::string_view value);
// Whether the property says that a door starts open.
bool SaysOpen(std::string_view name, std::string_view value);

}  // namespace skulk::tiles
