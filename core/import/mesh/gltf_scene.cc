#include "core/import/mesh/gltf_scene.h"

#include <nlohmann/json.hpp>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/limits.h"
#include "core/import/mesh/gltf_geometry.h"
#include "core/import/mesh/gltf_transforms.h"

namespace skulk::meshes {
namespace {

std::string NameOf(const JsonCursor& thing) {
  const nlohmann::json& name = thing["name"].json();
  return name.is_string() ? std::string(Trim(name.get_ref<const std::string&>()).substr(0, 1000))
                          : "";
}

std::vector<double> NumbersIn(const JsonCursor& list) {
  std::vector<double> numbers;
  std::ranges::transform(list.Items(), std::back_inserter(numbers), &JsonCursor::Number);
  return numbers;
}

// For a reference that is no reason to refuse the file. It may be written as 1.0.
std::optional<size_t> IndexIfAny(const JsonCursor& reference, const GltfList& list) {
  const double number = reference.json().is_number() ? reference.Number() : -1;
  if (!IsIndex(number, list.size())) return std::nullopt;
  return static_cast<size_t>(number);
}

class SceneReader {
 public:
  SceneReader(const JsonCursor& root, const absl::Status& status,
              std::optional<std::string_view> binary, ImportJob& job)
      : root_(root),
        status_(status),
        job_(job),
        data_(root, status, binary, job),
        nodes_(root["nodes"]),
        meshes_(root["meshes"]),
        materials_(root["materials"]),
        skins_(root["skins"]),
        shapes_(root["extensions"]["OMI_physics_shape"]["shapes"]) {}

  absl::StatusOr<Model> Read() {
    for (size_t i = 0; i < skins_.size(); ++i) {
      for (const size_t joint : IndicesIn(skins_[i]["joints"])) joints_.try_emplace(joint);
    }
    SKULK_ASSIGN_OR_RETURN(const std::vector<size_t> roots, Roots());
    for (const size_t index : roots) Visit(index, kNoIndex, Transform());
    for (const Skinned& each : skinned_) {
      if (status_.ok()) PlaceSkinned(each);
    }
    if (absl::IsNotFound(status_)) data_.AskForEveryBuffer();
    SKULK_RETURN_IF_ERROR(status_);
    if (root_["extensions"]["CESIUM_RTC"]) job_.Remark("positions are from its CESIUM_RTC centre");
    model_.has_up_axis = true;
    return std::move(model_);
  }

 private:
  struct Skinned {
    size_t index = 0;  // Of its node in the file.
    size_t mesh = 0;
    uint32_t node = 0;
    Transform world;
  };

  // Those of the scene that is picked, or with no scenes the nodes that have no parent.
  absl::StatusOr<std::vector<size_t>> Roots() {
    const GltfList scenes(root_["scenes"]);
    const std::string pick = Lower(Trim(job_.options().pick));
    std::optional<size_t> named;
    std::optional<size_t> numbered;
    std::string choices;
    for (size_t i = 0; i < scenes.size(); ++i) {
      const std::string name = NameOf(scenes[i]);
      if (!named && Lower(name) == pick) named = i;
      if (std::to_string(i) == pick) numbered = i;
      const std::string value = name.empty() ? std::to_string(i) : name;
      if (scenes.size() > 1) job_.OfferPick(value, fmt::format("scene {}", i));
      if (i < 12) choices += (i > 0 ? ", " : "") + Quoted(value);
    }
    std::optional<size_t> scene = named ? named : numbered;
    if (!pick.empty() && !scene) {
      return FailedPrecondition("pick: no scene is {}; the file has {}",
                                Quoted(job_.options().pick), choices.empty() ? "none" : choices);
    }
    if (scenes.size() == 0) return Orphans();
    if (pick.empty()) {
      scene = root_["scene"] ? scenes.IndexIn(root_["scene"]) : 0;
      if (scenes.size() > 1) {
        job_.Remark(fmt::format("of its {} scenes the {} is taken; pick chooses from {}",
                                scenes.size(), root_["scene"] ? "default" : "first", choices));
      }
    }
    return IndicesIn(scenes[scene.value_or(0)]["nodes"]);
  }

  std::vector<size_t> IndicesIn(const JsonCursor& list) const {
    std::vector<size_t> indices;
    for (const JsonCursor& each : list.Items()) {
      if (const std::optional<size_t> index = nodes_.IndexIn(each)) indices.push_back(*index);
    }
    return indices;
  }

