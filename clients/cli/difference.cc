#include "clients/cli/difference.h"

#include "clients/cli/arguments.h"
#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/report/difference/edit_names.h"

namespace skulk::cli {
namespace {

// As many as the picture marks, with the same letters and numbers.
constexpr int kMostChangesShown = 12;

// Counts in full, and other numbers to six digits.
std::string ComparedFigure(double value) {
  return value == std::round(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

std::string Where(const v1::Box& box) {
  const std::string first = Describe(box.min());
  const std::string second = Describe(box.max());
  return first == second ? second : first + " to " + second;
}

void PrintFigures(const v1::CompareAnalysesResponse& difference) {
  std::vector<Row> rows = {{"", "old", "new", "change"}};
  for (const v1::FigureChange& figure : difference.figures()) {
    Row& row = rows.emplace_back(
        Row{figure.name(), figure.has_old_value() ? ComparedFigure(figure.old_value()) : "-",
            figure.has_new_value() ? ComparedFigure(figure.new_value()) : "-"});
    // Sums in another order differ in their last digits, which is no change.
    if (figure.has_old_value() && figure.has_new_value() && row[1] != row[2]) {
      const double change = figure.new_value() - figure.old_value();
      row.push_back((change > 0 ? "+" : "") + ComparedFigure(change));
    }
  }
  PrintTable("<>>>", rows);
}

void PrintRest(uint32_t count) {
  if (count > kMostChangesShown)
    Print(fmt::format("and {} more, none larger\n", count - kMostChangesShown));
}

void PrintEdits(const v1::CompareAnalysesResponse& difference) {
  if (difference.edits().empty()) {
    Print("\nThe level has no edits\n");
    return;
  }
  std::vector<Row> rows = {{"", "edit", "where"}};
  for (int i = 0; i < std::min(difference.edits_size(), kMostChangesShown); ++i) {
    const v1::LevelEdit& edit = difference.edits(i);
    rows.push_back({LetterOfEdit(i), SummaryOf(edit), Where(edit.bounds())});
  }
  Print("\nEdits to the level\n");
  PrintTable("<<<", rows);
  PrintRest(difference.edit_count());
}

void PrintPlaces(const v1::CompareAnalysesResponse& difference) {
  const std::string strategy = NameOf(difference.strategy());
  if (difference.places().empty()) {
    Print(fmt::format("\nEvery {} hider lasts as long as it did\n", strategy));
    return;
  }
  std::vector<Row> rows = {{"", "now", "area", "mean change", "where"}};
  for (int i = 0; i < std::min(difference.places_size(), kMostChangesShown); ++i) {
    const v1::ChangedPlace& place = difference.places(i);
    rows.push_back(
        {std::to_string(i + 1), place.safer() ? "safer" : "less safe", ComparedFigure(place.area()),
         (place.safer() ? "+" : "") + Seconds(place.mean_seconds_gained()), Where(place.bounds())});
  }
  Print(fmt::format("\nFor {} hiders, an area of {} is safer and one of {} is less safe\n",
                    strategy, ComparedFigure(difference.safer_area()),
                    ComparedFigure(difference.less_safe_area())));
  PrintTable("><>><", rows);
  PrintRest(difference.place_count());
}

}  // namespace

absl::Status ShowDifference(Client& client, const Options& options, const std::string& old_job,
                            const std::string& new_job) {
  const ResultOptions& asked = options.result;
  v1::RenderDifferenceRequest request;
  v1::CompareAnalysesRequest& analyses = *request.mutable_analyses();
  analyses.set_old_id(old_job);
  analyses.set_new_id(new_job);
  if (!asked.show.empty()) {
    SKULK_ASSIGN_OR_RETURN(const v1::Strategy strategy, ParseStrategy("--show", asked.show));
    analyses.set_strategy(strategy);
  }
  SKULK_ASSIGN_OR_RETURN(const v1::ImageFormat format, ImageFormatOf("--image", asked.image));
  request.set_format(format);
  if (asked.width) request.set_width(*asked.width);

  SKULK_ASSIGN_OR_RETURN(const auto difference, client.CompareAnalyses(analyses));
  for (const std::string& warning : difference.warnings()) Remark("warning: " + warning);
  if (options.json) {
    PrintJson(difference);
  } else {
    PrintFigures(difference);
    PrintEdits(difference);
    PrintPlaces(difference);
  }
  if (asked.image.empty()) return absl::OkStatus();
  return Save(asked.image, client.RenderDifference(request));
}

}  // namespace skulk::cli
