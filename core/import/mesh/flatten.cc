#include "core/import/mesh/flatten.h"

#include "core/import/mesh/barriers.h"
#include "core/import/mesh/markers.h"
#include "core/import/mesh/slivers.h"

namespace skulk::meshes {
namespace {

// Hilly ground takes far more work for each face than the detail of a large scene does.
int64_t StepsAllowedFor(int64_t faces) {
  return 800'000'000 + 60'000 * std::min<int64_t>(faces, 50'000) + 10'000 * faces;
}

// The geometry that has one role, or is one door.
struct Lot {
  std::vector<uint32_t> faces;
  std::vector<std::array<Vec3, 2>> lines;
};

class Flattener {
 public:
  Flattener(const Model& model, const Cast& cast, const Placing& placing, ImportJob& job)
      : model_(model), cast_(cast), placing_(placing), gauge_(placing.gauge()), job_(job) {}

  absl::Status Run() {
    for (size_t i = 0; i < model_.pieces.size(); ++i) SKULK_RETURN_IF_ERROR(Gather(i));
    if (soup_.size() == 0) {
      return model_.pieces.empty() || job_.options().selectors.empty()
                 ? InvalidArgument("the scene has no triangles to make a level of")
                 : FailedPrecondition("walls: no triangles are left; choose from {}",
                                      job_.catalogue().Choices());
    }
    soup_.FindShells(gauge_);
    Work work(StepsAllowedFor(soup_.size()), job_.context());
    const Areas areas(work);
    const Columns columns(soup_, work);

    absl::StatusOr<Storey> storey = FindStorey(columns);
    SKULK_RETURN_IF_ERROR(work.status());
    SKULK_RETURN_IF_ERROR(storey.status());
    job_.frame().height = storey->height / gauge_.per_unit + 0.0;
    ExplainFloors(*storey);
    const bool is_only_floor = storey->HasFloor() && IsOnlyFloor();
    if (is_only_floor) {
      job_.Remark("there is only floor, as in a navmesh, so its outline and its holes block sight");
    }
    const Plan plan = storey->HasFloor() ? PlanOf(soup_, *storey, gauge_, !is_only_floor, areas)
                                         : PlanOf(soup_.bounds(), storey->height);
    SKULK_RETURN_IF_ERROR(work.status());
    const std::vector<Polygon> floors = areas.PolygonsOf(plan.outline);
    if (floors.empty()) {
      return FailedPrecondition("up: seen from above, the scene has no area; check up and scale");
    }

    const Slicer slicer(soup_, columns, plan, gauge_, areas);
    std::vector<Stock> stocks =
        SortByHeight(Scenery(*storey), soup_, *storey, slicer, plan, gauge_, areas);
    if (!is_only_floor) RemarkOnSize(stocks);
    for (auto& [key, lot] : lots_) AddLot(key.first, key.second, lot, slicer, areas, stocks);
    const std::vector<Outlined> barriers = Outline(stocks, plan, gauge_, areas);
    SKULK_RETURN_IF_ERROR(work.status());
    SKULK_RETURN_IF_ERROR(Deliver(floors, barriers));
    for (Polygon& plug : PlugsForSlivers(floors, barriers, placing_, areas, job_.context())) {
      SKULK_RETURN_IF_ERROR(job_.Add(Role::kMovementOnly, placing_.InPlane(std::move(plug))));
    }
    SKULK_RETURN_IF_ERROR(AddMarkers(model_, cast_, placing_, slicer, storey->height, areas, job_));
    return work.status();
  }

