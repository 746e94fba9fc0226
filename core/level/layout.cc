#include "core/level/layout.h"

#include <map>

#include "core/base/status.h"
#include "core/geometry/arrangement.h"
#include "core/geometry/rings.h"

namespace skulk {
namespace {

// A floor or a barrier.
struct Shape {
  bool is_floor = false;
  size_t index = 0;  // Among the definition's floors or barriers.
  Kinds kind = 0;
  uint32_t switch_index = kNone;
  // Where the walk over the faces now stands.
  bool in_outline = false;
  int holes_entered = 0;

  bool Covers() const { return in_outline && holes_entered == 0; }
};

enum class Role { kOutline, kHole, kLine };

// One ring or polyline of a shape: the owner of strokes.
struct Contour {
  uint32_t shape = 0;
  Role role = Role::kOutline;
  size_t hole_index = 0;
  Point start;
  int winding = 0;
  int least_winding = 0;
  int most_winding = 0;

  bool EnclosesArea() const { return most_winding > least_winding; }
  bool CrossesItself() const { return most_winding - least_winding > 1; }
};

// Formats as the contour's field in the definition, and only when a note is kept.
struct Field {
  const Shape& shape;
  const Contour& contour;
};

}  // namespace
}  // namespace skulk

template <>
struct fmt::formatter<skulk::Field> : fmt::formatter<fmt::string_view> {
  static auto format(const skulk::Field& field, format_context& context) {
    const auto out = format_to(context.out(), "{}[{}]",
                               field.shape.is_floor ? "floors" : "barriers", field.shape.index);
    if (field.contour.role != skulk::Role::kHole) return out;
    return format_to(out, ".holes[{}]", field.contour.hole_index);
  }
};

namespace skulk {
namespace {

absl::Status NoFloor() {
  return InvalidArgument(
      "floors: the floor has no area outside the walls; give a floor with at least three corners "
      "that are not in one line, and walls that leave some of it open");
}

class LayoutBuilder {
 public:
  explicit LayoutBuilder(Notes& notes) : notes_(notes) { Intern({}); }

  absl::StatusOr<Layout> Build(const LevelDefinition& definition, int64_t max_crossings,
                               const Context& context) {
    AddShapes(definition);
    if (strokes_.empty()) return NoFloor();
    absl::StatusOr<Arrangement> arrangement = Arrange(std::move(strokes_), max_crossings, context);
    SKULK_RETURN_IF_ERROR(Within("barriers: ", arrangement.status()));

    layout_.triangle_piles = LabelFaces(
        *arrangement, [&](uint32_t contour, int change) { Wind(contours_[contour], change); },
        [&](uint32_t triangle) { return PileOnFace(arrangement->mesh.Centroid(triangle)); });
    if (!has_open_floor_) return NoFloor();
    PileOnEdges(*arrangement);
    SKULK_RETURN_IF_ERROR(overlap_status_);
    NoteCrossings(*arrangement);
    NoteEmptyRings();
    layout_.mesh = std::move(arrangement->mesh);
    layout_.bounds = arrangement->bounds;
    return std::move(layout_);
  }

 private:
  Field FieldOf(uint32_t contour) const {
    return {shapes_[contours_[contour].shape], contours_[contour]};
  }

  void AddShapes(const LevelDefinition& definition) {
    std::map<std::string, uint32_t> switch_indices;
    for (const Barrier& barrier : definition.barriers) {
      if (!barrier.switch_key.empty()) switch_indices.emplace(barrier.switch_key, 0);
    }
    for (auto& [key, index] : switch_indices) {
      index = layout_.switches.size();
      layout_.switches.push_back({key});
    }

    if (const Box box = BoundsOf(definition); definition.floors.empty() && !box.IsEmpty()) {
      shapes_.push_back({.is_floor = true});
      AddContour(CornersOf(box), Role::kOutline);
    }
    for (size_t i = 0; i < definition.floors.size(); ++i) {
      shapes_.push_back({.is_floor = true, .index = i});
      AddPolygon(definition.floors[i]);
    }
    for (size_t i = 0; i < definition.barriers.size(); ++i) {
      const Barrier& barrier = definition.barriers[i];
      shapes_.push_back({.index = i, .kind = KindBit(barrier.kind)});
      if (!barrier.switch_key.empty()) {
        shapes_.back().switch_index = switch_indices[barrier.switch_key];
        layout_.switches[shapes_.back().switch_index].starts_on = !barrier.starts_off;
      }
      if (const auto* polygon = std::get_if<Polygon>(&barrier.shape)) {
        AddPolygon(*polygon);
      } else {
        AddContour(std::get<Polyline>(barrier.shape), Role::kLine);
      }
    }
  }

