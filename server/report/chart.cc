#include "server/report/chart.h"

#include "core/base/status.h"
#include "server/report/legend.h"

namespace skulk {
namespace {

constexpr double kLineHeight = 15;

class ChartLayout {
 public:
  explicit ChartLayout(const Chart& chart)
      : panels_(static_cast<int>(chart.panels.size())),
        columns_(ColumnsFor(panels_)),
        panel_size_{kContentWidth / columns_, HeightFor(panels_, columns_)} {
    size_t longest_name = 0;
    for (const Panel& panel : chart.panels) {
      for (const Curve& curve : panel.curves) {
        const auto steps = static_cast<double>(std::max<size_t>(curve.counts.size() - 1, 1));
        extent_.x = std::max(extent_.x, steps * curve.step_seconds);
        extent_.y = std::max<double>(extent_.y, curve.counts.front());
        if (std::ranges::count(symbols_, curve.name, &Symbol::name) > 0) continue;
        symbols_.push_back({curve.name, kClear, curve.pen});
        longest_name = std::max(longest_name, curve.name.size());
      }
    }
    // A letter is some 8 wide.
    const auto fitting = static_cast<int>(kContentWidth / (50 + 8.0 * longest_name));
    legend_ = {static_cast<int>(symbols_.size()), std::clamp(fitting, 2, 8)};
  }

  // The largest time and count.
  Point extent() const { return extent_; }
  const std::vector<Symbol>& symbols() const { return symbols_; }
  const Columns& legend() const { return legend_; }

  Box BoxOf(int panel) const {
    const auto [row, column] = std::div(panel, columns_);
    const Point corner = {kMargin + column * panel_size_.x, kHeaderHeight + row * panel_size_.y};
    return {corner, corner + panel_size_};
  }
  double LegendTop() const { return BoxOf(panels_ - 1).max.y + 12; }
  double Height() const { return LegendTop() + legend_.Height() + 16; }

 private:
  static int ColumnsFor(int panels) {
    if (panels == 1) return 1;
    if (panels == 2 || panels == 4) return 2;
    return panels <= 9 ? 3 : 4;
  }

  static double HeightFor(int panels, int columns) {
    // Cairo draws at most 32,767 pixels high, which is 5,119 of a sheet at the greatest zoom.
    constexpr double kTallestPanels = 4000;
    const int rows = (panels + columns - 1) / columns;
    return std::min({900.0 / columns, 580.0, kTallestPanels / rows});
  }

  int panels_;
  int columns_;
  Point panel_size_;
  Point extent_ = {0, 1};
  std::vector<Symbol> symbols_;
  Columns legend_;
};

class PanelPainter {
 public:
  PanelPainter(Picture& picture, const Box& box, Point extent)
      : picture_(picture), box_(box), extent_(extent) {
    const double count_width = picture.WidthOf(fmt::format("{:.0f}", extent.y), kSmall);
    plot_ = {box.min + Point{count_width + 10, 32}, box.max - Point{1.15 * count_width + 26, 36}};
  }

  void Paint(const Panel& panel) {
    const Font font = {14, kInk, true};
    picture_.Write(picture_.Shortened(panel.title, font, box_.Width() - 12),
                   box_.min + Point{0, 16}, font);
    PaintAxes();
    for (const Curve& curve : panel.curves) PaintCurve(curve);
    WriteFinalCounts(panel.curves);
  }

 private:
  Point ToPicture(double seconds, double count) const {
    return {plot_.min.x + plot_.Width() * seconds / extent_.x,
            plot_.max.y - plot_.Height() * count / extent_.y};
  }

  void PaintAxes() {
    const double intervals = std::min(extent_.y, std::max(plot_.Height() / 110, 2.0));
    for (const double count : TicksBetween(0, extent_.y, intervals)) {
      const Point left = ToPicture(0, count);
      picture_.AddLine(Polyline{left, ToPicture(extent_.x, count)});
      picture_.Stroke({count == 0 ? kText.colour : Colour{0xE1E3E6}});
      picture_.Write(fmt::format("{:.0f}", count), left + Point{-8, 4}, kSmall, Align::kRight);
    }
    for (const double seconds : TicksBetween(0, extent_.x, std::max(plot_.Width() / 160, 1.5))) {
      const Point foot = ToPicture(seconds, 0);
      picture_.AddLine(Polyline{foot, foot + Point{0, 4}});
      picture_.Stroke({kText.colour});
      picture_.Write(fmt::format("{:g} s", seconds), foot + Point{0, 18}, kSmall, Align::kCentre);
    }
  }

  void PaintCurve(const Curve& curve) {
    // As it never rises, the steps that are skipped lie within a hair of the line.
    constexpr double kHair = 0.25;
    Polyline line;
    for (size_t step = 0; step < curve.counts.size(); ++step) {
      const Point point =
          ToPicture(static_cast<double>(step) * curve.step_seconds, curve.counts[step]);
      const bool is_an_end = step == 0 || step + 1 == curve.counts.size();
      if (is_an_end || point.x - line.back().x >= kHair) line.push_back(point);
    }
    picture_.AddLine(line);
    picture_.Stroke(curve.pen);
    picture_.AddCircle(line.back(), 3);
    picture_.Fill(curve.pen.colour);
  }

  // Beside the ends of the curves, moved apart as need be, unless there are too many for that.
  void WriteFinalCounts(std::vector<Curve> curves) {
    if (static_cast<double>(curves.size()) * kLineHeight > plot_.Height()) return;
    std::ranges::stable_sort(curves, {}, [](const Curve& curve) { return curve.counts.back(); });
    double below = kInfinity;
    auto lines_above = static_cast<double>(curves.size());
    for (const Curve& curve : curves) {
      const double highest = plot_.min.y + --lines_above * kLineHeight;
      below = std::min(std::max(ToPicture(0, curve.counts.back()).y, highest), below - kLineHeight);
      picture_.Write(std::to_string(curve.counts.back()), {plot_.max.x + 8, below + 4},
                     {kSmall.size, curve.pen.colour, true});
    }
  }

  Picture& picture_;
  Box box_;
  Point extent_;
  Box plot_;
};

}  // namespace

absl::StatusOr<std::string> DrawChart(const Chart& chart, const ImageStyle& style,
                                      const Context& context) {
  const ChartLayout layout(chart);
  Sheet sheet(chart.header, layout.Height(), style);
  for (int i = 0; i < std::ssize(chart.panels); ++i) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    PanelPainter(sheet, layout.BoxOf(i), layout.extent()).Paint(chart.panels[i]);
  }
  const Columns& legend = layout.legend();
  for (int i = 0; i < legend.entries; ++i) {
    PaintSymbol(sheet, layout.symbols()[i], legend.CornerOf(i, layout.LegendTop()),
                legend.EntryWidth());
  }
  return sheet.Finish();
}

int64_t ChartBytes(const Chart& chart, const ImageStyle& style) {
  // An SVG file holds each point of each curve.
  constexpr int64_t kBytesPerCurve = 256 << 10;
  int64_t bytes = Sheet::Bytes(ChartLayout(chart).Height(), style);
  for (const Panel& panel : chart.panels) bytes += kBytesPerCurve * std::ssize(panel.curves);
  return bytes;
}

}  // namespace skulk
