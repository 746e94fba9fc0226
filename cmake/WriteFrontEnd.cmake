# Run as a script by skulk_front_end(), with its arguments.
cmake_minimum_required(VERSION 3.25)

# Appends a module to `script`, after those that it imports. They share one scope there, so each
# must import by name, without renaming, and no two may declare the same name.
function(append_module path)
  file(REAL_PATH "${path}" path)
  if(path IN_LIST modules)
    return()
  endif()
  list(APPEND modules "${path}")
  cmake_path(GET path PARENT_PATH folder)
  file(READ "${path}" source)
  set(import "\nimport {[^}]*} from \"([^\"]+)\"")
  string(REGEX MATCHALL "${import}" imports "\n${source}")
  foreach(each IN LISTS imports)
    string(REGEX REPLACE "${import}" "\\1" imported "${each}")
    append_module("${folder}/${imported}")
  endforeach()
  string(REGEX REPLACE "${import};" "" source "\n${source}")
  string(REPLACE "\nexport " "\n" source "${source}")
  string(APPEND script "${source}")
  return(PROPAGATE modules script)
endfunction()

append_module("${SCRIPT}")
string(TOLOWER "${script}" lower_case)
if(lower_case MATCHES "</script|<!--")
  message(FATAL_ERROR "${SCRIPT}: ${CMAKE_MATCH_0} cannot stand in an inline script")
endif()

file(READ "${BODY}" body)
foreach(path IN LISTS STYLES)
  file(READ "${path}" source)
  string(APPEND style "${source}")
endforeach()

file(WRITE "${OUTPUT}" "#include \"server/report/page/document.h\"
namespace skulk::page {
FrontEnd ${FUNCTION}() {
  return {R\"embedded(${body})embedded\", R\"embedded(${style})embedded\",
          R\"embedded(${script})embedded\"};
}
}
")
