#include "server/report/difference/difference_map.h"

#include "core/base/status.h"
#include "server/convert/analysis.h"
#include "server/report/boxes.h"
#include "server/report/difference/edit_names.h"
#include "server/report/map_sheet.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr Pen kAdded = {{0x00A878}, 3};
constexpr Pen kRemoved = {{0xD81B9A}, 3, 5};

Header HeaderOf(const SubjectPair& pair, const v1::CompareAnalysesResponse& summary) {
  const Units units(pair.after);
  const auto survivors_in = [&](const Subject& subject) {
    return (*subject.stored.OutcomeOf(pair.strategy))->final_survivors();
  };
  return {TitleOf(pair.after, fmt::format("what changed for {} hiding", NameOf(pair.strategy))),
          fmt::format("{} is safer and {} less safe, after {}.   Never seen: {} starts, and now {}",
                      units.Area(summary.safer_area()), units.Area(summary.less_safe_area()),
                      Counted(summary.edit_count(), "edit", "edits"), survivors_in(pair.before),
                      survivors_in(pair.after))};
}

// By number, as CompareAnalyses lists them.
void MarkPlaces(const SubjectPair& pair, const ChangedPlaces& places,
                const v1::CompareAnalysesResponse& summary, std::vector<Mark>& marks) {
  for (int i = 0; i < std::min(summary.places_size(), kMostMarks); ++i) {
    const v1::ChangedPlace& place = summary.places(i);
    const Point heart = places.largest[i].heart;
    marks.push_back(
        {.tag = std::to_string(i + 1),
         .note = fmt::format("{}, {} s {}", Units(pair.after).Area(place.area()),
                             Rounded(std::abs(place.mean_seconds_gained())),
                             place.safer() ? "longer" : "shorter"),
         .place = heart,
         // A place may be a sliver, however large its bounds.
         .extent = Widened({heart, heart}, places.largest[i].breadth * pair.grid.cell_size),
         .colour = OrangeOrBlue(place.safer() ? 1 : 0)});
  }
}

void MarkEdits(std::span<const LevelEdit> edits, const v1::CompareAnalysesResponse& summary,
               std::vector<Mark>& marks) {
  for (int i = 0; i < std::min(summary.edits_size(), kMostMarks); ++i) {
    const auto& [added, removed] = edits[i].edges;
    const std::vector<Segment>& drawn = added.empty() ? removed : added;
    marks.push_back(
        {.tag = LetterOfEdit(i),
         .note = SummaryOf(summary.edits(i)),
         .place = drawn.empty() ? MiddleOf(edits[i].bounds) : (drawn[0].from + drawn[0].to) / 2});
  }
}

}  // namespace

absl::StatusOr<std::string> DrawDifference(const SubjectPair& pair, const ImageStyle& style,
                                           const Context& context) {
  Raster raster(pair.grid, Raster::BlockFor(pair.grid, Raster::BlocksAcross(style)),
                Raster::Keep::kLargest);
  SKULK_ASSIGN_OR_RETURN(
      const Difference difference,
      FindDifference(pair, context, [&](int64_t first_index, std::span<const float> gains) {
        raster.Add(first_index, gains);
      }));
  const v1::CompareAnalysesResponse summary = Describe(pair, difference);

  const double step_seconds = pair.after.result.step_seconds();
  const double most = std::max(raster.tally().largest_magnitude, 1.0) * step_seconds;
  const ColourBar bar = {"How much longer a hider that starts there lasts", OrangeOrBlue, -most,
                         most, " s"};
  EdgeChanges edges;
  for (const LevelEdit& edit : difference.edits) edges.Append(edit.edges);
  MapDesign design = {
      .header = HeaderOf(pair, summary),
      .colour_of = [&](float steps) { return bar.At(steps * step_seconds); },
      .bar = bar,
      .swatches = {Swatch("No change", kFloorColour),
                   {"Added", kClear, kAdded},
                   {"Removed", kClear, kRemoved}},
      .edges = {{std::move(edges.removed), kRemoved}, {std::move(edges.added), kAdded}},
      .also_in_view = pair.before.prepared.level->level->bounds()};
  MarkPlaces(pair, difference.places, summary, design.marks);
  MarkEdits(difference.edits, summary, design.marks);
  return DrawMap(pair.after, raster, design, style, context);
}

int64_t DifferenceMapBytes(const SubjectPair& pair, const ImageStyle& style) {
  return DifferenceBytes(pair) + MapBytes(pair.after, style);
}

}  // namespace skulk
