# What an installation has besides the simulator: the manual, completion, and what other builds find it by.
set(share ${PROJECT_BINARY_DIR}/share)

file(MAKE_DIRECTORY ${share}/man/man1)
add_custom_command(OUTPUT ${share}/man/man1/hopsim.1 DEPENDS hopsim_cli hopsim
                   COMMAND hopsim_cli --write-manual ${share}/man/man1 COMMENT "Writing the manual pages" VERBATIM)
add_custom_target(hopsim_manual ALL DEPENDS ${share}/man/man1/hopsim.1)
install(DIRECTORY ${share}/man DESTINATION share)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/hopsim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/hopsim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/platforms DESTINATION share/hopsim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models/library DESTINATION share/hopsim/models)

function(hopsim_completion shell place)
  configure_file(completion/hopsim.${shell} ${share}/${place} COPYONLY)
  cmake_path(GET place PARENT_PATH folder)
  install(FILES ${share}/${place} DESTINATION share/${folder})
endfunction()
hopsim_completion(bash bash-completion/completions/hopsim)
hopsim_completion(zsh zsh/site-functions/_hopsim)
hopsim_completion(fish fish/vendor_completions.d/hopsim.fish)

configure_file(hopsim.pc.in hopsim.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hopsim.pc DESTINATION lib/pkgconfig)

include(program.cmake)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(hopsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES hopsim-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/hopsim-config-version.cmake DESTINATION lib/cmake/hopsim)
install(EXPORT hopsim NAMESPACE hopsim:: FILE hopsim-targets.cmake DESTINATION lib/cmake/hopsim)

if(PROJECT_IS_TOP_LEVEL)
  include(debian/package.cmake)
endif()
