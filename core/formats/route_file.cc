#include "core/formats/route_file.h"

#include <array>

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/formats/csv_table.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"

namespace skulk {
namespace {

// "Position X (m)" is "x".
std::string AxisNamedBy(std::string_view header) {
  std::string name = PlainName(header);
  for (const std::string_view word : {"position", "location", "coordinate", "coord", "pos"}) {
    if (name.starts_with(word)) name.erase(0, word.size());
    if (name.ends_with(word)) name.erase(name.size() - word.size());
  }
  return name;
}

// Without a header, only two plain columns say which is which.
std::optional<CsvTable> FindBarePairs(std::string_view text, char delimiter) {
  CsvReader reader(text, delimiter);
  const std::optional<CsvRow> row = reader.Next();
  if (!row || row->fields.size() != 2 || !IsNumeric(*row)) return std::nullopt;
  return CsvTable{delimiter, row->line, {"x", "y"}, {"x", "y"}};
}

absl::StatusOr<CsvTable> FindTable(std::string_view text) {
  if (auto table = FindCsvTable(text, {AxisNamedBy, {"x", "y"}})) return *std::move(table);
  for (const char delimiter : kCsvDelimiters) {
    if (auto table = FindBarePairs(text, delimiter)) return *std::move(table);
  }
  return NoHeader(text, "x and y; add one, or give a WKT LINESTRING");
}

absl::StatusOr<RouteFile> ReadCsvRoute(std::string_view text) {
  SKULK_ASSIGN_OR_RETURN(const CsvTable table, FindTable(text));
  SKULK_ASSIGN_OR_RETURN(const std::vector<size_t> columns, table.Columns({"x", "y", "heading"}));
  RouteFile route = {.unused_columns = table.HeadersBesides(columns)};

  NumberStyle style(table.delimiter);
  SKULK_RETURN_IF_ERROR(ForEachDataRow(text, table, kMaxVertices, [&](const CsvRow& row) {
    for (const size_t column : columns) style.Observe(row.fields[column]);
    return absl::OkStatus();
  }));
  SKULK_RETURN_IF_ERROR(ForEachDataRow(text, table, kMaxVertices, [&](const CsvRow& row) {
    std::array<double, 3> values = {};
    for (size_t i = 0; i < columns.size(); ++i) {
      const absl::StatusOr<double> value = style.Parse(row.fields[columns[i]]);
      if (!value.ok()) {
        return Within(fmt::format("line {}: {}: ", row.line, table.names[columns[i]]),
                      value.status());
      }
      values[i] = *value;
    }
    route.points.push_back({values[0], values[1]});
    if (columns.size() == 3) route.headings.push_back(values[2]);
    return absl::OkStatus();
  }));
  if (route.points.empty()) {
    return InvalidArgument("line {}: there is no point below the header", table.first_line - 1);
  }
  return route;
}

}  // namespace

absl::StatusOr<RouteFile> ReadRouteFile(std::string_view bytes) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  // A table may begin with a column called "point".
  if (!LooksLikeWkt(text) || FindTable(text).ok()) return ReadCsvRoute(text);
  SKULK_ASSIGN_OR_RETURN(Polyline points, ReadWktRoute(text));
  return RouteFile{std::move(points)};
}

}  // namespace skulk
