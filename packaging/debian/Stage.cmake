# Run by CPack on the installed files: adds the service, and what Debian's policy asks for.
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(readable FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})

function(compress)
  execute_process(COMMAND gzip -9n ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(add_papers root package)
  set(folder "${root}/usr/share/doc/${package}")
  # The copyright file points to the system's copy.
  file(REMOVE "${folder}/LICENSE")
  configure_file("${here}/${package}.copyright" "${folder}/copyright" COPYONLY ${readable})
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  configure_file("${here}/changelog.in" "${folder}/changelog" @ONLY ${readable})
  compress("${folder}/changelog")
endfunction()

set(root "${CPACK_TEMPORARY_DIRECTORY}/programs")
add_papers("${root}" skulk)
add_papers("${CPACK_TEMPORARY_DIRECTORY}/development" libskulk-dev)

file(COPY "${here}/skulkd.service" DESTINATION "${root}/lib/systemd/system" ${readable})
file(COPY "${here}/skulkd.toml" DESTINATION "${root}/etc/skulk" ${readable})
file(RENAME "${root}/usr/share/zsh/site-functions" "${root}/usr/share/zsh/vendor-completions")
file(GLOB pages "${root}/usr/share/man/man1/*.1")
compress(${pages})