  std::vector<size_t> Orphans() const {
    std::vector<bool> is_child(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      for (const size_t child : IndicesIn(nodes_[i]["children"])) is_child[child] = true;
    }
    std::vector<size_t> orphans;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!is_child[i]) orphans.push_back(i);
    }
    return orphans;
  }

  void Visit(size_t index, uint32_t parent, const Transform& outer) {
    const JsonCursor& node = nodes_[index];
    if (std::ranges::count(ancestors_, index) > 0) node.Fail("it is its own ancestor");
    if (std::ssize(ancestors_) == kMaxNesting) {
      node.Check(TooLarge(": nodes nest deeper than the limit of {}", kMaxNesting));
    }
    // The specification allows a node one parent, but some exporters share them.
    if (std::ssize(model_.nodes) ==
        std::min(kMaxNodes, static_cast<int64_t>(nodes_.size()) + kMaxParts)) {
      node.Check(TooLarge(": the scene has more than the limit of {} nodes", model_.nodes.size()));
    }
    if (!status_.ok()) return;
    const Transform world = outer * LocalTransformOf(node);
    const size_t mesh = node["mesh"] ? meshes_.IndexIn(node["mesh"]).value_or(kNoIndex) : kNoIndex;
    const bool has_mesh = mesh != kNoIndex;
    std::string name = NameOf(node);
    if (name.empty() && has_mesh) name = NameOf(meshes_[mesh]);
    const bool is_named = !name.empty();
    const PartId part =
        job_.catalogue().Declare("node", is_named ? name : fmt::format("#{}", index));

    const JsonCursor extensions = node["extensions"];
    const JsonCursor visible = extensions["KHR_node_visibility"]["visible"];
    const bool is_hidden =
        (visible && !visible.Flag()) || (parent != kNoIndex && model_.nodes[parent].is_hidden);
    if (is_hidden) job_.catalogue().MarkHidden(part);
    const JsonCursor body = extensions["OMI_physics_body"];
    const std::optional<size_t> shape =
        IndexIfAny(body[body["collider"] ? "collider" : "trigger"]["shape"], shapes_);
    const bool has_shape = !has_mesh && shape;
    const std::vector<size_t> children = IndicesIn(node["children"]);
    const bool is_empty = is_named && !has_mesh && children.empty() && !node["camera"] && !body &&
                          !extensions["OMI_collider"] && !extensions["KHR_lights_punctual"] &&
                          !joints_.contains(index);
    const auto id = static_cast<uint32_t>(model_.nodes.size());
    model_.nodes.push_back(
        {parent, part, world.origin, is_empty, has_shape || node["skin"], is_hidden});
    if (joints_.contains(index)) joints_[index] = world;

    if (has_mesh && node["skin"]) {
      skinned_.push_back({index, mesh, id, world});
    } else if (has_mesh) {
      const std::vector<Piece>& pieces = PiecesOf(mesh, node["weights"]);
      for (const Transform& instance : InstancesOf(node, data_, status_)) {
        if (status_.ok()) Place(pieces, id, world * instance);
      }
    }
    if (!has_mesh && shape) PlaceShape(shapes_[*shape], id, world);
    ancestors_.push_back(index);
    for (const size_t child : children) {
      if (status_.ok()) Visit(child, id, world);
    }
    ancestors_.pop_back();
  }

  // Not yet placed. A mesh is read once for each set of weights, however many nodes use it.
  const std::vector<Piece>& PiecesOf(size_t mesh, const JsonCursor& node_weights) {
    const auto [found, is_new] = read_.try_emplace({mesh, NumbersIn(node_weights)});
    if (is_new) found->second = ReadMesh(mesh, node_weights, {});
    return found->second;
  }

  std::vector<Piece> ReadMesh(size_t mesh, const JsonCursor& node_weights,
                              std::span<const Transform> joints) {
    const std::vector<double> weights =
        NumbersIn(node_weights ? node_weights : meshes_[mesh]["weights"]);
    std::vector<Piece> pieces;
    for (const JsonCursor& primitive : meshes_[mesh]["primitives"].Items()) {
      Piece piece = {.geometry = static_cast<uint32_t>(model_.geometries.size())};
      primitive.Check(Within(": ", job_.Expand(sizeof(Geometry) + sizeof(Piece))));
      if (!status_.ok()) break;
      model_.geometries.push_back(ReadPrimitive(primitive, weights, joints, data_));
      if (const std::optional<size_t> material = IndexIfAny(primitive["material"], materials_)) {
        const std::string name = NameOf(materials_[*material]);
        if (!name.empty()) piece.material = job_.catalogue().Declare("material", name);
      }
      pieces.push_back(piece);
    }
    return pieces;
  }

