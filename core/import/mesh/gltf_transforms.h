// Where a glTF node puts things. An error goes to the cursor's status.
#pragma once

#include "core/import/mesh/gltf_data.h"
#include "core/import/mesh/model.h"

namespace skulk::meshes {

// Of 16 numbers, column by column.
Transform FromMatrix(const double* m);

// From the node to its parent.
Transform LocalTransformOf(const JsonCursor& node);

// From each copy of its mesh to the node. There is one unless it has EXT_mesh_gpu_instancing.
std::vector<Transform> InstancesOf(const JsonCursor& node, GltfData& data,
                                   const absl::Status& status);

}  // namespace skulk::meshes
