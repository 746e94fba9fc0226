#include "core/formats/route_file.h"

#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>

#include <array>

#include "core/base/limits.h"
#include "core/base/status.h"
#include "core/formats/csv.h"
#include "core/formats/text.h"
#include "core/formats/wkt.h"

namespace skulk {
namespace {

// Commas come after the marks that are never part of a number.
constexpr std::array kDelimiters = {';', '\t', '|', ',', ' '};
constexpr int kMostTitleRows = 100;

// "Position X (m)" is "x".
std::string ColumnName(std::string_view header) {
  std::string name = Lower(header.substr(0, header.find_first_of("([")));
  std::erase_if(name, [](char c) { return !absl::ascii_isalnum(c); });
  for (const std::string_view word : {"position", "location", "coordinate", "coord", "pos"}) {
    if (name.starts_with(word)) name.erase(0, word.size());
    if (name.ends_with(word)) name.erase(name.size() - word.size());
  }
  return name;
}

struct Table {
  char delimiter = ',';
  int first_line = 0;               // Of the data.
  std::vector<std::string> header;  // As written.
  std::vector<std::string> names;

  size_t Find(std::string_view name) const {
    return std::ranges::find(names, name) - names.begin();
  }
  bool Has(std::string_view name) const { return Find(name) < names.size(); }
};

bool IsNumeric(const CsvRow& row) {
  return std::ranges::all_of(
      row.fields, [](const std::string& field) { return NumberStyle(';').Parse(field).ok(); });
}

// Titles may stand above the header, but numbers may not.
std::optional<Table> FindHeader(std::string_view text, char delimiter) {
  CsvReader reader(text, delimiter);
  for (int i = 0; i < kMostTitleRows; ++i) {
    const std::optional<CsvRow> row = reader.Next();
    if (!row || (row->fields.size() > 1 && IsNumeric(*row))) break;
    Table table{delimiter, row->line + 1, row->fields};
    std::ranges::transform(row->fields, std::back_inserter(table.names), ColumnName);
    if (table.Has("x") && table.Has("y")) return table;
  }
  return std::nullopt;
}

// NumPy writes the header as a comment.
std::optional<Table> FindCommentedHeader(std::string_view text, char delimiter) {
  if (!text.starts_with('#')) return std::nullopt;
  std::optional<Table> table = FindHeader(text.substr(1), delimiter);
  const std::optional<CsvRow> row = CsvReader(text, delimiter).Next();
  if (!table || !row || row->fields.size() != table->names.size()) return std::nullopt;
  return table;
}

// Without a header, only two plain columns say which is which.
std::optional<Table> FindBarePairs(std::string_view text, char delimiter) {
  CsvReader reader(text, delimiter);
  const std::optional<CsvRow> row = reader.Next();
  if (!row || row->fields.size() != 2 || !IsNumeric(*row)) return std::nullopt;
  return Table{delimiter, row->line, {"x", "y"}, {"x", "y"}};
}

absl::StatusOr<Table> FindTable(std::string_view text) {
  for (const auto find : {FindHeader, FindCommentedHeader, FindBarePairs}) {
    for (const char delimiter : kDelimiters) {
      if (std::optional<Table> table = find(text, delimiter)) return *std::move(table);
    }
  }
  const std::string_view content = Trim(text);
  return InvalidArgument(
      "line {}: found {}, and no header that names the columns x and y; add one, or give a WKT "
      "LINESTRING",
      LineAt(text, content.data() - text.data()), Quoted(content.substr(0, content.find('\n'))));
}

absl::Status ForEachDataRow(std::string_view text, const Table& table,
                            absl::FunctionRef<absl::Status(const CsvRow&)> visit) {
  CsvReader reader(text, table.delimiter);
  for (int64_t count = 0; std::optional<CsvRow> row = reader.Next();) {
    if (const std::optional<int> line = reader.unclosed_quote()) {
      return InvalidArgument("line {}: a quote is never closed; is the file cut short?", *line);
    }
    // Files that were joined repeat their header.
    if (row->line < table.first_line || row->fields == table.header) continue;
    if (++count > kMaxVertices) {
      return TooLarge("line {}: the route has more than the limit of {} points", row->line,
                      kMaxVertices);
    }
    if (row->fields.size() > table.names.size()) {
      return InvalidArgument(
          "line {}: the row has {} values for {} columns; with decimal commas, separate the values "
          "with semicolons",
          row->line, row->fields.size(), table.names.size());
    }
    row->fields.resize(table.names.size());
    SKULK_RETURN_IF_ERROR(visit(*row));
  }
  return absl::OkStatus();
}

absl::StatusOr<RouteFile> ReadCsvRoute(std::string_view text) {
  SKULK_ASSIGN_OR_RETURN(const Table table, FindTable(text));
  RouteFile route;
  std::vector<size_t> columns;
  for (const std::string_view name : {"x", "y", "heading"}) {
    if (std::ranges::count(table.names, name) > 1) {
      return InvalidArgument("line {}: two columns are named {}; rename one", table.first_line - 1,
                             name);
    }
    if (table.Has(name)) columns.push_back(table.Find(name));
  }
  for (size_t i = 0; i < table.header.size(); ++i) {
    if (std::ranges::count(columns, i) == 0 && !table.header[i].empty()) {
      route.unused_columns.push_back(table.header[i]);
    }
  }

  NumberStyle style(table.delimiter);
  SKULK_RETURN_IF_ERROR(ForEachDataRow(text, table, [&](const CsvRow& row) {
    for (const size_t column : columns) style.Observe(row.fields[column]);
    return absl::OkStatus();
  }));
  SKULK_RETURN_IF_ERROR(ForEachDataRow(text, table, [&](const CsvRow& row) {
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
