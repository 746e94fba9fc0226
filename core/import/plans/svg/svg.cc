#include "core/import/plans/svg/svg.h"

#include "core/base/status.h"
#include "core/geometry/rings.h"
#include "core/import/plans/svg/gzip.h"
#include "core/import/plans/svg/parts.h"

namespace skulk::svg {
namespace {

constexpr double kUsualTolerance = 1e-4;  // Of the drawing's size.
// At that tolerance, only a curve that runs far off the page needs more.
constexpr double kUsualMostChords = 1000;

bool IsLoop(const Polyline& line) { return line.size() > 3 && line.front() == line.back(); }

// The diagonal of the page, or of what is drawn if that is less.
double SizeOf(const Drawing& drawing) {
  Box box;
  for (const Figure& figure : drawing.figures) {
    if (figure.path.IsEmpty()) continue;
    const Box bounds = figure.path.RoughBounds();
    box.Add(bounds.min);
    box.Add(bounds.max);
  }
  double size = kInfinity;
  for (const Box& each : {box, drawing.page}) {
    if (!each.IsEmpty() && each.Diagonal() > 0) size = std::min(size, each.Diagonal());
  }
  return std::clamp(size, 1e-9, kMaxMagnitude);
}

class Builder {
 public:
  Builder(const Drawing& drawing, const Parts& parts, ImportJob& job)
      : drawing_(drawing), parts_(parts), job_(job), filler_(job.context()) {
    const double size = SizeOf(drawing);
    tolerance_ = job.options().curve_tolerance.value_or(size * kUsualTolerance);
    while (steps_per_unit_ * size < 1e9) steps_per_unit_ *= 10;
  }

  absl::Status AddFigure(const Figure& figure) {
    // One that is not painted is an area if it is closed, and otherwise a line.
    const bool is_bare = figure.fill.empty() && figure.stroke.empty();
    const bool is_filled =
        is_bare ? figure.path.IsClosed() && figure.path.HasArea() : !figure.fill.empty();
    const bool is_stroked = is_bare ? !is_filled : !figure.stroke.empty();
    const Role fill = is_filled ? parts_.RoleOf(figure, Parts::Paint::kFill) : Role::kNone;
    const Role stroke = is_stroked ? parts_.RoleOf(figure, Parts::Paint::kStroke) : Role::kNone;
    if (fill == Role::kNone && stroke == Role::kNone) {
      left_out_hidden_ |= figure.is_hidden;
      return absl::OkStatus();
    }
    SKULK_RETURN_IF_ERROR(job_.context().CheckCancelled());
    SKULK_RETURN_IF_ERROR(figure.obstacle);
    if (figure.is_clipped)
      job_.Remark("clipping and masks are left out, so shapes are taken whole");
    SKULK_ASSIGN_OR_RETURN(std::vector<Polyline> lines, Flatten(figure));
    if (lines.empty()) return absl::OkStatus();
    SKULK_RETURN_IF_ERROR(AddPaint(figure, fill, lines, /*is_fill=*/true));
    if (stroke == fill) {
      // The fill has taken the place of all but the lines that stick out of it.
      if (!IsBarrier(stroke)) return absl::OkStatus();
      std::erase_if(lines,
                    [](const Polyline& line) { return IsLoop(line) && SignedArea(line) != 0; });
    }
    return AddPaint(figure, stroke, lines, /*is_fill=*/false);
  }

  void Finish() {
    if (widest_stroke_ > 0) {
      job_.Remark(fmt::format(
          "strokes are taken as lines of no width along their middles; the widest is {:.4g}",
          widest_stroke_));
    }
    if (left_out_hidden_) job_.Remark("hidden and unpainted shapes are left out unless chosen");
    const Box& page = drawing_.page;
    if (page.IsEmpty() || has_floor_) return;
    if (!barriers_.IsEmpty() && !page.Meets({barriers_.min, barriers_.max})) {
      job_.Remark("the walls are all off the page, so the floor is the box around them");
      return;
    }
    job_.AddUsualFloor({CornersOf(page)});
    const auto is_on_page = [&](Point point) { return page.Meets({point, point}, tolerance_); };
    if (!barriers_.IsEmpty() && !(is_on_page(barriers_.min) && is_on_page(barriers_.max)))
      job_.Remark("the floor is the page, and some walls reach past it");
  }

 private:
  // Rounded to about a billionth of the drawing, so that ends which were drawn at one place still
  // meet after different sums and transforms.
  absl::StatusOr<std::vector<Polyline>> Flatten(const Figure& figure) {
    const double most_chords = job_.options().curve_tolerance ? kInfinity : kUsualMostChords;
    SKULK_ASSIGN_OR_RETURN(std::vector<Polyline> lines,
                           figure.path.Flatten(tolerance_, vertices_, most_chords));
    const auto rounded = [&](double value) {
      return std::round(value * steps_per_unit_) / steps_per_unit_ + 0.0;
    };
    for (Polyline& line : lines) {
      for (Point& point : line) point = {rounded(point.x), rounded(point.y)};
      line.erase(std::ranges::unique(line).begin(), line.end());
    }
    std::erase_if(lines, [](const Polyline& line) { return line.size() < 2; });
    return lines;
  }

