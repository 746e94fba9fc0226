#include "server/report/heat_map.h"

#include <array>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/report/level_painter.h"

namespace skulk {
namespace {

// The page is laid out at this width, and zoomed.
constexpr double kPageWidth = 1280;
constexpr double kMargin = 40;
constexpr double kHeaderHeight = 96;
constexpr double kLegendHeight = 150;
constexpr double kTallestMap = 1000;

constexpr Colour kNeverSeen = {0x2F6DB5};
constexpr Colour kPatrol = {0x111111};
constexpr Colour kPath = {0xD81B9A};
constexpr Font kTitle = {24, {0x1A1D21}, true};
constexpr Font kText = {14, {0x454B54}};

// From dark to light as the hider lasts longer, so that it reads without colour too.
uint32_t ColourOfShare(double share) {
  constexpr std::array<uint32_t, 5> kStops = {0x7A1420, 0xC23B2B, 0xEA7B3B, 0xF7BA5C, 0xFDEDA0};
  const double place = share * (kStops.size() - 1);
  const size_t index = std::min(static_cast<size_t>(place), kStops.size() - 2);
  uint32_t rgb = 0;
  for (const int shift : {16, 8, 0}) {
    const double channel =
        std::lerp(kStops[index] >> shift & 0xFF, kStops[index + 1] >> shift & 0xFF,
                  place - static_cast<double>(index));
    rgb |= static_cast<uint32_t>(std::lround(channel)) << shift;
  }
  return rgb;
}

// Thinning halves the width at worst, which would show in a small picture.
int RasterWidth(int picture_width) { return std::max(picture_width, 2048); }

class Page {
 public:
  Page(const HeatMap& map, const HeatMapStyle& style)
      : map_(map),
        timeline_(map.plan.timeline),
        level_(timeline_.SceneAt(0).level()),
        area_{{kMargin, kHeaderHeight}, {kPageWidth - kMargin, kHeaderHeight + MapHeight()}},
        picture_(style.format, {kPageWidth, area_.max.y + kLegendHeight}, style.width / kPageWidth),
        painter_(picture_, level_, area_) {}

  absl::StatusOr<std::string> Draw(const Context& context) {
    WriteHeader();
    painter_.PaintFloor();
    PaintSurvival();
    std::vector<Symbol> symbols = painter_.PaintBarriers();
    for (size_t patrol = 0; patrol < timeline_.ObserversAt(0).size(); ++patrol) {
      Polyline track;
      for (int step = 0; step < timeline_.steps(); ++step) {
        track.push_back(timeline_.ObserversAt(step)[patrol].position);
      }
      painter_.PaintTrack(track, kPatrol, context);
    }
    symbols.push_back({"Patrol, from the dot", {0, 0}, {kPatrol, 2.5}});
    if (!map_.path.empty()) {
      painter_.PaintTrack(map_.path, kPath, context);
      symbols.push_back({"Hider's path", {0, 0}, {kPath, 2.5}});
    }
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    const double top = area_.max.y + 50;
    if (timeline_.steps() > 1) PaintColourBar({kMargin, top});
    PaintSymbols(
        {{"Never seen", kNeverSeen, {kNeverSeen}}, {"Not a start", kFloorColour, {{0xB8B5AE}}}},
        {kMargin + kBarWidth + 36, top});
    PaintScale({kPageWidth - kMargin, top + 8});
    PaintSymbols(symbols, {kMargin, top + 58});
    return picture_.Finish();
  }

 private:
  static constexpr double kBarWidth = 480;
  static constexpr double kSwatch = 16;

  double MapHeight() const {
    const Box& bounds = level_.bounds();
    return std::clamp((kPageWidth - 2 * kMargin) * bounds.Height() / bounds.Width(), 20.0,
                      kTallestMap);
  }

  double LastTime() const { return timeline_.TimeOf(timeline_.steps() - 1); }

  void WriteHeader() {
    const std::string title =
        fmt::format("{}: {} hiding", map_.level_name.empty() ? "Level" : Printable(map_.level_name),
                    map_.strategy_name);
    Font font = kTitle;
    font.size *= std::min(1.0, area_.Width() / picture_.WidthOf(title, font));
    picture_.Write(title, {kMargin, 44}, font);
    picture_.Write(
        fmt::format("{} of {} starts ({}) are never seen in {:g} s.   {} steps, reach {:g}, "
                    "radius {:g}, cell {:.4g}{}",
                    map_.final_survivors, map_.starts,
                    Percentage(map_.final_survivors, map_.starts), LastTime(), timeline_.steps(),
                    map_.plan.reach, map_.plan.body.radius, map_.plan.grid.cell_size,
                    map_.plan.body.stance == Stance::kCrouching ? ", crouching" : ""),
        {kMargin, 70}, kText);
  }

