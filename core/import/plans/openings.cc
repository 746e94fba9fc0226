#include "core/import/plans/openings.h"

#include <optional>

#include "core/base/status.h"
#include "core/import/plans/filler.h"

namespace skulk::plans {
namespace {

constexpr int64_t kMostComparisons = 1'000'000'000;  // Of an opening with a wall or an edge.
constexpr int64_t kMostCuts = 1'000'000;
constexpr double kSlack = 0.02;  // Of its size: how far a drawn opening may miss its wall.
constexpr double kHair = 1e-6;

// A rectangle that lies along a wall.
struct Slot {
  Point middle;
  Point along;  // Of length 1.
  double half_width = 0;
  double half_depth = 0;

  Point Local(Point point) const {
    return {Dot(point - middle, along), Cross(along, point - middle)};
  }
  Point At(double x, double y) const { return middle + Rotated({x, y}, along); }
  Ring Corners(double scale = 1) const {
    const double x = half_width * scale;
    const double y = half_depth * scale;
    return {At(-x, -y), At(x, -y), At(x, y), At(-x, y)};
  }
};

// A stretch of one edge of a line, as shares of its length.
struct Gap {
  size_t edge = 0;
  double from = 0;
  double to = 1;
  Segment ends;
};

struct Wall {
  ImportedShape shape;
  std::vector<Polyline> lines;  // Of a solid wall, closed and with the inside on their left.
  std::vector<Gap> gaps;
  std::vector<Ring> cuts;