  // Only its joints move a skinned mesh, but its node still says whether its faces are turned over.
  void PlaceSkinned(const Skinned& skinned) {
    const JsonCursor& node = nodes_[skinned.index];
    const Transform mirror = {.x = {skinned.world.Mirrors() ? -1.0 : 1.0, 0, 0}};
    std::vector<Transform> joints = JointsOf(node["skin"]);
    for (Transform& joint : joints) joint = mirror * joint;
    Place(ReadMesh(skinned.mesh, node["weights"], joints), skinned.node,
          joints.empty() ? skinned.world : mirror);
  }

  // From the mesh to the world, by each joint. Empty if the scene lacks any of them.
  std::vector<Transform> JointsOf(const JsonCursor& reference) {
    const std::optional<size_t> index = IndexIfAny(reference, skins_);
    if (!index) return {};
    const JsonCursor& skin = skins_[*index];
    const std::vector<size_t> nodes = IndicesIn(skin["joints"]);
    skin.Check(Within(": ", job_.Expand(static_cast<int64_t>(nodes.size() * sizeof(Transform)))));
    std::vector<Transform> joints;
    joints.reserve(nodes.size());
    for (const size_t node : nodes) {
      const std::optional<Transform>& world = joints_[node];
      if (!world) return {};
      joints.push_back(*world);
    }
    const JsonCursor inverses = skin["inverseBindMatrices"];
    if (!inverses) return joints;
    const std::vector<double> numbers = data_.Numbers(inverses, 16);
    if (numbers.size() < 16 * joints.size()) inverses.Fail("there are fewer than there are joints");
    for (size_t i = 0; i < joints.size() && status_.ok(); ++i) {
      joints[i] = joints[i] * FromMatrix(&numbers[16 * i]);
    }
    return joints;
  }

  void PlaceShape(const JsonCursor& shape, uint32_t node, const Transform& world) {
    // Colliders are an extra, so one that is not understood is no reason to refuse the file.
    if (!shape["type"].json().is_string()) return;
    const std::string type = shape["type"].Text();
    const JsonCursor details = shape[type];
    if (const std::optional<size_t> mesh = IndexIfAny(details["mesh"], meshes_)) {
      Place(PiecesOf(*mesh, details["weights"]), node, world);
      return;
    }
    model_.geometries.push_back(ReadCollider(type, details));
    Place({{.geometry = static_cast<uint32_t>(model_.geometries.size() - 1)}}, node, world);
  }

  void Place(const std::vector<Piece>& pieces, uint32_t node, const Transform& transform) {
    for (const Piece& piece : pieces) {
      const Geometry& geometry = model_.geometries[piece.geometry];
      triangles_ += std::ssize(geometry.triangles) + std::ssize(geometry.lines);
      if (triangles_ > kMaxTriangles || std::ssize(model_.pieces) == kMaxNodes) {
        root_["nodes"].Check(
            TooLarge(": they place more than the limit of {} triangles or {} meshes", kMaxTriangles,
                     kMaxNodes));
        return;
      }
      model_.pieces.push_back({node, piece.geometry, piece.material, transform});
    }
  }

  JsonCursor root_;
  const absl::Status& status_;
  ImportJob& job_;
  GltfData data_;
  GltfList nodes_;
  GltfList meshes_;
  GltfList materials_;
  GltfList skins_;
  GltfList shapes_;
  std::map<size_t, std::optional<Transform>> joints_;  // In the world, once they are visited.
  std::vector<Skinned> skinned_;
  std::vector<size_t> ancestors_;
  std::map<std::pair<size_t, std::vector<double>>, std::vector<Piece>> read_;
  int64_t triangles_ = 0;
  Model model_;
};

}  // namespace

absl::StatusOr<Model> ReadGltfScene(const JsonCursor& root, const absl::Status& status,
                                    std::optional<std::string_view> binary, ImportJob& job) {
  return SceneReader(root, status, binary, job).Read();
}

}  // namespace skulk::meshes
