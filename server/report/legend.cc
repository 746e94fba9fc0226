#include "server/report/legend.h"

#include <fmt/core.h>

#include "core/base/numbers.h"
#include "server/report/sheet.h"

namespace skulk {
namespace {

constexpr double kSwatch = 16;
constexpr double kGutter = 16;

}  // namespace

double PaintSymbol(Picture& picture, const Symbol& symbol, Point place, double width) {
  if (symbol.fill.alpha == 0) {
    picture.AddLine(Polyline{place + Point{0, kSwatch / 2}, place + Point{kSwatch, kSwatch / 2}});
  } else {
    picture.AddRing(CornersOf({place, place + Point{kSwatch, kSwatch}}));
  }
  picture.FillAndStroke(symbol.fill, symbol.pen);
  constexpr double kIndent = kSwatch + 8;
  const std::string name = picture.Shortened(symbol.name, kText, width - kIndent);
  return place.x + kIndent + picture.Write(name, place + Point{kIndent, 13}, kText);
}

void PaintSymbols(Picture& picture, std::span<const Symbol> symbols, Point place) {
  for (const Symbol& symbol : symbols) place.x = PaintSymbol(picture, symbol, place) + 26;
}

void PaintColourBar(Picture& picture, const ColourBar& bar, Point place) {
  if (bar.high <= bar.low) return;
  constexpr double kWidth = ColourBar::kWidth;
  constexpr int kBands = 120;
  picture.Write(bar.caption, place - Point{0, 8}, kText);
  for (int band = 0; band < kBands; ++band) {
    picture.AddRing(
        CornersOf({place + Point{kWidth * band / kBands, 0}, place + Point{kWidth, kSwatch}}));
    picture.Fill(bar.ramp((band + 0.5) / kBands));
  }
  for (const double tick : TicksBetween(bar.low, bar.high, 3)) {
    const Point top = place + Point{kWidth * (tick - bar.low) / (bar.high - bar.low), kSwatch};
    picture.AddLine(Polyline{top, top + Point{0, 4}});
    picture.Stroke({kText.colour});
    const std::string label =
        fmt::format("{}{:g}{}", bar.low < 0 && tick > 0 ? "+" : "", tick, bar.unit);
    picture.Write(label, top + Point{0, 20}, kText, Align::kCentre);
  }
}

void PaintScale(Picture& picture, double scale, const std::string& unit, Point right_end) {
  const double length = RoundDownToNice(200 / scale);
  const Point left_end = right_end - Point{length * scale, 0};
  const Point tick = {0, 5};
  picture.AddLine(Polyline{left_end - tick, left_end, right_end, right_end - tick});
  picture.Stroke({kText.colour, 1.5});
  picture.Write(picture.Shortened(fmt::format("{:g} {}", length, unit), kText, 400),
                right_end + Point{0, 20}, kText, Align::kRight);
}

std::vector<double> TicksBetween(double low, double high, double intervals) {
  const double interval = RoundDownToNice((high - low) / intervals);
  std::vector<double> ticks;
  // Far from zero, there are too many intervals from there for an int.
  const double first = std::ceil(low / interval);
  for (int i = 0; (first + i) * interval <= high; ++i) ticks.push_back((first + i) * interval);
  return ticks;
}

double Columns::EntryWidth() const { return kContentWidth / columns - kGutter; }

Point Columns::CornerOf(int entry, double top) const {
  const auto [column, row] = std::div(entry, Rows());
  return {kMargin + column * (EntryWidth() + kGutter), top + row * kRowHeight};
}

}  // namespace skulk
