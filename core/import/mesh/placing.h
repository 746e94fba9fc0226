// How a file's three axes become the grid's plan and height, and the plan becomes the level's
// plane.
#pragma once

#include "core/import/mesh/gauge.h"
#include "core/import/mesh/model.h"

namespace skulk::meshes {

class Placing {
 public:
  // Takes the measures from the options, and sets the job's frame but for its height.
  static absl::StatusOr<Placing> Of(const Model& model, ImportJob& job);

  const Gauge& gauge() const { return gauge_; }
  // From the file's world, without rounding.
  const Transform& to_grid() const { return to_grid_; }
  // An error if it is too far out.
  absl::StatusOr<Vec3> OnGrid(Vec3 unrounded) const;
  // In the file's units, as the job takes them.
  ImportedShape InPlane(ImportedShape shape) const;

 private:
  Gauge gauge_;
  Transform to_grid_;
  double per_file_unit_ = 1;
};

}  // namespace skulk::meshes
