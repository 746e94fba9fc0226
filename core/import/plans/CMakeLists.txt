# Debian keeps its module for GeographicLib off CMake's path.
find_library(GEOGRAPHIC_LIB NAMES GeographicLib Geographic REQUIRED)

target_sources(skulk_import PRIVATE
  filler.cc formats.cc mentions.cc openings.cc uvtt.cc
  geojson/features.cc geojson/geojson.cc geojson/parts.cc geojson/projection.cc geojson/storeys.cc
  svg/colours.cc svg/css.cc svg/document.cc svg/drawing.cc svg/gzip.cc svg/parts.cc svg/path.cc
  svg/selector.cc svg/shapes.cc svg/style.cc svg/svg.cc svg/values.cc)
target_link_libraries(skulk_import PRIVATE "${GEOGRAPHIC_LIB}")
