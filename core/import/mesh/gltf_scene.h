// The nodes of a glTF file's scene, and the meshes that they place.
#pragma once

#include "core/formats/json_cursor.h"
#include "core/import/mesh/model.h"

namespace skulk::meshes {

// `status` is the cursor's, and `binary` a GLB's second chunk.
absl::StatusOr<Model> ReadGltfScene(const JsonCursor& root, const absl::Status& status,
                                    std::optional<std::string_view> binary, ImportJob& job);

}  // namespace skulk::meshes
