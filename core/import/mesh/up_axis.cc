#include "core/import/mesh/up_axis.h"

#include <fmt/format.h>

#include <numeric>

namespace skulk::meshes {
namespace {

template <typename Visit>
void ForEachTriangle(const Model& model, Visit visit) {
  for (const Piece& piece : model.pieces) {
    const Geometry& geometry = model.geometries[piece.geometry];
    const auto at = [&](uint32_t index) { return piece.transform(geometry.vertices[index]); };
    for (const auto [a, b, c] : geometry.triangles) visit(at(a), at(b), at(c));
  }
}

// The area that faces along an axis, in each tenth of the scene's extent along it.
class Profile {
 public:
  Profile(double low, double extent) : low_(low), extent_(extent) {}

  // The area is negative if it faces backwards.
  void Add(double position, double area) {
    // These two also turn a NaN into a number.
    const double tenth = std::fmin(std::fmax(10 * (position - low_) / extent_, 0), 9);
    (area > 0 ? forwards_ : backwards_)[static_cast<size_t>(tenth)] += std::abs(area);
  }

  // A slab counts once, though it has two sides.
  double Within(size_t first, size_t end) const {
    const auto sum = [&](const Tenths& areas) {
      return std::accumulate(areas.begin() + first, areas.begin() + end, 0.0);
    };
    return std::max(sum(forwards_), sum(backwards_));
  }
  double Most() const {
    return std::max(std::ranges::max(forwards_), std::ranges::max(backwards_));
  }

 private:
  using Tenths = std::array<double, 10>;

  double low_;
  double extent_;
  Tenths forwards_{};
  Tenths backwards_{};
};

struct Extent {
  Vec3 low;
  Vec3 size;
};

Extent ExtentOf(const Model& model) {
  Box xy;
  Box xz;
  ForEachTriangle(model, [&](Vec3 a, Vec3 b, Vec3 c) {
    for (const Vec3& corner : {a, b, c}) {
      xy.Add({corner.x, corner.y});
      xz.Add({corner.x, corner.z});
    }
  });
  if (xy.IsEmpty()) return {};
  return {{xy.min.x, xy.min.y, xz.min.y}, {xy.Width(), xy.Height(), xz.Height()}};
}

// Being flattest along z is not enough: so is a tall or narrow house, whose outer wall would pass
// for a base.
bool PlainlyHasZUp(const Model& model, const Extent& extent) {
  const auto [low, size] = extent;
  const auto [breadth, length] = std::minmax(size.x, size.y);
  const bool is_flat = breadth > 1.5 * size.z;
  const bool is_corridor = length > 3 * std::max(breadth, size.z);
  if (!is_flat && !is_corridor) return false;
  Profile y(low.y, size.y);
  Profile z(low.z, size.z);
  ForEachTriangle(model, [&](Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = Cross3(b - a, c - a) * 0.5;
    const Vec3 middle = (a + b + c) * (1.0 / 3);
    y.Add(middle.y, normal.y);
    z.Add(middle.z, normal.z);
  });
  const double y_plan = size.x * size.z;
  const double z_plan = size.x * size.y;
  const bool has_y_floor = y.Most() > y_plan / 2;
  const bool has_z_base = z.Within(0, 5) > 0.45 * z_plan;
  // With y up, it would have a roof and lack a whole side.
  const bool is_open_to_z = z.Within(5, 10) < z_plan / 3 && y.Within(9, 10) > y_plan / 2;
  if (!is_flat) {
    const bool is_shaft = size.y > size.x && !has_y_floor;
    return has_z_base && (is_open_to_z || is_shaft);
  }
  if (z.Within(0, 10) <= y.Within(0, 10) / 2) return false;
  const bool is_too_thin = breadth > 8 * size.z;
  return !has_y_floor || (has_z_base && is_open_to_z) ||
         (is_too_thin && z.Within(0, 10) > 0.45 * z_plan);
}

}  // namespace

ImportOptions::Up UpOf(const Model& model, ImportJob& job) {
  using enum ImportOptions::Up;
  if (job.options().up != kUnknown) return job.options().up;
  const Extent extent = ExtentOf(model);
  const bool seems_z = PlainlyHasZUp(model, extent);
  if (model.has_up_axis) {
    if (seems_z) job.Remark("y is up in glTF, but this scene seems to have z up; try --up z");
    return kY;
  }
  // Its size lets the user see a wrong guess at once.
  const auto [x, y, z] = extent.size;
  if (seems_z) {
    job.Remark(
        fmt::format("z is taken to be up, by the scene's shape, so it is {:.4g} by {:.4g} and "
                    "{:.4g} high; if y is up, give --up y",
                    x, y, z));
    return kZ;
  }
  job.Remark(
      fmt::format("y is taken to be up, as usual for OBJ, so the scene is {:.4g} by {:.4g} and "
                  "{:.4g} high; if z is up, give --up z",
                  x, z, y));
  return kY;
}

}  // namespace skulk::meshes
