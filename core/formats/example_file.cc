#include "core/formats/example_file.h"

#include <numbers>

#include "core/base/status.h"
#include "core/formats/csv_table.h"
#include "core/formats/text.h"
#include "core/perception/limits.h"

namespace skulk {
namespace {

enum Column : uint8_t { kDistance, kBearing, kSight, kLabel, kEpisode };
enum class Angle { kUnnamed, kDegrees, kRadians };

// "Relative bearing (deg)" is "bearing".
std::string CueNamedBy(std::string_view header) {
  std::string name = PlainName(header);
  if (name.starts_with("relative")) name.erase(0, 8);
  for (const std::string_view unit : {"degrees", "deg", "radians", "rad"}) {
    if (name == fmt::format("bearing{}", unit) || name == fmt::format("bearingin{}", unit)) {
      return "bearing";
    }
  }
  if (name == "lineofsight") return "sight";
  if (name == "group" || name == "episodeid") return "episode";
  return name;
}

Angle AngleIn(std::string_view header) {
  const std::string text = Lower(header);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if (has("deg") || has("\u00B0")) return Angle::kDegrees;
  return has("rad") ? Angle::kRadians : Angle::kUnnamed;
}

// Whether it had the mark, which is taken off.
bool TakeMark(std::string_view& field, std::string_view mark) {
  if (!field.ends_with(mark)) return false;
  field = Trim(field.substr(0, field.size() - mark.size()));
  return true;
}

class RowReader {
 public:
  RowReader(const CsvTable& table, std::vector<size_t> columns, std::optional<double> max_distance)
      : table_(table), columns_(std::move(columns)), max_distance_(max_distance) {}

  // Show it every row before reading any.
  void Observe(const CsvRow& row) {
    for (const Column column : {kDistance, kBearing, kSight, kLabel}) {
      std::string_view field = row.fields[columns_[column]];
      TakeMark(field, "%");
      if (TakeMark(field, "\u00B0") && column == kBearing) angle_ = Angle::kDegrees;
      style_.Observe(field);
    }
    has_episodes_ |= columns_.size() > kEpisode && !row.fields[columns_[kEpisode]].empty();
  }

  absl::StatusOr<ExampleRow> Read(const CsvRow& row) const {
    const auto place = [&](Column column) {
      return fmt::format("line {}: {}: ", row.line, table_.names[columns_[column]]);
    };
    std::array<double, kEpisode> values = {};
    for (const Column column : {kDistance, kBearing, kSight, kLabel}) {
      const absl::StatusOr<double> value = ValueOf(column, row.fields[columns_[column]]);
      if (!value.ok()) return Within(place(column), value.status());
      values[column] = *value;
    }
    ExampleRow example = {values[kDistance], values[kBearing], values[kSight], values[kLabel]};
    if (!has_episodes_) return example;
    example.episode = row.fields[columns_[kEpisode]];
    if (!example.episode.empty()) return example;
    return InvalidArgument("{}is blank; give it in every row or in none", place(kEpisode));
  }

  // Small numbers could be either, and a network that took the wrong ones would seem to learn well.
  absl::Status CheckAngles(const std::vector<ExampleRow>& rows) const {
    const double widest = std::ranges::max(rows, {}, &ExampleRow::bearing_degrees).bearing_degrees;
    if (angle_ != Angle::kUnnamed || widest == 0 || widest > 6.3) return absl::OkStatus();
    return InvalidArgument(
        "line {}: bearing: none is above {:g}, so these may be radians; name the column "
        "bearing_radians or bearing_degrees",
        table_.first_line - 1, widest);
  }

 private:
  absl::StatusOr<double> ValueOf(Column column, std::string_view field) const {
    if (column == kBearing) return BearingIn(field);
    if (column == kDistance && max_distance_) {
      SKULK_ASSIGN_OR_RETURN(const double distance, style_.Parse(field));
      if (distance < 0) return InvalidArgument("got {}; give zero or more", distance);
      return std::min(distance / *max_distance_, 1.0);
    }
    if (column == kLabel) {
      const std::string word = Lower(field);
      if (word == "true" || word == "yes") return 1;
      if (word == "false" || word == "no") return 0;
    }
    const bool is_percentage =
        TakeMark(field, "%") || table_.header[columns_[column]].find('%') != std::string::npos;
    SKULK_ASSIGN_OR_RETURN(const double number, style_.Parse(field));
    const double share = is_percentage ? number / 100 : number;
    if (share >= 0 && share <= 1) return share;
    return InvalidArgument(
        "got {}{}; give 0 to 1{}", number, is_percentage ? "%" : "",
        column == kDistance ? ", as a share of the greatest distance, or say what that is" : "");
  }

  absl::StatusOr<double> BearingIn(std::string_view field) const {
    TakeMark(field, "\u00B0");
    SKULK_ASSIGN_OR_RETURN(const double number, style_.Parse(field));
    const bool is_radians = angle_ == Angle::kRadians;
    // Pi may have been rounded up.
    if (number < 0 || number > (is_radians ? 3.15 : 180)) {
      return InvalidArgument("got {}; give 0 to {} from the heading, to either side", number,
                             is_radians ? "pi radians" : "180 degrees");
    }
    return is_radians ? std::min(number / std::numbers::pi, 1.0) * 180 : number;
  }

  const CsvTable& table_;
  std::vector<size_t> columns_;
  std::optional<double> max_distance_;
  NumberStyle style_{table_.delimiter};
  Angle angle_ = AngleIn(table_.header[columns_[kBearing]]);
  bool has_episodes_ = false;
};

}  // namespace

absl::StatusOr<ExampleFile> ReadExampleFile(std::string_view bytes,
                                            std::optional<double> max_distance) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  const std::optional<CsvTable> table =
      FindCsvTable(text, {CueNamedBy, {"distance", "bearing", "sight", "label"}});
  if (!table) return NoHeader(text, "distance, bearing, sight and label; add one");
  SKULK_ASSIGN_OR_RETURN(const std::vector<size_t> columns,
                         table->Columns({"distance", "bearing", "sight", "label", "episode"}));
  ExampleFile file = {.unused_columns = table->HeadersBesides(columns)};
  RowReader reader(*table, columns, max_distance);
  SKULK_RETURN_IF_ERROR(ForEachDataRow(text, *table, kMaxExamples, [&](const CsvRow& row) {
    reader.Observe(row);
    return absl::OkStatus();
  }));
  SKULK_RETURN_IF_ERROR(
      ForEachDataRow(text, *table, kMaxExamples, [&](const CsvRow& row) -> absl::Status {
        SKULK_ASSIGN_OR_RETURN(file.rows.emplace_back(), reader.Read(row));
        return absl::OkStatus();
      }));
  if (file.rows.empty()) {
    return InvalidArgument("line {}: there is no example below the header", table->first_line - 1);
  }
  SKULK_RETURN_IF_ERROR(reader.CheckAngles(file.rows));
  return file;
}

}  // namespace skulk
