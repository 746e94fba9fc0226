# Instruments the targets that are declared after this file is included.
set(SKULK_SANITIZERS "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
if(NOT SKULK_SANITIZERS)
  return()
endif()

add_compile_options(-fsanitize=${SKULK_SANITIZERS} -fno-sanitize-recover=all -O1 -g1)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${SKULK_SANITIZERS})
# As a shared library beside ASan, GCC's UBSan ignores log_path.
add_link_options("$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")

if(SKULK_SANITIZERS STREQUAL "thread")
  # ThreadSanitizer cannot see the locks inside Debian's TBB, and would report every parallel loop.
  foreach(header blocked_range enumerable_thread_specific global_control parallel_for partitioner
                 task_arena task_scheduler_observer)
    file(CONFIGURE OUTPUT "stand_ins/oneapi/tbb/${header}.h"
      CONTENT "#include \"tests/sanitizers/plain_threads.h\"\n")
  endforeach()
  # Under it, this header gives a map members that it lacks in Debian's compiled Protobuf.
  file(CONFIGURE OUTPUT stand_ins/google/protobuf/map_field.h CONTENT [[
#pragma GCC system_header
#pragma push_macro("__SANITIZE_THREAD__")
#undef __SANITIZE_THREAD__
#include_next <google/protobuf/map_field.h>
#pragma pop_macro("__SANITIZE_THREAD__")
]])
  include_directories("${PROJECT_BINARY_DIR}/stand_ins")
endif()