  void PaintSurvival() {
    const SurvivalRaster& raster = map_.survival;
    const auto steps = static_cast<uint32_t>(timeline_.steps());
    std::vector<uint32_t> palette(steps + 1, kFloorColour.rgb);
    for (uint32_t step = 1; step < steps; ++step)
      palette[step] = ColourOfShare(step / (steps - 1.0));
    palette[steps] = kNeverSeen.rgb;

    const Surface image(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, raster.width(), raster.height()),
        cairo_surface_destroy);
    auto* pixels = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(image.get()));
    if (pixels == nullptr) throw std::bad_alloc();
    std::ranges::transform(raster.values(), pixels, [&](uint32_t value) { return palette[value]; });
    cairo_surface_mark_dirty(image.get());

    const Grid& grid = map_.plan.grid;
    const Point corner = grid.Centre({}) - Point{grid.cell_size, grid.cell_size} / 2;
    const Point origin = painter_.ToPicture(corner);
    const double size = grid.cell_size * raster.stride() * painter_.scale();
    cairo_t* cairo = picture_.cairo();
    cairo_save(cairo);
    picture_.AddRing(painter_.Projected(CornersOf(level_.bounds())));
    cairo_clip(cairo);
    cairo_translate(cairo, origin.x, origin.y);
    cairo_scale(cairo, size, level_.definition().frame.y_down ? size : -size);
    cairo_set_source_surface(cairo, image.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_paint(cairo);
    cairo_restore(cairo);
  }

  void PaintColourBar(Point place) {
    picture_.Write("When a hider that starts there is first seen", place - Point{0, 8}, kText);
    constexpr int kBands = 120;
    for (int band = 0; band < kBands; ++band) {
      picture_.AddRing(CornersOf(
          {place + Point{kBarWidth * band / kBands, 0}, place + Point{kBarWidth, kSwatch}}));
      picture_.Fill({ColourOfShare((band + 0.5) / kBands)});
    }
    const double interval = RoundDownToNice(LastTime() / 3);
    for (int tick = 0; tick * interval <= LastTime(); ++tick) {
      const Point top = place + Point{kBarWidth * tick * interval / LastTime(), kSwatch};
      picture_.AddLine(Polyline{top, top + Point{0, 4}});
      picture_.Stroke({kText.colour});
      const std::string label = fmt::format("{:g} s", tick * interval);
      picture_.Write(label, top + Point{-picture_.WidthOf(label, kText) / 2, 20}, kText);
    }
  }

  void PaintSymbols(const std::vector<Symbol>& symbols, Point place) {
    for (const Symbol& symbol : symbols) {
      if (symbol.fill.alpha == 0) {
        picture_.AddLine(
            Polyline{place + Point{0, kSwatch / 2}, place + Point{kSwatch, kSwatch / 2}});
      } else {
        picture_.AddRing(CornersOf({place, place + Point{kSwatch, kSwatch}}));
      }
      picture_.FillAndStroke(symbol.fill, symbol.pen);
      place.x += kSwatch + 8;
      place.x += picture_.Write(symbol.name, place + Point{0, 13}, kText) + 26;
    }
  }

  void PaintScale(Point right_end) {
    const double length = RoundDownToNice(200 / painter_.scale());
    const Point left_end = right_end - Point{length * painter_.scale(), 0};
    const Point tick = {0, 5};
    picture_.AddLine(Polyline{left_end - tick, left_end, right_end, right_end - tick});
    picture_.Stroke({kText.colour, 1.5});
    const std::string& units = level_.definition().frame.units;
    const std::string label =
        fmt::format("{:g} {}", length, units.empty() ? "units" : Printable(units));
    picture_.Write(label, right_end + Point{-picture_.WidthOf(label, kText), 20}, kText);
  }

  const HeatMap& map_;
  const Timeline& timeline_;
  const Level& level_;
  Box area_;
  Picture picture_;
  LevelPainter painter_;
};

}  // namespace

SurvivalRaster::SurvivalRaster(const Grid& grid, int picture_width)
    : grid_(grid),
      stride_(1 + (std::max(grid.width, grid.height) - 1) / RasterWidth(picture_width)),
      values_(static_cast<size_t>(width()) * height()) {}

void SurvivalRaster::Add(int64_t first_index, std::span<const uint32_t> survival) {
  // The longest survival in a block stands for it, so that no small hiding place drops out.
  Cell cell = grid_.CellOf(first_index);
  for (const uint32_t value : survival) {
    uint32_t& kept =
        values_[static_cast<size_t>(cell.row / stride_) * width() + cell.column / stride_];
    kept = std::max(kept, value);
    if (++cell.column == grid_.width) cell = {0, cell.row + 1};
  }
}

absl::StatusOr<std::string> DrawHeatMap(const HeatMap& map, const HeatMapStyle& style,
                                        const Context& context) {
  return Page(map, style).Draw(context);
}

int64_t HeatMapBytes(const HeatMapStyle& style) {
  // The raster, its colours, the page and the file.
  return int64_t{4 * sizeof(uint32_t)} * RasterWidth(style.width) * RasterWidth(style.width);
}

}  // namespace skulk
