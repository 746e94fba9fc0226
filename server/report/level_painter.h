// Draws a level, and what moves over it, into a box of a picture.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/level/level.h"
#include "server/report/legend.h"

namespace skulk {

inline constexpr Colour kFloorColour = {0xE9E7E2};
inline constexpr Colour kWallColour = {0x2B2F36};

class LevelPainter {
 public:
  static constexpr double kBorder = 6;  // Of wall, round the view.

  // `view` holds the level. It is as large as fits in `area`, the way up that the frame says.
  LevelPainter(Picture& picture, const Level& level, const Box& view, const Box& area);

  Point ToPicture(Point point) const;
  Polyline Projected(std::span<const Point> points) const;
  Box Projected(const Box& box) const;
  double scale() const { return scale_; }

  void PaintFloor();
  // Over the whole view: `image` has a pixel for each square of `size`, from `corner` on.
  void PaintImage(const Surface& image, Point corner, double size);
  // Over whatever was painted on the floor. Returns a symbol for each kind that the level has.
  std::vector<Symbol> PaintBarriers();
  // With a dot at the start, arrows on the way and a ring at the end.
  void PaintTrack(std::span<const Point> points, Colour colour, const Context& context);
  // One that is too short to see is a dot.
  void PaintEdges(std::span<const Segment> edges, const Pen& pen, const Context& context);

 private:
  void AddLine(std::span<const Point> points);
  void AddPolygon(const Polygon& polygon);

  Picture& picture_;
  const Level& level_;
  Box view_;
  Box area_;
  double scale_;
  std::vector<Polygon> floor_;
};

}  // namespace skulk
