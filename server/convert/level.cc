#include "server/convert/level.h"

#include "core/base/status.h"
#include "core/level/scene.h"
#include "server/convert/enums.h"

namespace skulk {
namespace {

// The API's enums list the same values in the same order, after an unspecified one.
static_assert(static_cast<int>(BarrierKind::kLowCover) + 1 == v1::BARRIER_KIND_LOW_COVER);
static_assert(static_cast<int>(NoteCode::kGap) + 1 == v1::NOTE_CODE_GAP);

absl::StatusOr<Barrier> Read(const v1::Barrier& barrier) {
  SKULK_ASSIGN_OR_RETURN(const BarrierKind kind, FromProto(barrier.kind()));
  Barrier out{.kind = kind, .switch_key = barrier.switch_key(), .starts_off = barrier.starts_off()};
  if (barrier.has_polygon()) {
    out.shape = FromProto(barrier.polygon());
  } else if (barrier.has_line()) {
    out.shape = FromProto(barrier.line().points());
  } else {
    return InvalidArgument("shape: give a polygon or a line");
  }
  return out;
}

void ToProto(const Frame& frame, v1::Frame* out) {
  out->set_y_down(frame.y_down);
  out->set_units(frame.units);
  out->set_axes(frame.axes);
  if (frame.height) out->set_height(*frame.height);
  if (frame.scale != 1) out->set_scale(frame.scale);
  if (frame.origin_degrees) skulk::ToProto(*frame.origin_degrees, out->mutable_origin_degrees());
}

Frame FrameOf(const v1::Frame& given) {
  Frame frame = {given.y_down(), given.units(), given.axes()};
  if (given.has_height()) frame.height = given.height();
  if (given.has_scale()) frame.scale = given.scale();
  if (given.has_origin_degrees()) frame.origin_degrees = FromProto(given.origin_degrees());
  return frame;
}

void ToProto(std::span<const Note> notes, Repeated<v1::Note>* out) {
  for (const Note& note : notes) {
    v1::Note* added = out->Add();
    added->set_code(static_cast<v1::NoteCode>(static_cast<int>(note.code) + 1));
    skulk::ToProto(note.place, added->mutable_place());
    added->set_message(note.message);
  }
}

}  // namespace

absl::StatusOr<BarrierKind> FromProto(v1::BarrierKind kind) {
  if (!v1::BarrierKind_IsValid(kind)) return UnknownValue("kind", kind);
  return static_cast<BarrierKind>(std::max(kind - 1, 0));
}

absl::StatusOr<LevelDefinition> FromProto(const v1::LevelDefinition& definition) {
  // Each has a vertex at least.
  SKULK_RETURN_IF_ERROR(CheckVertexCount(definition.floors_size() + definition.barriers_size()));
  LevelDefinition out{.floors = FromProto(definition.floors()),
                      .frame = FrameOf(definition.frame())};
  for (const v1::Barrier& given : definition.barriers()) {
    absl::StatusOr<Barrier> barrier = Read(given);
    if (!barrier.ok()) {
      return Within(fmt::format("barriers[{}].", out.barriers.size()), barrier.status());
    }
    out.barriers.push_back(*std::move(barrier));
  }
  for (const auto& [name, route] : definition.routes())
    out.routes[name] = FromProto(route.points());
  for (const auto& [name, point] : definition.points()) out.points[name] = FromProto(point);
  for (const auto& [name, region] : definition.regions()) {
    out.regions[name] = FromProto(region.polygons());
  }
  return out;
}

void ToProto(const LevelDefinition& definition, v1::LevelDefinition* out) {
  ToProto(definition.floors, out->mutable_floors());
  for (const Barrier& barrier : definition.barriers) {
    v1::Barrier* added = out->add_barriers();
    if (const auto* polygon = std::get_if<Polygon>(&barrier.shape)) {
      ToProto(*polygon, added->mutable_polygon());
    } else {
      ToProto(std::get<Polyline>(barrier.shape), added->mutable_line()->mutable_points());
    }
    added->set_kind(static_cast<v1::BarrierKind>(static_cast<int>(barrier.kind) + 1));
    added->set_switch_key(barrier.switch_key);
    added->set_starts_off(barrier.starts_off);
  }
  for (const auto& [name, route] : definition.routes) {
    ToProto(route, (*out->mutable_routes())[name].mutable_points());
  }
  for (const auto& [name, point] : definition.points)
    ToProto(point, &(*out->mutable_points())[name]);
  for (const auto& [name, region] : definition.regions) {
    ToProto(region, (*out->mutable_regions())[name].mutable_polygons());
  }
  ToProto(definition.frame, out->mutable_frame());
}

v1::LevelSummary SummaryOf(const Level& level) {
  const Scene scene(level);
  v1::LevelSummary summary;
  ToProto(level.bounds(), summary.mutable_bounds());
  summary.set_open_area(scene.OpenArea());
  summary.set_walkable_area(scene.WalkableArea());
  summary.set_vertices(VertexCount(level.definition()));
  summary.set_barriers(level.definition().barriers.size());
  summary.set_triangles(level.mesh().TriangleCount());
  ToProto(level.definition().frame, summary.mutable_frame());
  return summary;
}

v1::LevelDetails DetailsOf(const Level& level) {
  v1::LevelDetails details;
  ToProto(level.notes().repairs, details.mutable_repairs());
  ToProto(level.notes().warnings, details.mutable_warnings());
  details.set_omitted_notes(level.notes().omitted);
  for (const Switch& each : level.layout().switches) {
    (*details.mutable_switches())[each.key] = each.starts_on;
  }
  for (const auto& entry : level.definition().routes) details.add_routes(entry.first);
  for (const auto& entry : level.definition().points) details.add_points(entry.first);
  for (const auto& entry : level.definition().regions) details.add_regions(entry.first);
  return details;
}

}  // namespace skulk
