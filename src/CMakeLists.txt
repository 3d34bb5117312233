find_package(Boost 1.74 REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)

add_library(hopsim SHARED)
add_library(hopsim::hopsim ALIAS hopsim)
set_target_properties(hopsim PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(hopsim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:include>)
target_compile_features(hopsim PUBLIC cxx_std_20)
target_link_options(hopsim PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)

# Makes the sources of the current folder a part of the library. The arguments are what the folder uses.
function(hopsim_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(hopsim_${name} OBJECT ${sources})
  target_include_directories(hopsim_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(hopsim_${name} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
  target_link_libraries(hopsim_${name} PUBLIC fmt::fmt Boost::headers ${ARGN})
  hopsim_compile_as_one(hopsim_${name} ${name})
  target_link_libraries(hopsim PRIVATE $<BUILD_INTERFACE:hopsim_${name}>)
endfunction()

# For a folder that every message passes through. Vector loads of fields that were just stored would stall.
function(hopsim_hot target)
  if(NOT HOPSIM_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<OR:$<CONFIG:Release>,$<CONFIG:>>:-O3> -fno-plt -fno-tree-slp-vectorize)
  endif()
endfunction()

# A folder may use only those before it.
foreach(folder kernel platform simgrid network machine collectives compiler program pvm mpi linda occam csp
               diagnosis output description recording trace report html run
               calibrate compare study slurm check generate console cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

add_subdirectory(packaging)

install(TARGETS hopsim EXPORT hopsim LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/hopsim DESTINATION include)
