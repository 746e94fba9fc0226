# Compiler and linker settings for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Most of a file's time goes on its headers, so files are compiled in batches. No two files of a
# target may therefore give one name to different things.
option(CMAKE_UNITY_BUILD "Compile the files of each target in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
# Or the batches' own paths would keep checkouts from sharing a compiler cache.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# A fused multiply-add would round differently from one processor to the next.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-missing-field-initializers)
# Each shared library that is loaded adds to the time that every command takes.
add_link_options(LINKER:--as-needed)

# A static library skulk_NAME whose headers are included from the project's root.
function(skulk_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(skulk_${name} STATIC ${arg_SOURCES})
  target_include_directories(skulk_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(skulk_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
