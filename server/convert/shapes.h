// Shapes between core's types and the API's.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/shapes.h"
#include "skulk/v1/common.pb.h"

namespace skulk {

template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

inline Point FromProto(const v1::Point& point) { return {point.x(), point.y()}; }
Polyline FromProto(const Repeated<v1::Point>& points);
Polygon FromProto(const v1::Polygon& polygon);
std::vector<Polygon> FromProto(const Repeated<v1::Polygon>& polygons);

void ToProto(Point point, v1::Point* out);
void ToProto(const Box& box, v1::Box* out);
void ToProto(std::span<const Point> points, Repeated<v1::Point>* out);
void ToProto(const Polygon& polygon, v1::Polygon* out);
void ToProto(std::span<const Polygon> polygons, Repeated<v1::Polygon>* out);

}  // namespace skulk
