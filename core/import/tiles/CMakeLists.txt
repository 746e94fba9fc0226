target_sources(skulk_import
  PRIVATE choosing.cc curves.cc formats.cc ldtk.cc ldtk_project.cc ldtk_worlds.cc tiled.cc
          tiled_builder.cc tiled_data.cc tiled_element.cc tiled_geometry.cc tiled_parts.cc
          tiled_reader.cc)
target_link_libraries(skulk_import PRIVATE PkgConfig::zstd)
