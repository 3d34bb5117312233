find_package(nlohmann_json REQUIRED)
hopsim_module(html nlohmann_json::nlohmann_json)

# The page that --report fills in. It is a file of its own, so that other runs never load it.
find_file(HOPSIM_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist REQUIRED DOC "d3, version 5")
find_file(HOPSIM_D3_LICENCE copyright PATHS /usr/share/doc/node-d3 NO_DEFAULT_PATH REQUIRED DOC "d3's licence")
file(GLOB page_sources CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(page ${PROJECT_BINARY_DIR}/lib/hopsim/report.html)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${CMAKE_COMMAND} -DD3=${HOPSIM_D3} -DD3_LICENCE=${HOPSIM_D3_LICENCE} -DPAGE=${page}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/page/assemble.cmake
  DEPENDS page/assemble.cmake ${page_sources} ${HOPSIM_D3}
  COMMENT "Assembling the report page"
  VERBATIM)
add_custom_target(hopsim_page ALL DEPENDS ${page})
add_dependencies(hopsim hopsim_page)
install(FILES ${page} DESTINATION lib/hopsim)
