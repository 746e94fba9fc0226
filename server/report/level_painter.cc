#include "server/report/level_painter.h"

#include <map>
#include <set>

#include "core/geometry/discs.h"

namespace skulk {
namespace {

constexpr Colour kHalo = {0xFFFFFF, 0.9};
// Cairo's fixed-point numbers wrap around far outside the picture.
constexpr double kFarthest = 1e4;

Ring Drawable(Ring ring) {
  for (const Point outwards : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) {
    ring = ClipRing(ring, [&](Point point) { return Dot(point, outwards) - kFarthest; });
  }
  return ring;
}

// What a hider can stand under has no fill, which would change the colours beneath.
Symbol SymbolOf(const Barrier& barrier) {
  if (!barrier.switch_key.empty()) return {"Switchable", {0, 0}, {{0x7B2FBE}, 3, 4}};
  switch (barrier.kind) {
    case BarrierKind::kMovementOnly:
      return {"Blocks movement", {0xA9D6F5}, {{0x3D8FD1}, 2}};
    case BarrierKind::kSightOnly:
      return {"Blocks sight", {0, 0}, {{0x1E7A34}, 2.5, 3}};
    case BarrierKind::kLowCover:
      return {"Low cover", {0xB99A76}, {{0x6F5335}, 1.5}};
    case BarrierKind::kWall:
      break;
  }
  return {"Wall", kWallColour, {kWallColour, 3}};
}

}  // namespace

LevelPainter::LevelPainter(Picture& picture, const Level& level, const Box& area)
    : picture_(picture),
      level_(level),
      area_(area),
      scale_(
          std::min(area.Width() / level.bounds().Width(), area.Height() / level.bounds().Height())),
      floor_(PolygonsOf(level.mesh(), [&](uint32_t triangle) {
        return !(level.layout().PileOn(triangle).fixed & kWall);
      })) {}

Point LevelPainter::ToPicture(Point point) const {
  const Point offset = (point - (level_.bounds().min + level_.bounds().max) / 2) * scale_;
  return (area_.min + area_.max) / 2 +
         Point{offset.x, level_.definition().frame.y_down ? offset.y : -offset.y};
}

Polyline LevelPainter::Projected(std::span<const Point> points) const {
  Polyline projected;
  for (const Point point : points) projected.push_back(ToPicture(point));
  return projected;
}

void LevelPainter::AddPolygon(const Polygon& polygon) {
  cairo_set_fill_rule(picture_.cairo(),
                      polygon.holes.empty() ? CAIRO_FILL_RULE_WINDING : CAIRO_FILL_RULE_EVEN_ODD);
  picture_.AddRing(Drawable(Projected(polygon.outline)));
  for (const Ring& hole : polygon.holes) picture_.AddRing(Drawable(Projected(hole)));
}

void LevelPainter::AddLine(std::span<const Point> points) {
  const Polyline line = Projected(points);
  for (size_t i = 1; i < line.size(); ++i) {
    if (const auto piece = Disc{{}, kFarthest}.Clip({line[i - 1], line[i]})) {
      picture_.AddLine(Polyline{piece->from, piece->to});
    }
  }
}

void LevelPainter::PaintFloor() {
  picture_.AddRing(Projected(CornersOf(level_.bounds())));
  picture_.Fill(kFloorColour);
}

std::vector<Symbol> LevelPainter::PaintBarriers() {
  constexpr double kBorder = 6;
  Box frame;
  for (const Point corner : Projected(CornersOf(level_.bounds()))) {
    frame.Add(corner - Point{kBorder, kBorder});
    frame.Add(corner + Point{kBorder, kBorder});
  }
  cairo_save(picture_.cairo());
  picture_.AddRing(CornersOf(frame));
  cairo_clip(picture_.cairo());

  std::map<std::string, Symbol> used = {{"Wall", SymbolOf({})}};
  for (const Barrier& barrier : level_.definition().barriers) {
    const Symbol symbol = SymbolOf(barrier);
    const bool is_wall = symbol.name == "Wall";
    if (const auto* line = std::get_if<Polyline>(&barrier.shape)) {
      AddLine(*line);
      picture_.Stroke(symbol.pen, is_wall ? Colour{0, 0} : kHalo);
    } else if (const auto& polygon = std::get<Polygon>(barrier.shape);
               !is_wall || SignedArea(polygon.outline) == 0) {
      AddPolygon(polygon);
      picture_.Fill(symbol.fill);
      AddPolygon(polygon);
      picture_.Stroke(symbol.pen, symbol.fill.alpha == 0 ? kHalo : Colour{0, 0});
    }
    used.try_emplace(symbol.name, symbol);
  }

  // The fixed walls are all that is not floor.
  picture_.AddRing(CornersOf(frame));
  for (const Polygon& polygon : floor_) AddPolygon(polygon);
  cairo_set_fill_rule(picture_.cairo(), CAIRO_FILL_RULE_EVEN_ODD);
  picture_.Fill(kWallColour);
  cairo_restore(picture_.cairo());

  std::vector<Symbol> symbols;
  symbols.reserve(used.size());
  for (const auto& entry : used) symbols.push_back(entry.second);
  return symbols;
}

void LevelPainter::PaintTrack(std::span<const Point> points, Colour colour,
                              const Context& context) {
  constexpr double kArrowSpacing = 110;
  Polyline track = Projected(points);
  const auto is_close = [](Point a, Point b) { return Distance(a, b) < 1; };
  track.erase(std::ranges::unique(track, is_close).begin(), track.end());
  // A long trace passes the same pixels over and over, and one path of it would cost Cairo dearly.
  cairo_set_line_cap(picture_.cairo(), CAIRO_LINE_CAP_ROUND);
  for (const Pen& pen : {Pen{{kHalo.rgb}, 5}, Pen{colour, 2.5}}) {
    std::set<Segment> drawn;
    const auto pixel = [](Point point) { return Point{std::round(point.x), std::round(point.y)}; };
    for (size_t i = 1; i < track.size() && !context.is_cancelled(); ++i) {
      if (!drawn.insert({pixel(track[i - 1]), pixel(track[i])}).second) continue;
      picture_.AddLine(std::span(track).subspan(i - 1, 2));
      picture_.Stroke(pen);
    }
  }
  cairo_set_line_cap(picture_.cairo(), CAIRO_LINE_CAP_BUTT);

  constexpr int kMostArrows = 200;
  double until_arrow = kArrowSpacing / 2;
  int arrows = 0;
  for (size_t i = 1; i < track.size(); ++i) {
    const double length = Distance(track[i - 1], track[i]);
    const Point ahead = (track[i] - track[i - 1]) / length;
    const Point aside = {-ahead.y, ahead.x};
    for (; until_arrow < length && arrows < kMostArrows; ++arrows) {
      const Point place = track[i - 1] + ahead * until_arrow;
      picture_.AddRing(Ring{place + ahead * 7, place - ahead * 5 + aside * 5.5,
                            place - ahead * 5 - aside * 5.5});
      picture_.FillAndStroke(colour, {kHalo, 1});
      until_arrow += kArrowSpacing;
    }
    until_arrow -= length;
  }
  picture_.AddCircle(track.back(), 5);
  picture_.FillAndStroke({0xFFFFFF}, {colour, 2.5});
  picture_.AddCircle(track.front(), 7);
  picture_.FillAndStroke(colour, {kHalo, 2});
}

}  // namespace skulk