 private:
  absl::Status Gather(size_t index) {
    const Piece& piece = model_.pieces[index];
    const Use& use = cast_.pieces[index];
    if (!use.may_be_floor && !IsBarrier(use.role)) return absl::OkStatus();
    SKULK_RETURN_IF_ERROR(job_.context().CheckCancelled());
    const Geometry& geometry = model_.geometries[piece.geometry];
    const Transform to_grid = placing_.to_grid() * piece.transform;
    std::vector<Vec3> placed(geometry.vertices.size());
    std::vector<uint32_t> numbers(placed.size());
    for (size_t i = 0; i < placed.size(); ++i) {
      SKULK_ASSIGN_OR_RETURN(placed[i], placing_.OnGrid(to_grid(geometry.vertices[i])));
      numbers[i] = soup_.AddVertex(placed[i]);
    }

    // A node's materials may make one solid, but two copies of its mesh do not.
    const Piece& before = model_.pieces[index == 0 ? 0 : index - 1];
    if (index > 0 && (before.node != piece.node || before.geometry >= piece.geometry ||
                      cast_.pieces[index - 1].role != use.role)) {
      ++body_;
    }
    const bool is_scenery =
        use.role == Role::kWall || (use.role == Role::kFloor && !use.is_navmesh);
    Face face = {.body = body_,
                 .may_be_floor = use.may_be_floor,
                 .is_navmesh = use.is_navmesh,
                 .is_obstacle = is_scenery};
    const uint32_t first = soup_.size();
    const bool mirrors = to_grid.Mirrors();
    for (const auto [a, b, c] : geometry.triangles) {
      face.corners = {numbers[a], numbers[mirrors ? c : b], numbers[mirrors ? b : c]};
      soup_.AddFace(face);
    }
    face_parts_.resize(soup_.size(), model_.nodes[piece.node].part);
    if (!IsBarrier(use.role)) return absl::OkStatus();
    Lot& lot = lots_[{use.role, use.role == Role::kDoor ? use.owner : 0}];
    for (uint32_t i = first; !is_scenery && i < soup_.size(); ++i) lot.faces.push_back(i);
    // Beside triangles, lines are only drawn edges.
    if (use.is_chosen && geometry.triangles.empty()) {
      for (const auto [a, b] : geometry.lines) lot.lines.push_back({placed[a], placed[b]});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Storey> FindStorey(const Columns& columns) {
    // What a trial says no longer holds once faces are turned over.
    ImportJob trial(job_.bundle(), job_.options(), job_.context());
    absl::StatusOr<Storey> first =
        ChooseStorey(soup_, columns, gauge_, cast_.is_floor_given, trial);
    const bool turns = first.ok() && (first->HasFloor() ? TurnPiecesOver(first->height, columns)
                                                        : TurnFloorOver());
    if (!turns) {
      for (const std::string& remark : trial.remarks()) job_.Remark(remark);
    }
    SKULK_ASSIGN_OR_RETURN(Storey storey, std::move(first));
    if (turns) {
      const bool had_floor = storey.HasFloor();
      SKULK_ASSIGN_OR_RETURN(storey,
                             ChooseStorey(soup_, columns, gauge_, cast_.is_floor_given, job_));
      if (!had_floor && storey.HasFloor())
        job_.Remark("the floor faces down, and is taken to face up");
    }
    if (storey.HasFloor()) return storey;
    if (cast_.is_floor_given) {
      return FailedPrecondition(
          "floors: what was chosen has nothing level enough to walk on; check up and max_slope");
    }
    job_.Remark(fmt::format(
        "no floor was found, so it is the box around the scene at height {:g}; check up and scale",
        storey.height / gauge_.per_unit));
    return storey;
  }

  bool IsSheetFacingDown(uint32_t face) const {
    const Vec3 normal = soup_[face].Normal();
    const Face& about = soup_.faces()[face];
    return about.may_be_floor && !about.is_solid &&
           -normal.z > gauge_.least_normal * Length3(normal);
  }

  enum class Sheet : uint8_t { kUnderside, kFloor, kCeiling };

  // What a face that faces down is, to judge by what is over and under one point of it.
  Sheet SheetAt(uint32_t face, Vec3 point, const Columns& columns) const {
    Sheet sheet = Sheet::kFloor;
    for (const Columns::Hit& hit : columns.At(point.Plan())) {
      const double rise = hit.height - point.z;
      const Face& about = soup_.faces()[hit.face];
      if (rise >= gauge_.knee) {
        if (about.shell == soup_.faces()[face].shell)
          return hit.faces_up ? Sheet::kUnderside : sheet;
      } else if (hit.faces_up) {
        if (rise > -gauge_.knee) return Sheet::kUnderside;
        if (rise <= -gauge_.eye) sheet = Sheet::kCeiling;
      }
    }
    return sheet;
  }

  // Whether any piece of the floor at that height was wound the wrong way.
  bool TurnPiecesOver(double height, const Columns& columns) {
    std::vector<uint32_t> pieces;
    double floor = 0;
    double ceiling = 0;
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      const Triangle triangle = soup_[face];
      if (!IsSheetFacingDown(face) ||
          !triangle.Heights().Meets({height - gauge_.knee / 4, height + gauge_.knee / 4})) {
        continue;
      }
      // A rug or a crate may lie over any one point.
      const auto [a, b, c] = triangle.corners;
      const Vec3 middle = (a + b + c) * (1.0 / 3);
      std::array<Sheet, 3> votes{};
      std::ranges::transform(triangle.corners, votes.begin(), [&](Vec3 corner) {
        return SheetAt(face, (middle + corner) * 0.5, columns);
      });
      const double area = -triangle.Normal().z / 2;
      if (std::ranges::count(votes, Sheet::kFloor) >= 2) {
        pieces.push_back(face);
        floor += area;
      } else if (std::ranges::count(votes, Sheet::kUnderside) < 2) {
        ceiling += area;
      }
    }
    for (const uint32_t face : pieces) soup_.TurnOver(face);
    const auto remark = [&](double area, std::string_view outcome) {
      job_.Remark(fmt::format("an area of {:g} at the storey's height faces down, and is {}",
                              area / (gauge_.per_unit * gauge_.per_unit), outcome));
    };
    if (!pieces.empty()) remark(floor, "taken as floor");
    if (ceiling >= gauge_.Room()) remark(ceiling, "left out as the ceiling of what is below");
    return !pieces.empty();
  }

  // Whether any sheet faced down at the bottom of the scene, where no ceiling can be.
  bool TurnFloorOver() {
    std::set<uint32_t> shells;
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      const bool is_lowest = soup_[face].Heights().low < soup_.heights().low + gauge_.knee;
      if (IsSheetFacingDown(face) && (is_lowest || cast_.is_floor_given)) {
        shells.insert(soup_.faces()[face].shell);
      }
    }
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      if (shells.contains(soup_.faces()[face].shell) && IsSheetFacingDown(face))
        soup_.TurnOver(face);
    }
    return !shells.empty();
  }

