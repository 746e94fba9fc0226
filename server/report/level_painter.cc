#include "server/report/level_painter.h"

#include <map>
#include <set>

#include "core/geometry/discs.h"
#include "server/report/boxes.h"

namespace skulk {
namespace {

constexpr Colour kHalo = {0xFFFFFF, 0.9};
// Cairo's fixed-point numbers wrap around far outside the picture.
constexpr double kFarthest = 1e4;

// While it lives, nothing is drawn outside the box. Cairo's settings are then as they were.
class Clip {
 public:
  Clip(Picture& picture, const Box& box) : cairo_(picture.cairo()) {
    cairo_save(cairo_);
    picture.AddRing(CornersOf(box));
    cairo_clip(cairo_);
  }
  Clip(const Clip&) = delete;
  Clip& operator=(const Clip&) = delete;
  ~Clip() { cairo_restore(cairo_); }

 private:
  cairo_t* cairo_;
};

Ring Drawable(Ring ring) {
  for (const Point outwards : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) {
    ring = ClipRing(ring, [&](Point point) { return Dot(point, outwards) - kFarthest; });
  }
  return ring;
}

// What a hider can stand under has no fill, which would change the colours beneath.
Symbol SymbolOf(const Barrier& barrier) {
  if (!barrier.switch_key.empty()) return {"Switchable", kClear, {{0x7B2FBE}, 3, 4}};
  switch (barrier.kind) {
    case BarrierKind::kMovementOnly:
      return {"Blocks movement", {0xA9D6F5}, {{0x3D8FD1}, 2}};
    case BarrierKind::kSightOnly:
      return {"Blocks sight", kClear, {{0x1E7A34}, 2.5, 3}};
    case BarrierKind::kLowCover:
      return {"Low cover", {0xB99A76}, {{0x6F5335}, 1.5}};
    case BarrierKind::kWall:
      break;
  }
  return {"Wall", kWallColour, {kWallColour, 3}};
}

}  // namespace

LevelPainter::LevelPainter(Picture& picture, const Level& level, const Box& view, const Box& area)
    : picture_(picture),
      level_(level),
      view_(view),
      area_(area),
      scale_(std::min(area.Width() / view.Width(), area.Height() / view.Height())),
      floor_(PolygonsOf(level.mesh(), [&](uint32_t triangle) {
        return !(level.layout().PileOn(triangle).fixed & kWall);
      })) {}

Point LevelPainter::ToPicture(Point point) const {
  const Point offset = (point - MiddleOf(view_)) * scale_;
  return MiddleOf(area_) + Point{offset.x, level_.definition().frame.y_down ? offset.y : -offset.y};
}

Polyline LevelPainter::Projected(std::span<const Point> points) const {
  Polyline projected;
  for (const Point point : points) projected.push_back(ToPicture(point));
  return projected;
}

Box LevelPainter::Projected(const Box& box) const {
  Box projected;
  for (const Point corner : {box.min, box.max}) projected.Add(ToPicture(corner));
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
  picture_.AddRing(Projected(CornersOf(view_)));
  picture_.Fill(kFloorColour);
}

void LevelPainter::PaintImage(const Surface& image, Point corner, double size) {
  const Clip clip(picture_, Projected(view_));
  const Point origin = ToPicture(corner);
  const double side = size * scale_;
  cairo_t* cairo = picture_.cairo();
  cairo_translate(cairo, origin.x, origin.y);
  cairo_scale(cairo, side, level_.definition().frame.y_down ? side : -side);
  cairo_set_source_surface(cairo, image.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_paint(cairo);
}

std::vector<Symbol> LevelPainter::PaintBarriers() {
  const Box frame = Widened(Projected(view_), kBorder);
  const Clip clip(picture_, frame);

  std::map<std::string, Symbol> used = {{"Wall", SymbolOf({})}};
  for (const Barrier& barrier : level_.definition().barriers) {
    const Symbol symbol = SymbolOf(barrier);
    const bool is_wall = symbol.name == "Wall";
    if (const auto* line = std::get_if<Polyline>(&barrier.shape)) {
      AddLine(*line);
      picture_.Stroke(symbol.pen, is_wall ? kClear : kHalo);
    } else if (const auto& polygon = std::get<Polygon>(barrier.shape);
               !is_wall || SignedArea(polygon.outline) == 0) {
      AddPolygon(polygon);
      picture_.Fill(symbol.fill);
      AddPolygon(polygon);
      picture_.Stroke(symbol.pen, symbol.fill.alpha == 0 ? kHalo : kClear);
    }
    used.try_emplace(symbol.name, symbol);
  }

  // The fixed walls are all that is not floor.
  picture_.AddRing(CornersOf(frame));
  for (const Polygon& polygon : floor_) AddPolygon(polygon);
  cairo_set_fill_rule(picture_.cairo(), CAIRO_FILL_RULE_EVEN_ODD);
  picture_.Fill(kWallColour);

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
  picture_.FillAndStroke(kWhite, {colour, 2.5});
  picture_.AddCircle(track.front(), 7);
  picture_.FillAndStroke(colour, {kHalo, 2});
}

void LevelPainter::PaintEdges(std::span<const Segment> edges, const Pen& pen,
                              const Context& context) {
  const Clip clip(picture_, Widened(Projected(view_), kBorder));
  // All halos come first, or each would nick the edge before it.
  for (const Pen& layer : {Pen{{kHalo.rgb}, pen.width + 2.5}, pen}) {
    for (const Segment& edge : edges) {
      if (context.is_cancelled()) return;
      if (Length(edge.Direction()) * scale_ >= pen.width) {
        AddLine(Polyline{edge.from, edge.to});
        picture_.Stroke(layer);
      } else if (view_.Contains(edge.from)) {
        picture_.AddCircle(ToPicture(edge.from), layer.width / 2 + 1.5);
        picture_.Fill(layer.colour);
      }
    }
  }
}

}  // namespace skulk
