cmake_minimum_required(VERSION 3.25)
project(hopsim VERSION 0.1.0 DESCRIPTION "Simulator of message-passing machines" LANGUAGES C CXX)

option(HOPSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HOPSIM_WERROR "Treat compiler warnings as errors" OFF)
option(HOPSIM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
set(HOPSIM_EDITING "" CACHE STRING "Folders to compile file by file, which is quicker after a small change")

if(CMAKE_GENERATOR MATCHES Multi-Config)
  message(FATAL_ERROR "hopsim needs a generator with one configuration, such as Ninja or Unix Makefiles")
endif()
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  include(src/packaging/subproject.cmake)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${HOPSIM_WERROR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)  # keeps the checkout's place out of what is installed
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-mno-red-zone>)  # for kernel/context_switch.hpp
endif()

# The build tree has the layout of an installation, so hopsim finds its files the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)  # else CMake pads it with empty entries, which mean the current folder

# Headers take most of the compiler's and the linter's time, so each folder is one translation unit.
function(hopsim_compile_as_one target folder)
  if(NOT folder IN_LIST HOPSIM_EDITING)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)  # takes included sources for headers
  endif()
endfunction()

if(HOPSIM_SANITIZE)
  # These are loaded into GCC or ld, or linked into users' programs.
  set(sanitized "$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,hopsim_counter;hopsim_hook;hopsim_runtime>>")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # Red zones for globals would go round the record of each of UBSan's checks too, and slow every start.
  set(options -Og -g1 -fno-omit-frame-pointer -UNDEBUG -D_GLIBCXX_ASSERTIONS --param=asan-globals=0)
  add_compile_options("$<${sanitized}:${sanitizers};${options}>")
  add_link_options("$<${sanitized}:${sanitizers}>")
endif()

add_subdirectory(src)
if(HOPSIM_SANITIZE)
  target_sources(hopsim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tests/sanitizer_options.cpp>)
endif()
add_subdirectory(models)
if(HOPSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