  bool IsSolid() const { return std::holds_alternative<Polygon>(shape); }
};

std::optional<Segment> NearestEdge(const Wall& wall, Point point, double& squared_distance) {
  std::optional<Segment> nearest;
  for (const Polyline& line : wall.lines) {
    for (size_t i = 1; i < line.size(); ++i) {
      const Segment edge = {line[i - 1], line[i]};
      const double squared = SquaredDistance(edge, point);
      if (squared >= squared_distance || SquaredLength(edge.Direction()) == 0) continue;
      squared_distance = squared;
      nearest = edge;
    }
  }
  return nearest;
}

// From the slot's middle, which is on a face of the wall, to the face behind.
double ThicknessAt(const Wall& wall, const Slot& slot) {
  double thickness = kInfinity;
  for (const Polyline& line : wall.lines) {
    for (size_t i = 1; i < line.size(); ++i) {
      const Point from = slot.Local(line[i - 1]);
      const Point to = slot.Local(line[i]);
      if (from.x < 0 || to.x >= 0) continue;
      const double depth = from.y + (to.y - from.y) * (from.x / (from.x - to.x));
      if (depth > 0) thickness = std::min(thickness, depth);
    }
  }
  return thickness;
}

// The opening as it lies along an edge.
Slot SlotAlong(const Segment& edge, const Opening& opening, Point middle) {
  Slot slot = {middle, edge.Direction() / Length(edge.Direction())};
  if (std::holds_alternative<Point>(opening.shape))
    return {middle, slot.along, opening.width / 2, opening.width / 3};
  Box box;
  for (const Point point : PointsOf(opening.shape)) box.Add(slot.Local(point));
  const Point offset = (box.min + box.max) / 2;
  return {slot.At(offset.x, offset.y), slot.along, box.Width() / 2,
          box.Height() / 2 + kSlack * box.Width()};
}

std::optional<Slot> SlotThrough(const Wall& wall, const Opening& opening, Point middle) {
  double squared_distance = kInfinity;
  const std::optional<Segment> face = NearestEdge(wall, middle, squared_distance);
  if (!face) return std::nullopt;
  Slot slot = SlotAlong(*face, opening, middle);
  const double reach =
      std::holds_alternative<Point>(opening.shape) ? slot.half_depth : kSlack * 2 * slot.half_width;
  const Point foot = slot.Local(NearestPoint(*face, middle));
  if (foot.y > reach || std::abs(foot.x) > reach) return std::nullopt;
  slot.middle = slot.At(0, foot.y);
  const double thickness = ThicknessAt(wall, slot);
  if (thickness > 4 * slot.half_width || -foot.y > thickness) return std::nullopt;
  // A little deeper, in case the faces are not quite parallel.
  return Slot{slot.At(0, thickness / 2), slot.along, slot.half_width, 0.55 * thickness};
}

// The part of an edge that is in the slot, unless the edge runs across it.
std::optional<Gap> GapIn(Segment edge, const Slot& slot) {
  // Two rooms that share an edge must be cut at the very same points.
  const bool is_reversed = edge.to < edge.from;
  if (is_reversed) edge = edge.Reversed();
  const Point start = slot.Local(edge.from);
  const Point step = slot.Local(edge.to) - start;
  if (std::abs(step.x) <= std::abs(step.y)) return std::nullopt;
  Gap gap;
  const auto narrow = [&](double at, double change, double half) {
    if (change == 0) {
      if (std::abs(at) > half) gap.to = -1;
      return;
    }
    const double reach = std::copysign(half, change);
    gap.from = std::max(gap.from, (-reach - at) / change);
    gap.to = std::min(gap.to, (reach - at) / change);
  };
  narrow(start.x, step.x, slot.half_width);
  narrow(start.y, step.y, slot.half_depth);
  const double hair = kHair * slot.half_width / std::abs(step.x);
  if (gap.to - gap.from <= hair) return std::nullopt;
  gap.ends = {gap.from < hair ? edge.from : edge.from + edge.Direction() * gap.from,
              gap.to > 1 - hair ? edge.to : edge.from + edge.Direction() * gap.to};
  return is_reversed ? Gap{0, 1 - gap.to, 1 - gap.from, gap.ends.Reversed()} : gap;
}

// Between the two leaves that are farthest apart across the slot.
Ring SillBetween(std::span<const Segment> leaves, const Slot& slot) {
  if (leaves.size() < 2) return {};
  const auto depth_of = [&](const Segment& leaf) {
    return slot.Local((leaf.from + leaf.to) / 2).y;
  };
  const auto [near, far] = std::ranges::minmax(leaves, {}, depth_of);
  const auto is_off = [&](Point point) {
    return std::abs(Dot(LeftNormal(near), point - near.from)) > kHair * slot.half_width;
  };
  const bool are_side_by_side = std::abs(Dot((near.from + near.to - far.from - far.to) / 2,
                                             slot.along)) < slot.half_width * 0.75;
  if (!are_side_by_side || !(is_off(far.from) || is_off(far.to))) return {};
  // It laps over both floors, so that rounding leaves no crack.
  const double lap = slot.half_width * 1e-3;
  Box box;
  for (const Point end : {near.from, near.to, far.from, far.to}) box.Add(slot.Local(end));
  return {slot.At(box.min.x, box.min.y - lap), slot.At(box.max.x, box.min.y - lap),
          slot.At(box.max.x, box.max.y + lap), slot.At(box.min.x, box.max.y + lap)};
}

void AddRemains(const Polyline& line, std::vector<Gap> gaps, std::vector<ImportedShape>& remains) {
  std::ranges::sort(gaps, {}, [](const Gap& gap) { return std::pair(gap.edge, gap.from); });
  Polyline run = {line[0]};
  const auto extend = [&](Point point) {
    if (point != run.back()) run.push_back(point);
  };
  auto gap = gaps.begin();
  for (size_t edge = 0; edge + 1 < line.size(); ++edge) {
    for (double done = -1; gap != gaps.end() && gap->edge == edge; ++gap) {
      if (gap->to <= done) continue;
      if (gap->from > done) extend(gap->ends.from);
      if (run.size() > 1) remains.emplace_back(run);
      run = {gap->ends.to};
      done = gap->to;
    }
    extend(line[edge + 1]);
  }
  if (run.size() > 1) remains.emplace_back(std::move(run));
}

class Cutter {
 public:
  explicit Cutter(std::vector<ImportedShape> shapes) {
    for (ImportedShape& shape : shapes) {
      if (PointsOf(shape).size() < 2) continue;
      boxes_.push_back(BoxOf(PointsOf(shape)));
      std::vector<Polyline> lines;
      if (const auto* polygon = std::get_if<Polygon>(&shape)) {
        lines = RingsOf(*polygon);
        for (Polyline& ring : lines) ring = Closed(std::move(ring));
      } else {
        lines = {std::get<Polyline>(shape)};
      }
      walls_.push_back({std::move(shape), std::move(lines)});
    }
  }

