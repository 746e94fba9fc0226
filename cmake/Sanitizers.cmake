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

# ThreadSanitizer cannot see the locks inside Debian's TBB, and would report every parallel loop.
if(SKULK_SANITIZERS STREQUAL "thread")
  foreach(header blocked_range enumerable_thread_specific global_control parallel_for partitioner
                 task_arena task_scheduler_observer)
    file(CONFIGURE OUTPUT "plain_threads/oneapi/tbb/${header}.h"
      CONTENT "#include \"tests/sanitizers/plain_threads.h\"\n")
  endforeach()
  include_directories("${PROJECT_BINARY_DIR}/plain_threads")
endif()
