// What reports do with boxes.
#pragma once

#include "server/convert/shapes.h"

namespace skulk {

inline Box BoxOf(const v1::Box& box) { return {FromProto(box.min()), FromProto(box.max())}; }

inline Point MiddleOf(const Box& box) { return (box.min + box.max) / 2; }

inline Box Widened(const Box& box, double margin) {
  return {box.min - Point{margin, margin}, box.max + Point{margin, margin}};
}

// Around both. The second must not be empty.
inline Box Joined(Box box, const Box& other) {
  box.Add(other.min);
  box.Add(other.max);
  return box;
}

}  // namespace skulk
