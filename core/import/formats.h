// The readers of other tools' files, in the order in which they are asked.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/import/import_job.h"

namespace skulk {

// What a file's format is told from. Its content decides, and its name only between plain grids.
struct Specimen {
  std::string_view name;
  std::string_view bytes;
  std::string_view text;          // Decoded, with \n for line ends. Empty unless it is text.
  const nlohmann::json* json;     // Null unless it is JSON.
  std::string_view root_element;  // Without a namespace's prefix. Empty unless it is XML.
  bool has_legend = false;        // The user has given one, and so takes the file for a grid.
};

struct Format {
  std::string_view name;  // For people: "Tiled".
  bool (*recognises)(const Specimen&);
  absl::Status (*read)(const Specimen&, ImportJob&);
  // Beside the selectors, scale and close_gaps. Giving any other is an error.
  std::vector<std::string_view> options;
  // For files that are mostly of no use: the rest, found without decoding them. Nothing for a file
  // of another format.
  std::optional<std::string> (*abridged)(std::string_view bytes) = nullptr;
};

std::span<const Format> ForeignFormats();

// Each folder's share of those.
std::vector<Format> MeshFormats();
std::vector<Format> TileFormats();
std::vector<Format> PlanFormats();
std::vector<Format> GridFormats();

}  // namespace skulk
