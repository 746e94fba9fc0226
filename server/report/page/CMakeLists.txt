skulk_library(page
  SOURCES page.cc
  PUBLIC skulk_jobs)
