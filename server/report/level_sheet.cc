#include "server/report/level_sheet.h"

#include "core/base/status.h"
#include "core/level/scene.h"
#include "server/report/boxes.h"
#include "server/report/map_sheet.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr double kLevelLegendHeight = 96;  // With the coordinates beneath the map.
constexpr Colour kRoute = {0xD81B9A};
constexpr Colour kRegion = {0x0F8B8D};
constexpr Colour kGap = {0xE0301E};

// The first few of each kind.
std::vector<Mark> MarksOf(const Level& level, const NamedRoutes& routes) {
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
  for (const auto& [name, route] : routes) add(name, route.front(), kRoute);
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
                                  const NamedRoutes& routes, const Context& context) {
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
  for (const auto& entry : routes) {
    Polyline track = entry.second;
    for (Point& point : track) point = view.Clamp(point);
    painter.PaintTrack(track, kRoute, context);
  }
  if (!routes.empty()) symbols.push_back({"Route, from the dot", kClear, {kRoute, 2.5}});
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

// Round values, about as many as fit `spacing` apart in the picture.
std::vector<double> CoordinatesBetween(double low, double high, double scale, double spacing) {
  return TicksBetween(low, high, std::max((high - low) * scale / spacing, 1.0));
}

std::string InFull(double coordinate) { return fmt::format("{:.12g}", coordinate); }

// Beneath the map and to its left. The labels of y run upwards, for they may be long.
void PaintCoordinates(Picture& picture, const LevelPainter& painter, const Box& view) {
  constexpr double kSpacing = 180;
  const Box frame = Widened(painter.Projected(view), LevelPainter::kBorder);
  const auto paint_tick = [&](Point from, Point outwards) {
    picture.AddLine(Polyline{from, from + outwards * 5});
    picture.Stroke({kText.colour});
  };
  for (const double x : CoordinatesBetween(view.min.x, view.max.x, painter.scale(), kSpacing)) {
    const Point foot = {painter.ToPicture({x, view.min.y}).x, frame.max.y};
    paint_tick(foot, {0, 1});
    picture.Write(InFull(x), foot + Point{0, 18}, kSmall, Align::kCentre);
  }
  for (const double y : CoordinatesBetween(view.min.y, view.max.y, painter.scale(), kSpacing)) {
    const Point side = {frame.min.x, painter.ToPicture({view.min.x, y}).y};
    paint_tick(side, {-1, 0});
    picture.WriteUpwards(InFull(y), side - Point{9, 0}, kSmall);
  }
}

}  // namespace

absl::StatusOr<std::string> DrawLevel(const Level& level, const std::string& title,
                                      const NamedRoutes& other_routes, const ImageStyle& style,
                                      const Context& context) {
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
  NamedRoutes routes(level.definition().routes.begin(), level.definition().routes.end());
  routes.insert(routes.end(), other_routes.begin(), other_routes.end());
  std::ranges::move(PaintFeatures(sheet, painter, level, routes, context),
                    std::back_inserter(symbols));
  PaintCoordinates(sheet, painter, view);
  PaintMarks(sheet, painter, MarksOf(level, routes), Widened(area, LevelPainter::kBorder));
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  PaintSymbols(sheet, symbols, {kMargin, area.max.y + 52});
  PaintScale(sheet, painter.scale(), units.name(), {area.max.x, area.max.y + 58});
  return sheet.Finish();
}

int64_t LevelSheetBytes(const ImageStyle& style) {
  return Sheet::Bytes(kHeaderHeight + kTallestMap + kLevelLegendHeight, style);
}

}  // namespace skulk
