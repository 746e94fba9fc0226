# Their own libraries would bring most of the server into the fuzzers' build.
set(server_parsers access/tokens.cc matches/search_token.cc matches/token.cc models/onnx_reader.cc
                   models/onnx_tensor.cc models/onnx_writer.cc)
list(TRANSFORM server_parsers PREPEND "${PROJECT_SOURCE_DIR}/server/")
skulk_library(server_parsers
  SOURCES ${server_parsers}
  PUBLIC skulk_formats skulk_match skulk_proto
  PRIVATE onnx_proto OpenSSL::Crypto ZLIB::ZLIB)

skulk_library(fuzzed_parsers
  SOURCES level_files.cc match_token.cc parsers.cc
  PRIVATE skulk_import skulk_json skulk_server_parsers)

add_executable(replay_test replay_test.cc)
target_compile_definitions(replay_test PRIVATE SKULK_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(replay_test PRIVATE skulk_base skulk_fuzzed_parsers GTest::gmock_main)
gtest_discover_tests(replay_test DISCOVERY_MODE PRE_TEST)

# A target fuzz_NAME for each folder of seeds. They link only under the preset "fuzz".
add_library(fmt_for_clang OBJECT EXCLUDE_FROM_ALL fmt_for_clang.cc)
file(GLOB parsers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/seeds" CONFIGURE_DEPENDS seeds/*)
foreach(parser ${parsers})
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL target.cc)
  target_compile_definitions(fuzz_${parser} PRIVATE SKULK_PARSER="${parser}")
  target_link_libraries(fuzz_${parser} PRIVATE fmt_for_clang skulk_fuzzed_parsers -fsanitize=fuzzer)
  set_target_properties(fuzz_${parser} PROPERTIES UNITY_BUILD OFF)
endforeach()
