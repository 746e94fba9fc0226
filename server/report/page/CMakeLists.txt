include("${PROJECT_SOURCE_DIR}/cmake/FrontEnd.cmake")

skulk_front_end(report_front_end.cc
  FUNCTION ReportFrontEnd
  BODY web/kit/opening.html
  STYLES web/kit/kit.css web/kit/layout.css web/report/report.css
  SCRIPT web/report/main.js)

skulk_front_end(episode_front_end.cc
  FUNCTION EpisodeFrontEnd
  BODY web/kit/opening.html
  STYLES web/kit/kit.css web/kit/layout.css web/episode/episode.css
  SCRIPT web/episode/main.js)

skulk_front_end(match_front_end.cc
  FUNCTION MatchFrontEnd
  BODY web/kit/opening.html
  STYLES web/kit/kit.css web/kit/layout.css web/match/match.css
  SCRIPT web/match/main.js)

skulk_library(page
  SOURCES belief_film.cc document.cc drawing.cc episode_page.cc hider_data.cc level_data.cc
          map_data.cc match_page.cc message_data.cc page.cc raster.cc rehearsal.cc replay_data.cc
          spread_sample.cc troupe.cc
          "${CMAKE_CURRENT_BINARY_DIR}/episode_front_end.cc"
          "${CMAKE_CURRENT_BINARY_DIR}/match_front_end.cc"
          "${CMAKE_CURRENT_BINARY_DIR}/report_front_end.cc"
  PUBLIC skulk_matches
  PRIVATE absl::strings nlohmann_json::nlohmann_json ZLIB::ZLIB)
