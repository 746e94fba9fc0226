include("${PROJECT_SOURCE_DIR}/cmake/FrontEnd.cmake")

# Each has a folder under web/, and gives a function such as ReportFrontEnd.
foreach(name Check Episode Match Report)
  string(TOLOWER ${name} folder)
  set(styles web/kit/kit.css web/kit/layout.css web/${folder}/${folder}.css)
  if(name STREQUAL Report)
    list(APPEND styles web/check/check.css)
  endif()
  skulk_front_end(${folder}_front_end.cc
    FUNCTION ${name}FrontEnd
    BODY web/kit/opening.html
    STYLES ${styles}
    SCRIPT web/${folder}/main.js)
  list(APPEND front_ends "${CMAKE_CURRENT_BINARY_DIR}/${folder}_front_end.cc")
endforeach()

skulk_library(page
  SOURCES belief_film.cc check_page.cc document.cc drawing.cc episode_page.cc hider_data.cc
          level_data.cc map_data.cc message_data.cc page.cc rehearsal.cc replay_data.cc
          spread_sample.cc troupe.cc match_page.cc traits.cc ${front_ends}
  PUBLIC skulk_matches nlohmann_json::nlohmann_json
  PRIVATE skulk_json skulk_report absl::strings ZLIB::ZLIB)
