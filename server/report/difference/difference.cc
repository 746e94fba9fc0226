#include "server/report/difference/difference.h"

#include <absl/strings/str_join.h>
#include <google/protobuf/util/message_differencer.h>

#include "core/base/numbers.h"
#include "server/convert/analysis.h"
#include "server/report/difference/figures.h"
#include "server/report/map_cursor.h"

namespace skulk {
namespace {

constexpr int kMostListed = 200;

const Level& LevelOf(const Subject& subject) { return *subject.prepared.level->level; }

// Its errors name `prefix` and then "id".
absl::StatusOr<Subject> OpenAs(std::string_view prefix, Store& store, LevelLibrary& levels,
                               const std::string& id, const Context& context) {
  SKULK_RETURN_IF_ERROR(Within(prefix, StoredAnalysis::Open(store, id).status()));
  return Subject::Open(store, levels, id, context);
}

absl::Status CheckSameCellsAndStep(const v1::AnalysisResult& before,
                                   const v1::AnalysisResult& after) {
  const auto check = [](std::string_view what, const auto& was, const auto& is) {
    if (was == is) return absl::OkStatus();
    return InvalidArgument("new_id: its {} is {}, and the old analysis's is {}; give both the same",
                           what, is, was);
  };
  SKULK_RETURN_IF_ERROR(check("cell size", before.grid().cell_size(), after.grid().cell_size()));
  const auto shift_of = [](const v1::Grid& grid) {
    return ToString(FromProto(grid.shift()) + Point{});  // The sum turns -0 into 0.
  };
  SKULK_RETURN_IF_ERROR(check("grid shift", shift_of(before.grid()), shift_of(after.grid())));
  return check("step in seconds", before.step_seconds(), after.step_seconds());
}

absl::StatusOr<Grid> WindowOver(const Grid& a, const Grid& b) {
  Grid both = a;
  both.first_column = std::min(a.first_column, b.first_column);
  both.first_row = std::min(a.first_row, b.first_row);
  const int64_t columns =
      std::max(a.first_column + a.width, b.first_column + b.width) - both.first_column;
  const int64_t rows = std::max(a.first_row + a.height, b.first_row + b.height) - both.first_row;
  if (columns > 2 * kMaxGridCells / rows) {
    return TooLarge(
        "new_id: the two grids together span {} x {} cells, and the limit is {}; put the levels in "
        "one place, or give a larger cell size",
        columns, rows, 2 * kMaxGridCells);
  }
  both.width = static_cast<int>(columns);
  both.height = static_cast<int>(rows);
  return both;
}

// One analysis's survival, as seen through the pair's window.
class SurvivalInWindow {
 public:
  SurvivalInWindow(const Subject& subject, const SubjectPair& pair)
      : grid_(subject.prepared.plan.grid),
        offset_{static_cast<int>(pair.grid.first_column - grid_.first_column),
                static_cast<int>(pair.grid.first_row - grid_.first_row)},
        steps_(static_cast<float>(subject.result.steps())),
        most_steps_(
            static_cast<float>(std::max(pair.before.result.steps(), pair.after.result.steps()))),
        cursor_(subject.stored, v1::MAP_KIND_SURVIVAL, pair.strategy) {}

  absl::StatusOr<float> At(Cell cell, const Context& context) {
    if (!grid_.Holds(cell + offset_)) return 0.0F;
    SKULK_ASSIGN_OR_RETURN(const float survival,
                           cursor_.At(grid_.IndexOf(cell + offset_), context));
    if (std::isnan(survival)) return 0.0F;
    return survival == steps_ ? most_steps_ : survival;
  }

