# For hopsim inside another project. Drops, for hopsim's folders only, the settings that would move or rename its
# files, hide its symbols, or keep GCC and the linker from loading its plugins.
function(hopsim_drop_inherited_properties folder)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(property ${type}_POSTFIX RUNTIME_OUTPUT_DIRECTORY_${type} LIBRARY_OUTPUT_DIRECTORY_${type}
                   ARCHIVE_OUTPUT_DIRECTORY_${type} C_VISIBILITY_PRESET CXX_VISIBILITY_PRESET C_STANDARD
                   C_EXTENSIONS INTERPROCEDURAL_OPTIMIZATION INTERPROCEDURAL_OPTIMIZATION_${type})
    set_property(TARGET ${targets} PROPERTY ${property})
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    hopsim_drop_inherited_properties(${each})
  endforeach()
endfunction()

cmake_language(DEFER CALL hopsim_drop_inherited_properties ${PROJECT_SOURCE_DIR})
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
set(CMAKE_UNITY_BUILD OFF)

# A project without a build type still wants a fast simulator.
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")
