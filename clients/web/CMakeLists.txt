# The playground's four files, which skulkd embeds.
find_program(SKULK_ESBUILD esbuild REQUIRED)
set(folder "${PROJECT_BINARY_DIR}/playground")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* styles/* levels/*
     "${PROJECT_SOURCE_DIR}/server/report/page/web/kit/*")
add_custom_command(
  OUTPUT "${folder}/index.html" "${folder}/playground.js" "${folder}/playground.css"
         "${folder}/icon.svg"
  COMMAND "${SKULK_ESBUILD}" playground=src/main.ts playground=styles/main.css --bundle --minify
          --format=esm --target=es2022 --loader:.json=text --log-level=warning "--outdir=${folder}"
  COMMAND "${CMAKE_COMMAND}" -E copy index.html icon.svg "${folder}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${sources} index.html icon.svg "${PROJECT_SOURCE_DIR}/examples/warehouse.json"
          "${PROJECT_SOURCE_DIR}/examples/manor.txt"
  COMMENT "Bundling the playground"
  VERBATIM)
add_custom_target(
  skulk_playground DEPENDS "${folder}/index.html" "${folder}/playground.js"
                           "${folder}/playground.css" "${folder}/icon.svg")
