// Tags that point out places on a map, and the key that explains them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "server/report/level_painter.h"
#include "server/report/sheet.h"

namespace skulk {

struct Mark {
  std::string tag;
  std::string note;            // For the key.
  std::optional<Point> place;  // Without one, it is only in the key.
  // Of what is marked. Unless that is large, the tag stands aside so as not to hide it.
  Box extent;
  Colour colour = kInk;
};

// Within `area`, and clear of each other where there is room. The first have the best places.
void PaintMarks(Picture& picture, const LevelPainter& painter, std::span<const Mark> marks,
                const Box& area);

// With as many columns as the notes leave room for.
Columns LayOutKey(std::span<const Mark> marks);
void PaintKey(Picture& picture, std::span<const Mark> marks, double top);

}  // namespace skulk