 private:
  Grid grid_;
  Cell offset_;
  float steps_;
  float most_steps_;
  MapCursor cursor_;
};

std::vector<std::string> WarningsAbout(const Subject& before, const Subject& after) {
  std::vector<std::string> fields;
  google::protobuf::util::MessageDifferencer differencer;
  for (int i = 0; i < v1::AnalysisSpec::descriptor()->field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = v1::AnalysisSpec::descriptor()->field(i);
    if (!differencer.CompareWithFields(before.spec, after.spec, {field}, {field})) {
      fields.push_back(field->name());
    }
  }
  std::vector<std::string> warnings;
  if (!fields.empty()) warnings.push_back("the specs differ in " + absl::StrJoin(fields, ", "));
  if (before.result.engine_version() != after.result.engine_version()) {
    warnings.push_back(fmt::format("the engine versions differ: {}, then {}",
                                   before.result.engine_version(), after.result.engine_version()));
  }
  return warnings;
}

}  // namespace

absl::StatusOr<SubjectPair> SubjectPair::Open(Store& store, LevelLibrary& levels,
                                              const v1::CompareAnalysesRequest& request,
                                              const Context& context) {
  SKULK_ASSIGN_OR_RETURN(Subject before, OpenAs("old_", store, levels, request.old_id(), context));
  SKULK_ASSIGN_OR_RETURN(Subject after, OpenAs("new_", store, levels, request.new_id(), context));
  SKULK_ASSIGN_OR_RETURN(const v1::Outcome* outcome, after.stored.OutcomeOf(request.strategy()));
  const v1::Strategy strategy = outcome->strategy();
  if (!before.stored.OutcomeOf(strategy).ok()) {
    return InvalidArgument("strategy: the old analysis did not run {}; give one that both ran",
                           Quoted(NameOf(strategy)));
  }
  SKULK_RETURN_IF_ERROR(CheckSameCellsAndStep(before.result, after.result));
  SKULK_ASSIGN_OR_RETURN(const Grid grid,
                         WindowOver(before.prepared.plan.grid, after.prepared.plan.grid));
  return SubjectPair{std::move(before), std::move(after), strategy, grid};
}

absl::StatusOr<Difference> FindDifference(
    const SubjectPair& pair, const Context& context,
    absl::FunctionRef<void(int64_t, std::span<const float>)> visit) {
  SKULK_ASSIGN_OR_RETURN(auto edits,
                         FindLevelEdits(LevelOf(pair.before), LevelOf(pair.after), context));
  SurvivalInWindow before(pair.before, pair);
  SurvivalInWindow after(pair.after, pair);
  PlaceFinder finder(pair.grid, kMostListed);
  CellMap gains(pair.grid.width);
  for (int row = 0; row < pair.grid.height; ++row) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    for (int column = 0; column < pair.grid.width; ++column) {
      SKULK_ASSIGN_OR_RETURN(const float was, before.At({column, row}, context));
      SKULK_ASSIGN_OR_RETURN(const float is, after.At({column, row}, context));
      gains[column] = is == was ? kNoValue : is - was;
    }
    finder.AddRow(gains);
    visit(pair.grid.IndexOf({0, row}), gains);
  }
  return Difference{std::move(edits), std::move(finder).Finish()};
}

int64_t DifferenceBytes(const SubjectPair& pair) {
  return LevelEditBytes(LevelOf(pair.before), LevelOf(pair.after)) + 2 * MapCursor::Bytes() +
         PlaceFinder::Bytes(pair.grid) + int64_t{sizeof(float)} * pair.grid.width;
}

v1::CompareAnalysesResponse Describe(const SubjectPair& pair, const Difference& difference) {
  v1::CompareAnalysesResponse response;
  response.set_strategy(pair.strategy);
  for (v1::FigureChange& figure : CompareFigures(pair.before, pair.after)) {
    *response.add_figures() = std::move(figure);
  }
  for (const std::string& warning : WarningsAbout(pair.before, pair.after)) {
    response.add_warnings(warning);
  }

  response.set_edit_count(difference.edits.size());
  for (const LevelEdit& edit : difference.edits) {
    if (response.edits_size() == kMostListed) break;
    v1::LevelEdit& added = *response.add_edits();
    added.set_kind(edit.kind);
    added.set_what(edit.what);
    ToProto(edit.bounds, added.mutable_bounds());
  }

  const auto area_of = [size = pair.grid.cell_size](int64_t cells) {
    return TidyProduct(static_cast<double>(cells), size * size);
  };
  response.set_place_count(difference.places.count);
  response.set_safer_area(area_of(difference.places.safer_cells));
  response.set_less_safe_area(area_of(difference.places.less_safe_cells));
  for (const ChangedPlace& place : difference.places.largest) {
    v1::ChangedPlace& added = *response.add_places();
    added.set_safer(place.steps_gained > 0);
    added.set_area(area_of(place.cells));
    ToProto(place.bounds, added.mutable_bounds());
    added.set_mean_seconds_gained(
        TidyProduct(static_cast<double>(place.steps_gained) / static_cast<double>(place.cells),
                    pair.after.result.step_seconds()));
  }
  return response;
}

}  // namespace skulk
