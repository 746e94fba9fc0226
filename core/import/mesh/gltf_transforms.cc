#include "core/import/mesh/gltf_transforms.h"

#include "core/base/status.h"

namespace skulk::meshes {
namespace {

// As long as `usual`.
std::vector<double> NumbersOr(const JsonCursor& list, std::vector<double> usual) {
  const std::vector<JsonCursor> items = list.Items();
  if (items.size() == usual.size()) {
    std::ranges::transform(items, usual.begin(), &JsonCursor::Number);
  } else if (list) {
    list.Fail(fmt::format("expected {} numbers", usual.size()));
  }
  return usual;
}

Transform Composed(const double* translation, const double* rotation, const double* scale) {
  const auto [x, y, z, w] = std::tuple(rotation[0], rotation[1], rotation[2], rotation[3]);
  // Rounding leaves a quaternion not quite of length 1.
  const double squared = x * x + y * y + z * z + w * w;
  const double k = squared > 0 ? 2 / squared : 0;
  return {Vec3{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)} * scale[0],
          Vec3{k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)} * scale[1],
          Vec3{k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)} * scale[2],
          {translation[0], translation[1], translation[2]}};
}

}  // namespace

Transform FromMatrix(const double* m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

Transform LocalTransformOf(const JsonCursor& node) {
  if (node["matrix"]) return FromMatrix(NumbersOr(node["matrix"], std::vector<double>(16)).data());
  return Composed(NumbersOr(node["translation"], {0, 0, 0}).data(),
                  NumbersOr(node["rotation"], {0, 0, 0, 1}).data(),
                  NumbersOr(node["scale"], {1, 1, 1}).data());
}

std::vector<Transform> InstancesOf(const JsonCursor& node, GltfData& data,
                                   const absl::Status& status) {
  const JsonCursor attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  const std::array<std::pair<std::string, std::vector<double>>, 3> usual = {
      {{"TRANSLATION", {0, 0, 0}}, {"ROTATION", {0, 0, 0, 1}}, {"SCALE", {1, 1, 1}}}};
  std::array<std::vector<double>, 3> given;
  std::optional<size_t> count;
  for (size_t k = 0; k < 3; ++k) {
    const auto& [key, value] = usual[k];
    if (!attributes[key]) continue;
    given[k] = data.Numbers(attributes[key], value.size());
    const size_t found = given[k].size() / value.size();
    if (count.value_or(found) != found) attributes.Fail("their counts differ");
    count = found;
  }
  if (count.value_or(1) > kMaxNodes) {
    attributes.Check(TooLarge(": it has more than the limit of {} instances", kMaxNodes));
  }
  if (!status.ok()) return {};
  std::vector<Transform> instances(count.value_or(1));
  for (size_t i = 0; i < instances.size(); ++i) {
    const auto of = [&](size_t k) {
      return given[k].empty() ? usual[k].second.data() : &given[k][i * usual[k].second.size()];
    };
    instances[i] = Composed(of(0), of(1), of(2));
  }
  return instances;
}

}  // namespace skulk::meshes
