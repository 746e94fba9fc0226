#include "core/import/mesh/markers.h"

namespace skulk::meshes {
namespace {

// What one node stands for.
struct Marker {
  bool is_chosen = false;
  std::vector<Vec3> points;  // Of any kind, on the grid.
  Polyline waypoints;
  Segments lines;
  Segments shadow;
};

// In the file's order if that is one walk, which may cross itself; an editor's edges are in none.
std::vector<Polyline> RoutesOf(const Marker& marker) {
  if (marker.lines.empty()) return {marker.waypoints};
  Polyline walk = {marker.lines[0].from};
  for (const Segment& line : marker.lines) {
    if (line.from != walk.back()) return ChainsOf(marker.lines);
    walk.push_back(line.to);
  }
  return {walk};
}

class Gatherer {
 public:
  Gatherer(const Model& model, const Placing& placing) : model_(model), placing_(placing) {}

  absl::Status AddNode(uint32_t node, const Use& use) {
    SKULK_ASSIGN_OR_RETURN(const Vec3 at,
                           placing_.OnGrid(placing_.to_grid()(model_.nodes[node].origin)));
    Marker& marker = MarkerFor(use);
    marker.points.push_back(at);
    marker.waypoints.push_back(at.Plan());
    return absl::OkStatus();
  }

  absl::Status AddPiece(const Piece& piece, const Use& use) {
    const Geometry& geometry = model_.geometries[piece.geometry];
    if (use.role == Role::kRoute && geometry.lines.empty()) return absl::OkStatus();
    const Transform to_grid = placing_.to_grid() * piece.transform;
    Marker& marker = MarkerFor(use);
    const size_t first = marker.points.size();
    for (const Vec3& vertex : geometry.vertices) {
      SKULK_ASSIGN_OR_RETURN(marker.points.emplace_back(), placing_.OnGrid(to_grid(vertex)));
    }
    const std::span<const Vec3> at = std::span(marker.points).subspan(first);
    for (const auto [from, to] : geometry.lines) {
      if (at[from].Plan() != at[to].Plan())
        marker.lines.push_back({at[from].Plan(), at[to].Plan()});
    }
    if (use.role != Role::kRegion) return absl::OkStatus();
    for (const auto [a, b, c] : geometry.triangles) {
      AddShadow({{at[a], at[b], at[c]}}, {-kInfinity, kInfinity}, marker.shadow);
    }
    return absl::OkStatus();
  }

  std::map<std::pair<uint32_t, Role>, Marker> markers;

 private:
  Marker& MarkerFor(const Use& use) {
    Marker& marker = markers[{use.owner, use.role}];
    marker.is_chosen |= use.is_chosen;
    return marker;
  }

  const Model& model_;
  const Placing& placing_;
};

// A chosen one may be off the floor, and a region may reach through several storeys.
bool IsOnStorey(const Marker& marker, Role role, const Slicer& slicer, double height,
                const Gauge& gauge) {
  const Span allowed = {-gauge.knee, 1.5 * gauge.eye};
  Span above;
  size_t count = 0;
  for (const Vec3& point : marker.points) {
    const std::optional<double> floor = slicer.FloorAt(point.Plan());
    if (!floor && !marker.is_chosen) continue;
    const double rise = point.z - floor.value_or(height);
    above.Add(rise);
    if (allowed.Meets({rise, rise})) ++count;
  }
  return role == Role::kRoute ? 2 * count > marker.points.size() : allowed.Meets(above);
}

std::vector<ImportedShape> ShapesOf(Marker& marker, Role role, const Areas& areas) {
  std::vector<ImportedShape> shapes;
  if (role == Role::kPoint) {
    Box box;
    for (const Vec3& point : marker.points) box.Add(point.Plan());
    shapes.emplace_back((box.min + box.max) / 2);
    return shapes;
  }
  std::ranges::move(RoutesOf(marker), std::back_inserter(shapes));
  if (role == Role::kRegion) {
    const Region region = areas.Closed(areas.Filled(std::move(marker.shadow)), kSlack);
    std::ranges::move(areas.PolygonsOf(region), std::back_inserter(shapes));
    std::erase_if(shapes, [](const ImportedShape& shape) {
      const auto* line = std::get_if<Polyline>(&shape);
      return line != nullptr && line->empty();
    });
  }
  return shapes;
}

}  // namespace

absl::Status AddMarkers(const Model& model, const Cast& cast, const Placing& placing,
                        const Slicer& slicer, double height, const Areas& areas, ImportJob& job) {
  Gatherer gatherer(model, placing);
  for (uint32_t node = 0; node < model.nodes.size(); ++node) {
    if (cast.nodes[node].role == Role::kNone) continue;
    SKULK_RETURN_IF_ERROR(gatherer.AddNode(node, cast.nodes[node]));
  }
  for (size_t i = 0; i < model.pieces.size(); ++i) {
    const Role role = cast.pieces[i].role;
    if (role != Role::kPoint && role != Role::kRoute && role != Role::kRegion) continue;
    SKULK_RETURN_IF_ERROR(gatherer.AddPiece(model.pieces[i], cast.pieces[i]));
  }

  int elsewhere = 0;
  for (auto& [key, marker] : gatherer.markers) {
    const auto [node, role] = key;
    if (!IsOnStorey(marker, role, slicer, height, placing.gauge())) {
      ++elsewhere;
      continue;
    }
    const Part& part = job.catalogue().parts()[model.nodes[node].part];
    std::vector<ImportedShape> shapes = ShapesOf(marker, role, areas);
    // Many loose lines are a drawing's edges.
    if (role == Role::kRoute && shapes.size() > 1 && !marker.is_chosen &&
        RoleNamedBy(part.name) != Role::kRoute) {
      job.catalogue().Guess(model.nodes[node].part, Role::kNone, "");
      continue;
    }
    for (size_t i = 0; i < shapes.size(); ++i) {
      SKULK_RETURN_IF_ERROR(job.Add(role, placing.InPlane(std::move(shapes[i])),
                                    {.name = part.name, .joins = i > 0 && role == Role::kRegion}));
    }
  }
  if (elsewhere > 0) {
    job.Remark(fmt::format("of its points, routes and regions, {} left out as not on this storey",
                           elsewhere == 1 ? "1 is" : fmt::format("{} are", elsewhere)));
  }
  return absl::OkStatus();
}

}  // namespace skulk::meshes
