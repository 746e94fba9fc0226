#include "server/report/level_sheet.h"

#include "core/base/status.h"
#include "core/level/scene.h"
#include "server/report/boxes.h"
#include "server/report/map_sheet.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr double kLevelLegendHeight = 72;
constexpr Colour kRoute = {0xD81B9A};
constexpr Colour kRegion = {0x0F8B8D};
constexpr Colour kGap = {0xE0301E};

// The first few of each kind.
std::vector<Mark> MarksOf(const Level& level) {
  std::vector<Mark> marks;
  std::map<uint32_t, int> counts;
  const auto add = [&](const std::string& tag, Point place, Colour colour) {
    if (++counts[colour.rgb] <= kMostMarks)
      marks.push_back({tag, "", place, {place, place}, colour});
  };
  const LevelDefinition& definition = level.definition();
  for (const Note& note : level.notes().warnings) {
    if (note.code == NoteCode::kGap) add("gap", note.place, kGap);
  }
  for (const auto& [name, route] : definition.routes) add(name, route.front(), kRoute);
  for (const auto& [name, point] : definition.points) add(name, point, kInk);
  for (const auto& [name, region] : definition.regions) {
    if (!region.empty() && !region[0].outline.empty()) add(name, region[0].outline[0], kRegion);
  }
  std::erase_if(marks, [&](const Mark& mark) {
    return !level.bounds().Meets({mark.extent.min, mark.extent.max});
  });
  return marks;
}

std::vector<Symbol> PaintFeatures(Picture& picture, LevelPainter& painter, const Level& level,
                                  const Context& context) {
  const LevelDefinition& definition = level.definition();
  const Box& view = level.bounds();
  std::vector<Symbol> symbols;
  std::vector<Segment> outlines;
  for (const auto& entry : definition.regions) {
    for (const Polygon& polygon : entry.second) {
      const Ring& ring = polygon.outline;
      for (size_t i = 0; i < ring.size(); ++i)
        outlines.push_back({ring[i], ring[(i + 1) % ring.size()]});
    }
  }
  painter.PaintEdges(outlines, {kRegion, 1.5}, context);
  if (!outlines.empty()) symbols.push_back({"Region", kClear, {kRegion, 1.5}});
  for (const auto& entry : definition.routes) {
    Polyline track = entry.second;
    for (Point& point : track) point = view.Clamp(point);
    painter.PaintTrack(track, kRoute, context);
  }
  if (!definition.routes.empty()) symbols.push_back({"Route, from the dot", kClear, {kRoute, 2.5}});
  for (const auto& entry : definition.points) {
    if (!view.Contains(entry.second)) continue;
    picture.AddCircle(painter.ToPicture(entry.second), 4);
    picture.FillAndStroke(kInk, {kWhite, 1.5});
  }
  bool has_gaps = false;
  for (const Note& note : level.notes().warnings) {
    if (note.code != NoteCode::kGap) continue;
    picture.AddCircle(painter.ToPicture(note.place), 7);
    picture.Stroke({kGap, 2}, kWhite);
    has_gaps = true;
  }
  if (has_gaps) symbols.push_back({"Gap between walls", kClear, {kGap, 2}});
  return symbols;
}

}  // namespace

absl::StatusOr<std::string> DrawLevel(const Level& level, const std::string& title,
                                      const ImageStyle& style, const Context& context) {
  const Box& view = level.bounds();
  const Units units(level.definition().frame);
  const Header header = {
      title, fmt::format("{} by {}, with {} to walk on", Rounded(view.Width()),
                         units.Length(view.Height()), units.Area(Scene(level).WalkableArea()))};
  const Box area = MapAreaFor(view);
  Sheet sheet(header, area.max.y + kLevelLegendHeight, style);
  LevelPainter painter(sheet, level, view, area);
  painter.PaintFloor();
  std::vector<Symbol> symbols = painter.PaintBarriers();
  std::ranges::move(PaintFeatures(sheet, painter, level, context), std::back_inserter(symbols));
  PaintMarks(sheet, painter, MarksOf(level), Widened(area, 14));
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  PaintSymbols(sheet, symbols, {kMargin, area.max.y + 28});
  PaintScale(sheet, painter.scale(), units.name(), {area.max.x, area.max.y + 34});
  return sheet.Finish();
}

int64_t LevelSheetBytes(const ImageStyle& style) {
  return Sheet::Bytes(kHeaderHeight + kTallestMap + kLevelLegendHeight, style);
}

}  // namespace skulk