  absl::Status AddPaint(const Figure& figure, Role role, const std::vector<Polyline>& lines,
                        bool is_fill) {
    if (role == Role::kNone) return absl::OkStatus();
    if (role == Role::kPoint) {
      Polyline all;
      for (const Polyline& line : lines) all.insert(all.end(), line.begin(), line.end());
      return Add(figure, role, std::move(all));
    }
    if (role == Role::kRoute || (IsBarrier(role) && !is_fill)) {
      for (const Polyline& line : lines) {
        if (IsBarrier(role) && !figure.stroke.empty()) NoteStroke(figure);
        SKULK_RETURN_IF_ERROR(Add(figure, role, line));
      }
      return absl::OkStatus();
    }
    std::vector<Ring> rings;
    for (const Polyline& line : lines) {
      if (Ring ring = SimplifyRing(line); ring.size() > 2 && (is_fill || IsLoop(line)))
        rings.push_back(std::move(ring));
    }
    std::vector<Polygon> polygons;
    if (rings.size() == 1 && figure.fill_rule == plans::FillRule::kNonZero) {
      // That is how a level fills a ring anyway.
      polygons.push_back({std::move(rings[0])});
    } else {
      SKULK_ASSIGN_OR_RETURN(polygons, filler_.Fill(rings, figure.fill_rule));
    }
    for (Polygon& polygon : polygons) {
      if (role == Role::kWall) NoteSolid(figure, polygon);
      has_floor_ |= role == Role::kFloor;
      SKULK_RETURN_IF_ERROR(Add(figure, role, std::move(polygon)));
    }
    return absl::OkStatus();
  }

  void NoteStroke(const Figure& figure) {
    widest_stroke_ = std::max(widest_stroke_, figure.stroke_width);
    if (figure.is_dashed) job_.Remark("dashed strokes are taken as unbroken");
  }

  // It is more likely a room or a background than a wall.
  void NoteSolid(const Figure& figure, const Polygon& polygon) {
    const Box& page = drawing_.page;
    if (page.IsEmpty() || figure.fill.empty() || Area(polygon) < page.Width() * page.Height() / 4)
      return;
    job_.Remark(fmt::format(
        "a filled shape makes a solid wall of over a quarter of the page; if it is not one, ignore "
        "\"fill:{}\"",
        figure.fill));
  }

  absl::Status Add(const Figure& figure, Role role, ImportedShape shape) {
    if (IsBarrier(role)) {
      for (const Point point : PointsOf(shape)) barriers_.Add(point);
    }
    if (role < Role::kDoor || role == Role::kFloor) return job_.Add(role, std::move(shape));
    const auto [owner, name] = parts_.OwnerOf(figure, role);
    const bool joins = std::exchange(last_owners_[role], owner) == owner &&
                       (role == Role::kDoor || role == Role::kRegion);
    return job_.Add(role, std::move(shape), {.name = name, .joins = joins});
  }

  const Drawing& drawing_;
  const Parts& parts_;
  ImportJob& job_;
  plans::Filler filler_;
  double tolerance_ = 0;
  double steps_per_unit_ = 1;
  int64_t vertices_ = 0;
  std::map<Role, int32_t> last_owners_;
  Box barriers_;
  double widest_stroke_ = 0;
  bool has_floor_ = false;
  bool left_out_hidden_ = false;
};

}  // namespace

bool Recognises(const Specimen& specimen) {
  if (IsGzip(specimen.bytes)) {
    std::string head = GzipHead(specimen.bytes);
    std::erase(head, '\0');  // Of UTF-16.
    return head.find("<svg") != std::string::npos || head.find(":svg ") != std::string::npos;
  }
  // An entity's text may hold tags, which then come before the root.
  return specimen.root_element == "svg" ||
         (!specimen.root_element.empty() &&
          specimen.text.substr(0, 4096).find("<!DOCTYPE svg") != std::string_view::npos);
}

absl::Status Read(const Specimen& /*specimen*/, ImportJob& job) {
  Library library(job);
  SKULK_ASSIGN_OR_RETURN(const Element root, library.RootOf(job.bundle().main()));
  SKULK_ASSIGN_OR_RETURN(const Drawing drawing, Draw(root, library, job));
  if (std::ranges::all_of(drawing.figures,
                          [](const Figure& each) { return each.path.IsEmpty(); })) {
    if (!drawing.figures.empty()) return drawing.figures[0].obstacle;
    return InvalidArgument(
        "the drawing has no shapes; if the plan is an image within it, import that as a PNG");
  }
  Parts parts(drawing, job);
  SKULK_RETURN_IF_ERROR(parts.Declare());
  SKULK_RETURN_IF_ERROR(job.Decide());

  job.frame().y_down = true;
  if (drawing.is_in_pixels) job.frame().units = "px";
  Builder builder(drawing, parts, job);
  for (const Figure& figure : drawing.figures) {
    if (const absl::Status status = builder.AddFigure(figure); !status.ok()) {
      const auto [document, node] = drawing.instances[figure.instance].element;
      return Within(document->PlaceOf(node) + ": ", status);
    }
  }
  builder.Finish();
  return absl::OkStatus();
}

}  // namespace skulk::svg
