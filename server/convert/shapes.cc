#include "server/convert/shapes.h"

namespace skulk {

Polyline FromProto(const Repeated<v1::Point>& points) {
  Polyline line;
  line.reserve(points.size());
  for (const v1::Point& point : points) line.push_back(FromProto(point));
  return line;
}

Polygon FromProto(const v1::Polygon& polygon) {
  Polygon out{FromProto(polygon.outline().points())};
  for (const v1::Ring& hole : polygon.holes()) out.holes.push_back(FromProto(hole.points()));
  return out;
}

std::vector<Polygon> FromProto(const Repeated<v1::Polygon>& polygons) {
  std::vector<Polygon> out;
  for (const v1::Polygon& polygon : polygons) out.push_back(FromProto(polygon));
  return out;
}

void ToProto(Point point, v1::Point* out) {
  out->set_x(point.x);
  out->set_y(point.y);
}

void ToProto(const Box& box, v1::Box* out) {
  ToProto(box.min, out->mutable_min());
  ToProto(box.max, out->mutable_max());
}

void ToProto(std::span<const Point> points, Repeated<v1::Point>* out) {
  out->Reserve(static_cast<int>(points.size()));
  for (const Point point : points) ToProto(point, out->Add());
}

void ToProto(const Polygon& polygon, v1::Polygon* out) {
  ToProto(polygon.outline, out->mutable_outline()->mutable_points());
  for (const Ring& hole : polygon.holes) ToProto(hole, out->add_holes()->mutable_points());
}

void ToProto(std::span<const Polygon> polygons, Repeated<v1::Polygon>* out) {
  for (const Polygon& polygon : polygons) ToProto(polygon, out->Add());
}

}  // namespace skulk
