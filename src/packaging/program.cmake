# hopsim::program makes a target that links it a simulated program, as hopsim's compilers would.
set(parts ${PROJECT_BINARY_DIR}/lib/hopsim)
set(found_parts $<BUILD_INTERFACE:${parts}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/hopsim>)

add_library(hopsim_for_programs INTERFACE)
add_library(hopsim::program ALIAS hopsim_for_programs)
set_target_properties(hopsim_for_programs PROPERTIES EXPORT_NAME program)
target_include_directories(hopsim_for_programs INTERFACE $<BUILD_INTERFACE:${parts}/include>
                                                         $<INSTALL_INTERFACE:lib/hopsim/include>)
target_compile_options(hopsim_for_programs INTERFACE -fplugin=${found_parts}/counter.so)
target_link_options(hopsim_for_programs INTERFACE LINKER:--plugin=${found_parts}/linker.hook)
install(TARGETS hopsim_for_programs EXPORT hopsim)

set(languages C CXX Fortran)
set(compilers cc c++ fc)
foreach(language compiler IN ZIP_LISTS languages compilers)
  set(file ${parts}/${compiler}.options)
  add_custom_command(OUTPUT ${file} DEPENDS hopsim_cli hopsim program_options.cmake
                     COMMAND ${CMAKE_COMMAND} -DHOPSIM=$<TARGET_FILE:hopsim_cli> -DCOMPILER=${compiler}
                             -DOUTPUT=${file} -P ${CMAKE_CURRENT_LIST_DIR}/program_options.cmake VERBATIM)
  list(APPEND option_files ${file})
  target_compile_options(hopsim_for_programs INTERFACE
                         $<$<COMPILE_LANGUAGE:${language}>:@${found_parts}/${compiler}.options>)
endforeach()
add_custom_target(hopsim_program_options ALL DEPENDS ${option_files})
add_dependencies(hopsim_for_programs hopsim_program_options)
install(FILES ${option_files} DESTINATION lib/hopsim)
