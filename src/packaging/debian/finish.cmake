# Brings the installed files in line with Debian's conventions, just before they are packed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/hopsim/CHANGELOG.md ${share}/doc/hopsim/changelog)
file(GLOB pages ${share}/man/man1/*)
execute_process(COMMAND gzip -9n ${pages} ${share}/doc/hopsim/changelog COMMAND_ERROR_IS_FATAL ANY)

# d3 is made of modules, each with a notice of its own.
file(GLOB notices /usr/share/doc/node-d3*/copyright)
list(APPEND notices /usr/share/doc/libcli11-dev/copyright /usr/share/doc/nlohmann-json3-dev/copyright
     /usr/share/doc/libfmt-dev/copyright)
file(READ ${CMAKE_CURRENT_LIST_DIR}/copyright copyright)
foreach(notice IN LISTS notices)
  file(READ ${notice} text)
  string(REGEX REPLACE ".*/doc/(.*)/copyright" "\\1" package ${notice})
  string(APPEND copyright "\n======== ${package} ========\n\n${text}")
endforeach()
file(WRITE ${share}/doc/hopsim/copyright "${copyright}")

# Whatever the umask of the checkout and of this run.
execute_process(COMMAND chmod -R u+w,go-w,a+rX ${CPACK_TEMPORARY_DIRECTORY}/usr COMMAND_ERROR_IS_FATAL ANY)
