#include "server/report/marks.h"

#include "server/report/boxes.h"

namespace skulk {
namespace {

constexpr double kTagHeight = 21;
constexpr Font kTagFont = {12.5, kInk, true};

// A mark's text in a rounded frame of its colour.
class Tag {
 public:
  Tag(Picture& picture, const Mark& mark)
      : picture_(picture),
        text_(picture.Shortened(mark.tag, kTagFont, 180)),
        colour_(mark.colour),
        half_size_{std::max(picture.WidthOf(text_, kTagFont) + 12, kTagHeight) / 2,
                   kTagHeight / 2} {}

  Point half_size() const { return half_size_; }
  Box BoxAround(Point centre) const { return {centre - half_size_, centre + half_size_}; }

  void Paint(Point centre) {
    const Point to_end = {half_size_.x - half_size_.y, 0};
    const Point up = {0, half_size_.y};
    for (const auto& [inset, colour] : {std::pair{-1.0, kWhite}, {0.0, colour_}, {2.0, kWhite}}) {
      const Point radius = up - Point{0, inset};
      picture_.AddCircle(centre - to_end, radius.y);
      picture_.AddCircle(centre + to_end, radius.y);
      picture_.AddRing(CornersOf({centre - to_end - radius, centre + to_end + radius}));
      cairo_set_fill_rule(picture_.cairo(), CAIRO_FILL_RULE_WINDING);
      picture_.Fill(colour);
    }
    picture_.Write(text_, centre + Point{0, 4.5}, kTagFont, Align::kCentre);
  }

 private:
  Picture& picture_;
  std::string text_;
  Colour colour_;
  Point half_size_;
};

// The nearest centre to `place` at which the tag meets nothing that is taken.
Point FindRoom(const Tag& tag, Point place, const Box& area, std::span<const Box> taken) {
  // Aslant first, for walls and routes mostly run along the axes.
  constexpr Point kDirections[] = {{1, -1}, {-1, -1}, {1, 1},  {-1, 1},
                                   {1, 0},  {-1, 0},  {0, -1}, {0, 1}};
  const Box centres = {area.min + tag.half_size(), area.max - tag.half_size()};
  for (int ring = 0; ring <= 14; ++ring) {
    for (const Point direction : kDirections) {
      const Point reach = tag.half_size() * std::min(ring, 1) + Point{10, 10} * ring;
      const Point centre =
          centres.Clamp(place + Point{direction.x * reach.x, direction.y * reach.y});
      const Box box = tag.BoxAround(centre);
      const auto is_in_the_way = [&](const Box& other) {
        return other.Meets({box.min, box.max}, 2);
      };
      if (std::ranges::none_of(taken, is_in_the_way)) return centre;
    }
  }
  return centres.Clamp(place);
}

}  // namespace

void PaintMarks(Picture& picture, const LevelPainter& painter, std::span<const Mark> marks,
                const Box& area) {
  const auto in_picture = [&](Point place) { return area.Clamp(painter.ToPicture(place)); };
  std::vector<Box> taken;
  for (const Mark& mark : marks) {
    const double breadth = std::min(mark.extent.Width(), mark.extent.Height()) * painter.scale();
    if (!mark.place || breadth >= 2 * kTagHeight) continue;
    const Point place = in_picture(*mark.place);
    taken.push_back(Widened({place, place}, 6));
  }
  // The lines come first, so that none crosses a tag.
  std::vector<std::pair<Tag, Point>> tags;
  for (const Mark& mark : marks) {
    if (!mark.place) continue;
    const Tag tag(picture, mark);
    const Point place = in_picture(*mark.place);
    const Point centre = FindRoom(tag, place, area, taken);
    picture.AddLine(Polyline{StepTowards(place, centre, 3), centre});
    picture.Stroke({mark.colour, 1.25}, {kWhite.rgb, 0.7});
    taken.push_back(tag.BoxAround(centre));
    tags.emplace_back(tag, centre);
  }
  for (auto& [tag, centre] : tags) tag.Paint(centre);
}

Columns LayOutKey(std::span<const Mark> marks) {
  Picture ruler(ImageFormat::kPng, {1, 1}, 1);
  Columns key = {static_cast<int>(marks.size()), 4};
  for (const Mark& mark : marks) {
    const double width = 2 * Tag(ruler, mark).half_size().x + 8 + ruler.WidthOf(mark.note, kText);
    while (key.columns > 2 && key.EntryWidth() < width) --key.columns;
  }
  return key;
}

void PaintKey(Picture& picture, std::span<const Mark> marks, double top) {
  const Columns key = LayOutKey(marks);
  for (int i = 0; i < key.entries; ++i) {
    const Point corner = key.CornerOf(i, top);
    Tag tag(picture, marks[i]);
    tag.Paint(corner + tag.half_size());
    const double indent = 2 * tag.half_size().x + 8;
    picture.Write(picture.Shortened(marks[i].note, kText, key.EntryWidth() - indent),
                  corner + Point{indent, 15.5}, kText);
  }
}

}  // namespace skulk
