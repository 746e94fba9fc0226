# Run as a script with CORE (the folder of sources) and OUTPUT (the C++ file to write).
file(GLOB_RECURSE sources RELATIVE "${CORE}" "${CORE}/*.cc" "${CORE}/*.h")
list(SORT sources)
set(listing "")
foreach(source IN LISTS sources)
  file(SHA256 "${CORE}/${source}" digest)
  string(APPEND listing "${source} ${digest}\n")
endforeach()
string(SHA256 version "${listing}")
string(SUBSTRING "${version}" 0 16 version)
file(WRITE "${OUTPUT}" "#include \"core/base/engine_version.h\"
std::string_view skulk::EngineVersion() { return \"${version}\"; }
")
