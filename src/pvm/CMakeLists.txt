hopsim_module(pvm)
hopsim_hot(hopsim_pvm)
# In the folder's one large unit, GCC has used up its allowance for inlining before it gets here.
set_source_files_properties(message_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(header ${PROJECT_BINARY_DIR}/lib/hopsim/include/fpvm3.h)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/generate/fpvm3.py)
add_custom_command(OUTPUT ${header} COMMAND Python3::Interpreter -B ${script} ${header}
                   DEPENDS ${script} ${PROJECT_SOURCE_DIR}/include/pvm3.h)
add_custom_target(hopsim_pvm_fortran_header DEPENDS ${header})
add_dependencies(hopsim hopsim_pvm_fortran_header)
install(FILES ${header} DESTINATION lib/hopsim/include)
