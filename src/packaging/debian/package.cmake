# The Debian package. What needs dpkg waits until cpack runs, in dependencies.cmake and finish.cmake.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)  # not the models, whose source lines are in reports
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish.cmake)
set(CPACK_PACKAGE_CONTACT hopsim)
set(CPACK_PACKAGE_DESCRIPTION
    "hopsim runs unmodified PVM and MPI programs in C, C++ and Fortran, and CSP
models, on a simulated hypercube, torus, bus or cluster. It tells how long a
program would run, where the time goes and why it deadlocks.

This package has the simulator, its compilers, the C++ library and the manual.
It can be installed beside a real MPI or PVM.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

find_package(muparser REQUIRED)
get_target_property(CPACK_HOPSIM_MUPARSER muparser::muparser LOCATION)
set(CPACK_HOPSIM_COMPILERS ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} ${HOPSIM_GFORTRAN})
set(CPACK_HOPSIM_PLUGIN ${PROJECT_BINARY_DIR}/lib/hopsim/counter.so)
include(CPack)