  // Whether next to nothing stands upright or has an underside.
  bool IsOnlyFloor() const {
    double upright = 0;
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      const Face& about = soup_.faces()[face];
      if (!about.is_obstacle) continue;
      if (about.is_solid || !about.may_be_floor) return false;
      const Vec3 normal = soup_[face].Normal();
      if (normal.z < 0.05 * Length3(normal)) upright += Length3(normal) / 2;
    }
    return upright < gauge_.knee * gauge_.eye;
  }

  // So that the list of parts does not call a floor, or a slab, a wall.
  void ExplainFloors(const Storey& storey) {
    Catalogue& catalogue = job_.catalogue();
    std::vector<Span> floors(catalogue.parts().size());
    std::vector<Span> others(floors.size());
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      Span& heights = (storey.is_floor[face] ? floors : others)[face_parts_[face]];
      for (const Vec3& corner : soup_[face].corners) heights.Add(corner.z);
    }
    for (PartId id = 0; id < floors.size(); ++id) {
      const Part& part = catalogue.parts()[id];
      if (part.role != Role::kWall || part.is_chosen || std::isinf(floors[id].low)) continue;
      if (others[id].high < floors[id].low + gauge_.knee) {
        catalogue.Guess(id, Role::kFloor, "it is walked on, and none of it stands up");
      }
    }
  }

  void SortByShell(std::vector<uint32_t>& faces) const {
    std::ranges::stable_sort(faces, {}, [&](uint32_t face) { return soup_.faces()[face].shell; });
  }

  // The floor cannot be in its own way, but a solid needs all its faces to be cut into rings.
  std::vector<uint32_t> Scenery(const Storey& storey) const {
    std::vector<uint32_t> faces;
    for (uint32_t face = 0; face < soup_.size(); ++face) {
      const Face& about = soup_.faces()[face];
      const bool is_floor = storey.is_floor[face] && soup_[face].Heights().high < storey.band.high;
      if (about.is_obstacle && (about.is_solid || !is_floor)) faces.push_back(face);
    }
    SortByShell(faces);
    return faces;
  }

  // The usual heights suit metres, and no file says that it is in anything else.
  void RemarkOnSize(std::span<const Stock> stocks) {
    const double height = soup_.heights().high - soup_.heights().low;
    const bool has_walls = !stocks[0].shapes.solids.empty() || !stocks[0].shapes.lines.empty();
    if (height < 100 * gauge_.eye && (has_walls || height < gauge_.knee || height > gauge_.eye))
      return;
    job_.Remark(fmt::format(
        "the scene is {:g} high and the eye is at {:g}; if their units differ, give scale or "
        "eye_height",
        height / gauge_.per_unit, gauge_.eye / gauge_.per_unit));
  }

  // What has a role of its own blocks in that way wherever it is in the height of a person.
  void AddLot(Role role, uint32_t owner, Lot& lot, const Slicer& slicer, const Areas& areas,
              std::vector<Stock>& stocks) const {
    SortByShell(lot.faces);
    // Water lies at the floor's height, or a little below.
    const Span reach = {role == Role::kMovementOnly ? -gauge_.knee : gauge_.Crack(), gauge_.eye};
    Shapes shapes = {slicer.Shadow(lot.faces, reach)};
    for (const double height : {gauge_.knee, gauge_.crouch, gauge_.eye}) {
      const Shapes slice = slicer.Slice(lot.faces, height);
      shapes.solids = areas.Union(shapes.solids, slice.solids);
      shapes.lines.insert(shapes.lines.end(), slice.lines.begin(), slice.lines.end());
    }
    for (const auto& [from, to] : lot.lines) {
      const Vec3 middle = (from + to) * 0.5;
      const double rise = middle.z - slicer.FloorAt(middle.Plan()).value_or(kInfinity);
      if (from.Plan() != to.Plan() && rise > -gauge_.knee && rise <= gauge_.eye) {
        shapes.lines.push_back({from.Plan(), to.Plan()});
      }
    }
    if (role == Role::kDoor) {
      const std::string& name = job_.catalogue().parts()[model_.nodes[owner].part].name;
      stocks.push_back({role, name, !IsPlural(name), std::move(shapes)});
      return;
    }
    Shapes& all = std::ranges::find(stocks, role, &Stock::role)->shapes;
    all.solids = areas.Union(all.solids, shapes.solids);
    all.lines.insert(all.lines.end(), shapes.lines.begin(), shapes.lines.end());
  }

  absl::Status Deliver(std::span<const Polygon> floors, std::vector<Outlined> barriers) {
    for (const Polygon& floor : floors) {
      SKULK_RETURN_IF_ERROR(job_.Add(Role::kFloor, placing_.InPlane(floor)));
    }
    // The shapes of a door must be in a row to share its switch.
    std::ranges::stable_sort(barriers, {}, &Outlined::stock);
    const Stock* last = nullptr;
    for (Outlined& each : barriers) {
      const bool joins = std::exchange(last, each.stock) == each.stock && each.stock->is_one_door;
      SKULK_RETURN_IF_ERROR(job_.Add(each.stock->role, placing_.InPlane(std::move(each.shape)),
                                     {.name = each.stock->name, .joins = joins}));
    }
    return absl::OkStatus();
  }

  const Model& model_;
  const Cast& cast_;
  const Placing& placing_;
  const Gauge& gauge_;
  ImportJob& job_;
  Soup soup_;
  std::vector<PartId> face_parts_;  // Those of their nodes.
  uint32_t body_ = 0;
  std::map<std::pair<Role, uint32_t>, Lot> lots_;  // With a door's node.
};

}  // namespace

absl::Status Flatten(const Model& model, ImportJob& job) {
  SKULK_ASSIGN_OR_RETURN(const Cast cast, CastRoles(model, job));
  SKULK_ASSIGN_OR_RETURN(const Placing placing, Placing::Of(model, job));
  return Flattener(model, cast, placing, job).Run();
}

}  // namespace skulk::meshes
