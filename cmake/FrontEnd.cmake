# Writes OUTPUT, a C++ file whose FUNCTION returns a page::FrontEnd: the BODY, the STYLES joined, and
# the SCRIPT with every module that it imports. All of them must be under web/ in the caller's folder.
function(skulk_front_end output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;BODY;SCRIPT" "STYLES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS web/*)
  set(writer "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteFrontEnd.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${arg_FUNCTION}" "-DBODY=${arg_BODY}"
            "-DSTYLES=${arg_STYLES}" "-DSCRIPT=${arg_SCRIPT}"
            "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${output}" -P "${writer}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS ${sources} "${writer}"
    VERBATIM)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${output}"
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
