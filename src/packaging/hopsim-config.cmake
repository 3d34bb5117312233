# By its real path, since /lib/cmake may be a link to /usr/lib/cmake, and the targets find their files from there.
get_filename_component(_hopsim_targets "${CMAKE_CURRENT_LIST_DIR}/hopsim-targets.cmake" REALPATH)
include("${_hopsim_targets}")
unset(_hopsim_targets)
