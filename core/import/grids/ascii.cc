#include "core/import/grids/ascii.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/grids/mosaic.h"
#include "core/import/grids/text_grid.h"
#include "core/import/words.h"

namespace skulk::ascii {
namespace {

bool Has(const TextGrid& grid, std::string_view text) {
  return std::ranges::count(grid.symbols, text, &Symbol::text) > 0;
}

bool IsBlock(std::string_view symbol) { return IsAmong(symbol, {"#", "█", "▓", "■", "⬛"}); }
bool IsDot(std::string_view symbol) { return IsAmong(symbol, {".", "·", "□", "⬜"}); }
bool IsBoxDrawing(std::string_view symbol) {
  return symbol.size() == 3 && symbol >= "\u2500" && symbol <= "\u257F";
}

// By symbol. Only one way of drawing walls is guessed: beside #, an X or a + is something else.
std::vector<Role> UsualRoles(const TextGrid& grid) {
  const auto has_any = [&](auto test) {
    return std::ranges::any_of(grid.symbols, test, &Symbol::text);
  };
  const bool has_blocks = has_any(IsBlock);
  const bool has_lines = !has_blocks && Has(grid, "|") && Has(grid, "-");
  const bool has_drawing = has_blocks || has_lines || has_any(IsBoxDrawing);
  const bool has_crosses = !has_drawing && Has(grid, "X") != Has(grid, "x") && !Has(grid, "1");
  // Where -1 is empty, as in Tiled's CSV, 0 and 1 are just two of the tiles.
  const bool has_bits = !has_drawing && !Has(grid, "-1");
  std::vector<Role> roles(grid.symbols.size());
  for (size_t i = 0; i < roles.size(); ++i) {
    const std::string& symbol = grid.symbols[i].text;
    if (IsBlock(symbol) || IsBoxDrawing(symbol) ||
        (has_lines && IsAmong(symbol, {"|", "-", "+"})) ||
        (has_crosses && IsAmong(symbol, {"X", "x"})) || (has_bits && symbol == "1")) {
      roles[i] = Role::kWall;
    } else if (IsDot(symbol) || IsAmong(symbol, {" ", "-1"}) || (has_bits && symbol == "0")) {
      roles[i] = Role::kFloor;
    }
  }
  return roles;
}

bool IsPlainlyGrid(const TextGrid& grid) {
  if (grid.rows.size() < 3 || grid.width < 3 || grid.has_column_names ||
      grid.caption_lines.size() > 2 * grid.rows.size()) {
    return false;
  }
  const std::vector<Role> roles = UsualRoles(grid);
  int64_t marks = 0;  // Spaces say nothing, for all text has them.
  int64_t usual_marks = 0;
  bool is_whole_numbers = true;
  for (size_t i = 0; i < roles.size(); ++i) {
    const Symbol& symbol = grid.symbols[i];
    if (symbol.text == " ") continue;
    marks += symbol.count;
    if (roles[i] != Role::kNone) usual_marks += symbol.count;
    if (symbol.text.find_first_not_of("-0123456789") != std::string::npos) is_whole_numbers = false;
    // Measurements, or the names of columns.
    if (grid.delimiter != '\0' &&
        ((symbol.text.size() > 1 && symbol.text.find('.') != std::string::npos) ||
         (grid.width <= 4 && symbol.line == grid.symbols[0].line &&
          IsAmong(symbol.text, {"y", "Y"})))) {
      return false;
    }
  }
  // Three columns of numbers are as likely a route's times and places.
  if (grid.delimiter != '\0' && grid.width == 3 && is_whole_numbers && usual_marks < marks)
    return false;
  if (std::ranges::count(roles, Role::kWall) > 0 && 3 * usual_marks >= 2 * marks) return true;
  const bool is_even =
      std::ranges::all_of(grid.rows, [&](const auto& row) { return row.size() == grid.width; });
  const int64_t kinds = std::ssize(grid.symbols);
  const bool is_tile_numbers = grid.delimiter != '\0' && is_whole_numbers && grid.width >= 8;
  return is_even && grid.width >= 5 && kinds >= 2 && marks >= 6 * kinds &&
         (kinds <= 10 || is_tile_numbers);
}

std::string NameOf(const Symbol& symbol) { return symbol.text == " " ? "space" : symbol.text; }

// By symbol; kNone for those that the legend lacks.
absl::StatusOr<std::vector<Role>> RolesInLegend(const TextGrid& grid,
                                                const ImportOptions& options) {
  std::vector<Role> roles(grid.symbols.size());
  for (const auto& [key, role] : options.legend) {
    std::string symbol = key == "space" ? " " : absl::StrReplaceAll(key, {{"\uFE0F", ""}});
    if (grid.delimiter != '\0') {
      symbol = SymbolFor(symbol);
    } else if (std::ranges::count_if(symbol, [](char each) { return (each & 0xC0) != 0x80; }) !=
               1) {
      return InvalidArgument("legend: {} is not one character, as each cell of this grid is",
                             Quoted(key));
    }
    if (role == Role::kRoute)
      return InvalidArgument("legend: cells have no order, so they cannot be a route");
    const auto found = std::ranges::find(grid.symbols, symbol, &Symbol::text);
    if (found != grid.symbols.end()) roles[found - grid.symbols.begin()] = role;
  }
  return roles;
}

// Gives the part of each symbol.
absl::StatusOr<std::vector<PartId>> DecideRoles(const TextGrid& grid, ImportJob& job) {
  Catalogue& catalogue = job.catalogue();
  std::vector<PartId> parts;
  parts.reserve(grid.symbols.size());
  for (const Symbol& symbol : grid.symbols) {
    parts.push_back(catalogue.Declare("symbol", NameOf(symbol)));
    catalogue.Count(parts.back(), "cell", symbol.count);
  }
  SKULK_ASSIGN_OR_RETURN(const std::vector<Role> given, RolesInLegend(grid, job.options()));
  const std::vector<Role> usual = UsualRoles(grid);
  // A legend that makes 0 a wall leaves no reason to think that 1 is.
  bool is_unusual = false;
  for (size_t i = 0; i < parts.size(); ++i) {
    is_unusual =
        is_unusual || (usual[i] == Role::kWall && given[i] == Role::kFloor) ||
        (grid.symbols[i].text != " " && usual[i] == Role::kFloor && given[i] == Role::kWall);
  }
  for (size_t i = 0; i < parts.size() && !is_unusual; ++i) {
    if (usual[i] != Role::kNone) catalogue.Guess(parts[i], usual[i], "that is its usual meaning");
  }
  SKULK_RETURN_IF_ERROR(job.Decide());

  constexpr size_t kMostShown = 8;
  std::vector<std::string> unknown;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Symbol& symbol = grid.symbols[i];
    if (given[i] != Role::kNone) catalogue.Guess(parts[i], given[i], "the legend says so");
    if (catalogue.parts()[parts[i]].role != Role::kNone) continue;
    unknown.push_back(
        fmt::format("{} (line {}, column {})", Quoted(NameOf(symbol)), symbol.line, symbol.column));
  }
  if (unknown.empty()) return parts;
  if (const size_t count = unknown.size(); count > kMostShown) {
    unknown.resize(kMostShown);
    unknown.push_back(fmt::format("and {} more", count - kMostShown));
  }
  return FailedPrecondition(
      "legend: no role is known for {}; give each one, such as walls, floors, doors or points",
      fmt::join(unknown, ", "));
}

void RemarkOnLayout(const TextGrid& grid, ImportJob& job) {
  if (!grid.caption_lines.empty()) {
    job.Remark(fmt::format("a title or a note is skipped, on line {}",
                           fmt::join(grid.caption_lines, ", ")));
  }
  if (grid.has_gaps) job.Remark("blank lines between rows are skipped");
  if (grid.delimiter == ' ') job.Remark("spaces separate the cells, and are not cells themselves");
}

// How many cells that may be margin begin every row.
size_t IndentOf(const TextGrid& grid, const std::vector<bool>& may_be_margin) {
  size_t indent = grid.width;
  for (const std::vector<uint16_t>& row : grid.rows) {
    const auto first =
        std::ranges::find_if(row, [&](uint16_t cell) { return !may_be_margin[cell]; });
    if (first != row.end()) indent = std::min<size_t>(indent, first - row.begin());
  }
  return indent;
}

absl::Status AddCells(const TextGrid& grid, std::span<const PartId> parts, ImportJob& job) {
  Mosaic mosaic(job);
  const Mosaic::Group floor = mosaic.GroupFor(Role::kFloor);
  std::vector<Mosaic::Group> groups;
  groups.reserve(parts.size());
  std::vector<bool> may_be_margin(parts.size());
  // Where dots are the floor, none of the spaces around a drawing are.
  const bool has_dots = std::ranges::any_of(grid.symbols, IsDot, &Symbol::text);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = job.catalogue().parts()[parts[i]];
    groups.push_back(
        mosaic.GroupFor(part.role == Role::kFloor ? Role::kNone : part.role, part.name));
    may_be_margin[i] = grid.delimiter == '\0' && grid.symbols[i].text == " " && !part.is_chosen &&
                       !job.options().legend.contains(" ") &&
                       !job.options().legend.contains("space");
  }
  const size_t indent = IndentOf(grid, may_be_margin);
  if (indent > 0) job.Remark("the spaces that indent every row are not floor");
  bool is_ragged = false;
  for (size_t y = 0; y < grid.rows.size(); ++y) {
    const std::vector<uint16_t>& row = grid.rows[y];
    const auto box_of = [&](size_t start, size_t end) {
      const auto top = static_cast<double>(y);
      return Box{{static_cast<double>(start), top}, {static_cast<double>(end), top + 1}};
    };
    size_t start = std::min(indent, row.size());
    size_t end = row.size();
    while (has_dots && start < end && may_be_margin[row[start]]) ++start;
    while (has_dots && start < end && may_be_margin[row[end - 1]]) --end;
    is_ragged = is_ragged || end - start + indent < grid.width;
    SKULK_RETURN_IF_ERROR(mosaic.Add(floor, box_of(start, end)));
    for (size_t x = start; x < end; ++x)
      SKULK_RETURN_IF_ERROR(mosaic.Add(groups[row[x]], box_of(x, x + 1)));
  }
  if (is_ragged) job.Remark("what lies beyond the ends of short rows is not floor");
  return mosaic.Finish();
}

}  // namespace

bool Recognises(const Specimen& specimen) {
  if (specimen.text.empty() || specimen.json != nullptr || !specimen.root_element.empty())
    return false;
  if (specimen.has_legend) return true;
  constexpr size_t kSampleBytes = 1 << 20;
  std::string_view sample = specimen.text;
  if (sample.size() > kSampleBytes) sample = sample.substr(0, sample.rfind('\n', kSampleBytes) + 1);
  const absl::StatusOr<TextGrid> grid = ParseGrid(sample, {});
  return grid.ok() && IsPlainlyGrid(*grid);
}

absl::Status Read(const Specimen& specimen, ImportJob& job) {
  SKULK_ASSIGN_OR_RETURN(const TextGrid grid, ParseGrid(specimen.text, job.options().legend));
  if (grid.rows.empty()) return InvalidArgument("the grid has no cells");
  job.frame() = {.y_down = true, .units = "cells"};
  RemarkOnLayout(grid, job);
  SKULK_ASSIGN_OR_RETURN(const std::vector<PartId> parts, DecideRoles(grid, job));
  return AddCells(grid, parts, job);
}

}  // namespace skulk::ascii
