find_path(CLIPPER_INCLUDE_DIR polyclipping/clipper.hpp REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)

target_sources(skulk_import PRIVATE
  areas.cc barriers.cc casting.cc clipping.cc ear_clipping.cc flatten.cc formats.cc gltf.cc
  gltf_data.cc gltf_geometry.cc gltf_scene.cc gltf_transforms.cc lines.cc markers.cc obj.cc
  placing.cc slices.cc slivers.cc soup.cc storey.cc surfaces.cc terraces.cc up_axis.cc)
target_include_directories(skulk_import SYSTEM PRIVATE "${CLIPPER_INCLUDE_DIR}")
target_link_libraries(skulk_import PRIVATE "${CLIPPER_LIBRARY}")
