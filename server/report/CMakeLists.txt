skulk_library(report
  SOURCES heat_map.cc level_painter.cc picture.cc
  PUBLIC skulk_jobs PkgConfig::cairo)