  absl::Status Open(Opening& opening) {
    const Box box = BoxOf(PointsOf(opening.shape));
    if (box.IsEmpty()) return absl::OkStatus();
    const Point middle = (box.min + box.max) / 2;
    const std::vector<Wall*> near = WallsNear(middle, 3 * std::max(box.Diagonal(), opening.width));
    comparisons_ += std::ssize(near) * std::ssize(PointsOf(opening.shape));
    if (comparisons_ > kMostComparisons || cuts_ > kMostCuts) {
      return TooLarge("there are too many doors and windows among too many walls; split the file");
    }
    bool is_in_solid = false;
    for (Wall* wall : near) {
      if (!wall->IsSolid()) continue;
      if (const std::optional<Slot> slot = SlotThrough(*wall, opening, middle)) {
        is_in_solid = true;
        ++cuts_;
        wall->cuts.push_back(slot->Corners());
        // The cut's corners are rounded, so the leaf laps over them.
        opening.leaves.emplace_back(Polygon{slot->Corners(1 + kHair)});
        if (opening.sill.empty()) opening.sill = slot->Corners();
        if (opening.leaves.size() == 1) CutLines(near, *slot, opening);
      }
    }
    if (is_in_solid) return absl::OkStatus();
    if (const std::optional<Slot> slot = SlotOnLine(near, opening, middle))
      opening.sill = SillBetween(CutLines(near, *slot, opening), *slot);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<ImportedShape>> TakeRemains(const Context& context) {
    std::vector<ImportedShape> remains;
    Filler filler(context);
    for (Wall& wall : walls_) {
      if (!wall.gaps.empty()) {
        AddRemains(wall.lines[0], std::move(wall.gaps), remains);
      } else if (!wall.cuts.empty()) {
        SKULK_ASSIGN_OR_RETURN(std::vector<Polygon> pieces,
                               filler.Fill(wall.lines, FillRule::kNonZero, wall.cuts));
        std::ranges::move(pieces, std::back_inserter(remains));
      } else {
        remains.push_back(std::move(wall.shape));
      }
    }
    return remains;
  }

 private:
  std::vector<Wall*> WallsNear(Point point, double distance) {
    constexpr int64_t kCostOfEdge = 8;  // Beside that of a box.
    std::vector<Wall*> near;
    comparisons_ += std::ssize(boxes_);
    for (size_t i = 0; i < boxes_.size(); ++i) {
      if (!boxes_[i].Meets({point, point}, distance)) continue;
      near.push_back(&walls_[i]);
      for (const Polyline& line : walls_[i].lines) comparisons_ += kCostOfEdge * std::ssize(line);
    }
    return near;
  }

  static std::optional<Slot> SlotOnLine(std::span<Wall* const> walls, const Opening& opening,
                                        Point middle) {
    double squared_distance = kInfinity;
    std::optional<Segment> nearest;
    for (const Wall* wall : walls) {
      if (wall->IsSolid()) continue;
      if (const auto edge = NearestEdge(*wall, middle, squared_distance)) nearest = edge;
    }
    if (!nearest) return std::nullopt;
    const Slot slot = SlotAlong(*nearest, opening, middle);
    // Otherwise it stands ajar, or in a gap whose jamb this edge is.
    const double deepest = std::holds_alternative<Polyline>(opening.shape) ? 0.2 : 1.1;
    const bool lies_along = slot.half_depth < slot.half_width * deepest;
    if (!lies_along || std::sqrt(squared_distance) > slot.half_depth) return std::nullopt;
    return slot;
  }

  std::vector<Segment> CutLines(std::span<Wall* const> walls, const Slot& slot, Opening& opening) {
    std::vector<Segment> leaves;
    for (Wall* wall : walls) {
      if (wall->IsSolid()) continue;
      const Polyline& line = wall->lines[0];
      for (size_t edge = 0; edge + 1 < line.size(); ++edge) {
        std::optional<Gap> gap = GapIn({line[edge], line[edge + 1]}, slot);
        if (!gap || gap->ends.from == gap->ends.to) continue;
        gap->edge = edge;
        wall->gaps.push_back(*gap);
        leaves.push_back(std::min(gap->ends, gap->ends.Reversed()));
      }
    }
    cuts_ += std::ssize(leaves);
    std::ranges::sort(leaves);
    leaves.erase(std::ranges::unique(leaves).begin(), leaves.end());
    for (const auto& [from, to] : leaves) opening.leaves.emplace_back(Polyline{from, to});
    return leaves;
  }

  std::vector<Wall> walls_;
  std::vector<Box> boxes_;  // Apart, since every opening scans them all.
  int64_t comparisons_ = 0;
  int64_t cuts_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<ImportedShape>> CutOpenings(std::vector<ImportedShape> walls,
                                                       std::span<Opening> openings,
                                                       const Context& context) {
  if (openings.empty()) return walls;
  Cutter cutter(std::move(walls));
  for (Opening& opening : openings) {
    SKULK_RETURN_IF_ERROR(context.CheckCancelled());
    SKULK_RETURN_IF_ERROR(cutter.Open(opening));
  }
  return cutter.TakeRemains(context);
}

}  // namespace skulk::plans