  void AddPolygon(const Polygon& polygon) {
    AddContour(polygon.outline, Role::kOutline);
    for (size_t i = 0; i < polygon.holes.size(); ++i) AddContour(polygon.holes[i], Role::kHole, i);
  }

  void AddContour(std::span<const Point> given, Role role, size_t hole_index = 0) {
    const auto owner = static_cast<uint32_t>(contours_.size());
    contours_.push_back({static_cast<uint32_t>(shapes_.size() - 1), role, hole_index, given[0]});
    const auto note_removal = [&](Redundancy why, Point point) {
      if (why == Redundancy::kRepeated) {
        notes_.Add(NoteCode::kRepeatedPoint, point, "{}: dropped a repeated point", FieldOf(owner));
      } else {
        notes_.Add(NoteCode::kCollinearPoint, point, "{}: dropped a point on a straight edge",
                   FieldOf(owner));
      }
    };
    Polyline points = role == Role::kLine ? SimplifyPolyline(given, note_removal)
                                          : SimplifyRing(given, note_removal);
    if (points.size() == 1) {
      notes_.Add(NoteCode::kNoArea, points[0], "{}: is a single point, so it was left out",
                 FieldOf(owner));
      contours_.pop_back();
      return;
    }
    if (role != Role::kLine) points.push_back(points[0]);
    for (size_t i = 1; i < points.size(); ++i) {
      strokes_.push_back({{points[i - 1], points[i]}, owner});
    }
  }

  void Wind(Contour& contour, int change) {
    if (contour.role == Role::kLine) return;
    Shape& shape = shapes_[contour.shape];
    const bool was_inside = contour.winding != 0;
    const bool covered = shape.Covers();
    contour.winding += change;
    wound_.push_back(&contour);
    if (was_inside == (contour.winding != 0)) return;
    if (contour.role == Role::kOutline) {
      shape.in_outline = !was_inside;
    } else {
      shape.holes_entered += was_inside ? -1 : 1;
    }
    if (covered == shape.Covers()) return;
    const int step = covered ? -1 : 1;
    if (shape.is_floor) {
      floors_covering_ += step;
      return;
    }
    const std::pair key(shape.switch_index, shape.kind);
    barriers_covering_[key] += step;
    if (barriers_covering_[key] == 0) barriers_covering_.erase(key);
  }

  uint32_t PileOnFace(Point place) {
    // Windings pass through other values while an edge with several strokes is crossed.
    for (Contour* contour : wound_) {
      contour->least_winding = std::min(contour->least_winding, contour->winding);
      contour->most_winding = std::max(contour->most_winding, contour->winding);
    }
    wound_.clear();
    if (floors_covering_ == 0 || barriers_covering_.contains({kNone, kWall})) {
      return Intern({.fixed = kWall});
    }
    has_open_floor_ = true;
    Pile pile;
    for (const auto& [key, count] : barriers_covering_) {
      if (!overlap_status_.ok()) return 0;
      AddToPile(key.first, key.second, place, pile);
    }
    return Intern(pile);
  }

  void AddToPile(uint32_t switch_index, Kinds kind, Point place, Pile& pile) {
    if (switch_index == kNone) {
      pile.fixed |= kind;
    } else if (std::ssize(pile.switched) < kMaxOverlappingSwitches) {
      pile.switched.emplace_back(switch_index, kind);
    } else if (overlap_status_.ok()) {
      overlap_status_ = TooLarge("barriers: more than {} switchable barriers overlap at {}",
                                 kMaxOverlappingSwitches, ToString(place));
    }
  }

  uint32_t Intern(const Pile& pile) {
    const auto [entry, is_new] = pile_indices_.try_emplace(pile, layout_.piles.size());
    if (is_new) layout_.piles.push_back(pile);
    return entry->second;
  }

