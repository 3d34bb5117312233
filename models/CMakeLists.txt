# The bundled models, built by hopsim's own compiler, with their sources, platforms and scenarios.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.c)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.h)
file(GLOB csp_models CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} csp/*.occ)
file(GLOB kits CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} queue/* generate/*)
file(GLOB platforms CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../platforms/*.yaml ../platforms/simgrid/*.xml)
file(GLOB scenarios CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE header_paths)
list(APPEND header_paths ${CMAKE_CURRENT_SOURCE_DIR}/queue/task_queue.h ${CMAKE_CURRENT_SOURCE_DIR}/queue/task_queue.c)

set(parts ${PROJECT_BINARY_DIR}/lib/hopsim)
set(shared ${PROJECT_BINARY_DIR}/share/hopsim)
file(GLOB library_headers ${PROJECT_SOURCE_DIR}/include/*.h)
list(APPEND library_headers ${parts}/include/mpi.h)
file(MAKE_DIRECTORY ${parts}/models)

foreach(source ${sources})
  cmake_path(GET source STEM name)
  # $<TARGET_FILE> in a command orders the build, but does not rerun the command whenever hopsim is relinked.
  # The empty prefix makes reports say models/NAME.c wherever the checkout was.
  add_custom_command(
    OUTPUT ${parts}/models/${name}
    COMMAND $<TARGET_FILE:hopsim_cli> cc -O2 -std=c99 -Wall -Wextra -Wshadow $<$<BOOL:${HOPSIM_WERROR}>:-Werror>
            -fdebug-prefix-map=${PROJECT_SOURCE_DIR}/= -fdebug-prefix-map=${PROJECT_BINARY_DIR}/=
            -gno-record-gcc-switches ${PROJECT_SOURCE_DIR}/${source} -o ${parts}/models/${name}
            "-Wl,-rpath,$ORIGIN/../.."
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} ${header_paths} ${library_headers} ${parts}/program.ld
            hopsim_counter hopsim_runtime
    COMMENT "Building model ${name}"
    VERBATIM COMMAND_EXPAND_LISTS)
  list(APPEND programs ${parts}/models/${name})
  install(PROGRAMS ${parts}/models/${name} DESTINATION lib/hopsim/models)
  # An installed model must not look for libraries in the build tree.
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/hopsim/models/${name}\"
                     NEW_RPATH [[$ORIGIN/../..]])")
endforeach()

foreach(file ${sources} ${headers} ${csp_models} ${kits} ${platforms} ${scenarios})
  add_custom_command(OUTPUT ${shared}/${file} DEPENDS ${PROJECT_SOURCE_DIR}/${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${shared}/${file} VERBATIM)
  list(APPEND copies ${shared}/${file})
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION share/hopsim/${folder})
endforeach()

add_custom_target(hopsim_models ALL DEPENDS ${programs} ${copies})
