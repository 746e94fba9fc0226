#include "server/report/map_sheet.h"

#include "core/base/status.h"
#include "server/report/boxes.h"
#include "server/report/wording.h"

namespace skulk {
namespace {

constexpr double kMapLegendHeight = 150;
constexpr Colour kPatrol = {0x111111};

double SheetHeight(double map_height, const Columns& key) {
  const double key_height = key.entries == 0 ? 0 : key.Height() + 16;
  return kHeaderHeight + map_height + kMapLegendHeight + key_height;
}

void PaintPatrols(LevelPainter& painter, const Timeline& timeline, const Context& context) {
  for (size_t patrol = 0; patrol < timeline.ObserversAt(0).size(); ++patrol) {
    Polyline track;
    for (int step = 0; step < timeline.steps(); ++step) {
      track.push_back(timeline.ObserversAt(step)[patrol].position);
    }
    painter.PaintTrack(track, kPatrol, context);
  }
}

}  // namespace

Box MapAreaFor(const Box& view) {
  const double height = std::clamp(kContentWidth * view.Height() / view.Width(), 20.0, kTallestMap);
  return {{kMargin, kHeaderHeight}, {kSheetWidth - kMargin, kHeaderHeight + height}};
}

Symbol Swatch(std::string name, Colour colour) {
  const bool is_faint = colour.rgb == kFloorColour.rgb;
  return {std::move(name), colour, {is_faint ? Colour{0xB8B5AE} : colour}};
}

absl::StatusOr<std::string> DrawMap(const Subject& subject, const Raster& raster,
                                    const MapDesign& design, const ImageStyle& style,
                                    const Context& context) {
  const Level& level = *subject.prepared.level->level;
  const Box view = Joined(design.also_in_view, level.bounds());
  const Box area = MapAreaFor(view);
  Sheet sheet(design.header, SheetHeight(area.Height(), LayOutKey(design.marks)), style);

  LevelPainter painter(sheet, level, view, area);
  painter.PaintFloor();
  painter.PaintImage(raster.Image(design.colour_of, kFloorColour), raster.Corner(),
                     raster.BlockSize());
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());
  std::vector<Symbol> symbols = painter.PaintBarriers();
  PaintPatrols(painter, subject.prepared.plan.timeline, context);
  symbols.push_back({"Patrol, from the dot", kClear, {kPatrol, 2.5}});
  for (const auto& [segments, pen] : design.edges) painter.PaintEdges(segments, pen, context);
  for (const auto& [points, colour, name] : design.tracks) {
    painter.PaintTrack(points, colour, context);
    if (!name.empty()) symbols.push_back({name, kClear, {colour, 2.5}});
  }
  PaintMarks(sheet, painter, design.marks, Widened(area, 14));
  SKULK_RETURN_IF_ERROR(context.CheckCancelled());

  const double top = area.max.y + 50;
  if (design.bar) PaintColourBar(sheet, *design.bar, {kMargin, top});
  PaintSymbols(sheet, design.swatches, {kMargin + (design.bar ? ColourBar::kWidth + 36 : 0), top});
  PaintScale(sheet, painter.scale(), Units(subject).name(), {area.max.x, top + 8});
  PaintSymbols(sheet, symbols, {kMargin, top + 58});
  PaintKey(sheet, design.marks, area.max.y + kMapLegendHeight - 4);
  return sheet.Finish();
}

int64_t MapBytes(const Subject& subject, const ImageStyle& style) {
  const Columns longest_key = {std::max(2 * kMostMarks, subject.findings.paths_size()), 2};
  // The outlines of the floor take less than the level does.
  return Raster::Bytes(style) + Sheet::Bytes(SheetHeight(kTallestMap, longest_key), style) +
         subject.prepared.level->Bytes();
}

}  // namespace skulk