  bool HasZeroWidth(const Contour& contour) const {
    return contour.role == Role::kLine ||
           (contour.role == Role::kOutline && !contour.EnclosesArea() &&
            !shapes_[contour.shape].is_floor);
  }

  void PileOnEdges(const Arrangement& arrangement) {
    const Mesh& mesh = arrangement.mesh;
    layout_.edge_piles.resize(mesh.EdgeCount());
    std::vector<uint32_t> last_ran_along(contours_.size(), kNone);
    for (uint32_t edge = 0; edge < mesh.EdgeCount(); ++edge) {
      const uint32_t twin = mesh.twins[edge];
      if (twin == kNone || twin < edge) continue;
      Pile pile;
      for (const uint32_t side : {edge, twin}) {
        for (const uint32_t owner : arrangement.OwnersAlong(side)) {
          const Shape& shape = shapes_[contours_[owner].shape];
          if (HasZeroWidth(contours_[owner])) {
            AddToPile(shape.switch_index, shape.kind, mesh.From(edge), pile);
          } else if (side == twin && last_ran_along[owner] == edge &&
                     contours_[owner].EnclosesArea()) {
            notes_.Add(NoteCode::kRetracedEdge, mesh.From(edge),
                       "{}: dropped an edge that the ring walks out and back", FieldOf(owner));
          }
          last_ran_along[owner] = side;
        }
      }
      if (pile != Pile()) layout_.edge_piles[edge] = layout_.edge_piles[twin] = Intern(pile);
    }
  }

  void NoteCrossings(const Arrangement& arrangement) {
    std::vector<bool> is_noted(contours_.size());
    const auto note_self_crossing = [&](uint32_t contour, Point place) {
      is_noted[contour] = true;
      notes_.Add(NoteCode::kSelfCrossing, place,
                 "{}: the ring crosses itself, and was filled by the non-zero rule",
                 FieldOf(contour));
    };
    for (const auto& [point, first, second] : arrangement.crossings) {
      if (first == second && contours_[first].role != Role::kLine) {
        note_self_crossing(first, point);
      } else {
        notes_.Add(NoteCode::kCrossing, point, "{}: joined to {} where they cross", FieldOf(first),
                   FieldOf(second));
      }
    }
    // A ring can also cross itself at a vertex, which it then leaves twice.
    std::map<std::pair<uint32_t, uint32_t>, int> departures;
    for (uint32_t edge = 0; edge < arrangement.mesh.EdgeCount(); ++edge) {
      for (const uint32_t owner : arrangement.OwnersAlong(edge)) {
        if (contours_[owner].CrossesItself() && !is_noted[owner] &&
            ++departures[{owner, arrangement.mesh.origins[edge]}] > 1) {
          note_self_crossing(owner, arrangement.mesh.From(edge));
        }
      }
    }
  }

  void NoteEmptyRings() {
    for (uint32_t i = 0; i < contours_.size(); ++i) {
      if (contours_[i].role == Role::kLine || contours_[i].EnclosesArea()) continue;
      notes_.Add(NoteCode::kNoArea, contours_[i].start, "{}: has no area, so it was {}", FieldOf(i),
                 HasZeroWidth(contours_[i]) ? "kept as a zero-width barrier" : "left out");
    }
  }

  Notes& notes_;
  Layout layout_;
  std::vector<Shape> shapes_;
  std::vector<Contour> contours_;
  std::vector<Stroke> strokes_;
  std::map<Pile, uint32_t> pile_indices_;
  bool has_open_floor_ = false;
  absl::Status overlap_status_;
  // Where the walk over the faces now stands.
  int floors_covering_ = 0;
  std::map<std::pair<uint32_t, Kinds>, int> barriers_covering_;  // By switch and kind.
  std::vector<Contour*> wound_;                                  // Since the last face.
};

}  // namespace

absl::StatusOr<Layout> BuildLayout(const LevelDefinition& definition, int64_t max_crossings,
                                   const Context& context, Notes& notes) {
  return LayoutBuilder(notes).Build(definition, max_crossings, context);
}

}  // namespace skulk
