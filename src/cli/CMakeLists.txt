find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hopsim_cli ${sources})
add_executable(hopsim::cli ALIAS hopsim_cli)
set_target_properties(hopsim_cli PROPERTIES OUTPUT_NAME hopsim EXPORT_NAME cli)
target_include_directories(hopsim_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(hopsim_cli PRIVATE HOPSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(hopsim_cli PRIVATE hopsim fmt::fmt CLI11::CLI11)
hopsim_compile_as_one(hopsim_cli cli)
# CLI11 is slow to compile.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(hopsim_cli hopsim_hook)
install(TARGETS hopsim_cli EXPORT hopsim)

# Gives hopsim other names in a folder, by which it is a compiler or mpiexec.
function(hopsim_also_called folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(RELATIVE_PATH hopsim /${folder} /bin/hopsim)
  foreach(name ${ARGN})
    file(CREATE_LINK ${hopsim} ${PROJECT_BINARY_DIR}/${folder}/${name} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/${folder}/${name} DESTINATION ${folder})
  endforeach()
endfunction()

hopsim_also_called(bin hopsim-cc hopsim-c++ hopsim-fc)
# Apart, so that they hide a real MPI only from those who put this folder on their PATH.
hopsim_also_called(lib/hopsim/bin mpicc mpicxx mpic++ mpif77 mpif90 mpifort mpiexec mpirun)
