#include "core/formats/moving_ai.h"

#include <array>

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/formats/tile_outlines.h"

namespace skulk {
namespace {

enum class Terrain : uint8_t { kUnknown, kOpen, kWall, kWater };

constexpr std::array<Terrain, 256> kTerrains = [] {
  std::array<Terrain, 256> terrains = {};
  for (const char c : std::string_view(".GSgs")) terrains[c] = Terrain::kOpen;
  for (const char c : std::string_view("@OTot")) terrains[c] = Terrain::kWall;
  for (const char c : std::string_view("Ww")) terrains[c] = Terrain::kWater;
  return terrains;
}();

std::string FirstWord(std::string_view line) {
  return Lower(line.substr(0, line.find_first_of(" \t\n")));
}

struct Header {
  int width = 0;
  int height = 0;
  size_t line_count = 0;
};

absl::StatusOr<Header> ReadHeader(std::span<const std::string_view> lines) {
  Header header;
  for (const std::string_view untrimmed : lines) {
    const size_t number = ++header.line_count;
    const std::string_view line = Trim(untrimmed);
    const std::string key = FirstWord(line);
    if (key == "width" || key == "height") {
      const double size = ParseNumber(Trim(line.substr(key.size()))).value_or(0);
      if (size < 1 || size != std::floor(size)) {
        return InvalidArgument("line {}: the {} must be a whole number above zero", number, key);
      }
      (key == "width" ? header.width : header.height) =
          static_cast<int>(std::min<double>(size, kMaxGridCells + 1));
      if (int64_t{header.width} * header.height > kMaxGridCells) {
        return TooLarge("line {}: the map has more than the limit of {} tiles; split it", number,
                        kMaxGridCells);
      }
    } else if (key == "map" && header.width > 0 && header.height > 0) {
      return header;
    } else if (!key.empty() && key != "type") {
      return InvalidArgument("line {}: expected type, height and width, then map, but found {}",
                             number, Quoted(line));
    }
  }
  return InvalidArgument("line {}: the file ends within its header; is it cut short?",
                         lines.size());
}

}  // namespace

bool LooksLikeMovingAi(std::string_view text) {
  const std::string word = FirstWord(Trim(text));
  return word == "type" || word == "height" || word == "width";
}

absl::StatusOr<LevelDefinition> ReadMovingAi(std::string_view text) {
  const std::vector<std::string_view> lines = SplitLines(text);
  SKULK_ASSIGN_OR_RETURN(const Header header, ReadHeader(lines));
  TileMask floor = {header.width, header.height};
  TileMask water = floor;
  int rows = 0;
  for (size_t i = header.line_count; i < lines.size(); ++i) {
    const std::string_view row = Trim(lines[i]);
    if (row.empty()) continue;
    if (++rows > header.height) {
      return InvalidArgument("line {}: the map has more rows than its height of {}", i + 1,
                             header.height);
    }
    if (std::ssize(row) != header.width) {
      return InvalidArgument("line {}: the row has {} tiles, but the width is {}", i + 1,
                             row.size(), header.width);
    }
    const size_t start = floor.is_set.size();
    floor.is_set.resize(start + row.size());
    water.is_set.resize(start + row.size());
    for (size_t column = 0; column < row.size(); ++column) {
      const Terrain terrain = kTerrains[static_cast<unsigned char>(row[column])];
      if (terrain == Terrain::kUnknown) {
        return InvalidArgument("line {}: the tile in column {} is none of . G S @ O T W", i + 1,
                               column + 1);
      }
      floor.is_set[start + column] = terrain != Terrain::kWall;
      water.is_set[start + column] = terrain == Terrain::kWater;
    }
  }
  if (rows < header.height) {
    return InvalidArgument("line {}: the file ends after {} of {} rows; is it cut short?",
                           lines.size(), rows, header.height);
  }

  LevelDefinition level{.frame = {.y_down = true}};
  SKULK_ASSIGN_OR_RETURN(level.floors, OutlineTiles(floor));
  if (level.floors.empty()) return InvalidArgument("every tile is a wall; open some with \".\"");
  if (std::ranges::find(water.is_set, 1) == water.is_set.end()) return level;
  SKULK_ASSIGN_OR_RETURN(std::vector<Polygon> pools, OutlineTiles(water));
  for (Polygon& pool : pools)
    level.barriers.push_back({std::move(pool), BarrierKind::kMovementOnly});
  return level;
}

}  // namespace skulk
