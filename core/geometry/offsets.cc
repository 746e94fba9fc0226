#include "core/geometry/offsets.h"

namespace skulk {
namespace {

struct Line {
  Point origin;
  Point direction;  // Of length 1.

  Point FootOf(Point point) const { return origin + direction * Dot(point - origin, direction); }
};

// Where a line meets a circle.
void AddCrossings(const Line& line, Point centre, double radius, std::vector<Point>& points) {
  const Point foot = line.FootOf(centre);
  const double squared_half_chord = radius * radius - SquaredLength(foot - centre);
  if (squared_half_chord < 0) return;
  const Point half_chord = line.direction * std::sqrt(squared_half_chord);
  points.insert(points.end(), {foot + half_chord, foot - half_chord});
}

}  // namespace

std::vector<Point> NearestPointsOfOffsets(std::span<const Segment> segments, double clearance,
                                          Point point) {
  std::vector<Line> lines;
  std::vector<Point> centres;
  for (const Segment& segment : segments) {
    const Point normal = LeftNormal(segment);
    lines.push_back({segment.from + normal * clearance, {normal.y, -normal.x}});
    centres.insert(centres.end(), {segment.from, segment.to});
  }
  std::ranges::sort(centres);
  centres.erase(std::ranges::unique(centres).begin(), centres.end());

  std::vector<Point> points;
  for (size_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    points.push_back(line.FootOf(point));
    for (const Point centre : centres) AddCrossings(line, centre, clearance, points);
    for (const Line& other : std::span(lines).first(i)) {
      const double sine = Cross(line.direction, other.direction);
      if (std::abs(sine) < 1e-9) continue;
      points.push_back(line.origin +
                       line.direction *
                           (Cross(other.origin - line.origin, other.direction) / sine));
    }
  }
  for (size_t i = 0; i < centres.size(); ++i) {
    const Point centre = centres[i];
    if (const double distance = Distance(centre, point); distance > 0) {
      points.push_back(centre + (point - centre) * (clearance / distance));
    }
    // Two circles of one size cross on the line that lies midway between them.
    for (const Point other : std::span(centres).first(i)) {
      if (Distance(centre, other) == 0) continue;
      AddCrossings({(centre + other) / 2, LeftNormal({centre, other})}, centre, clearance, points);
    }
  }
  return points;
}

}  // namespace skulk
