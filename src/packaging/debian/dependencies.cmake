# What hopsim runs or loads later, which dpkg-shlibdeps cannot see.

# Gives the name and version of the package that holds a file.
function(owner_of file name version)
  get_filename_component(file ${file} REALPATH)
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${found}")
  string(REGEX REPLACE ": .*" "" with_architecture "${found}")
  execute_process(COMMAND dpkg-query --show "--showformat=\${Version}" ${with_architecture}
                  OUTPUT_VARIABLE installed COMMAND_ERROR_IS_FATAL ANY)
  set(${name} ${package} PARENT_SCOPE)
  set(${version} ${installed} PARENT_SCOPE)
endfunction()

# The plugin loads only into the very build of GCC that it was made for, which must be the one named here.
list(GET CPACK_HOPSIM_COMPILERS 0 gcc)
execute_process(COMMAND ${gcc} -fplugin=${CPACK_HOPSIM_PLUGIN} -fsyntax-only -x c /dev/null
                COMMAND_ERROR_IS_FATAL ANY)
set(needed binutils libc6-dev)
foreach(compiler IN LISTS CPACK_HOPSIM_COMPILERS)
  owner_of(${compiler} name version)
  list(APPEND needed "${name} (= ${version})")
endforeach()

owner_of(${CPACK_HOPSIM_MUPARSER} name version)  # for expressions in arguments
string(REGEX REPLACE "-[^-]*$" "" version ${version})
list(APPEND needed "${name} (>= ${version})")

list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
# For the console's line editor, programs that use the library, and the task queue's Makefile.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libedit2, g++, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, graphviz, cmake, pkgconf, bash-completion")
