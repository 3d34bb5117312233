# A program is a shared object, for which the linker names no interpreter. Ask what an executable would get.
execute_process(COMMAND ${gcc} "-###" -x c /dev/null ERROR_VARIABLE link_command)
string(REGEX MATCH "-dynamic-linker \"?([^ \"]+)" interpreter "${link_command}")
set(interpreter ${CMAKE_MATCH_1})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hopsim_runtime STATIC ${sources})
set_target_properties(hopsim_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${parts})
target_include_directories(hopsim_runtime PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(hopsim_runtime PRIVATE _GNU_SOURCE HOPSIM_INTERPRETER="${interpreter}")
# Unwinding tables without debugging information, so that reports name the program's line and not ours.
target_compile_options(hopsim_runtime PRIVATE -U_FORTIFY_SOURCE -fno-builtin -fno-plt -fexceptions -g0)

# The entry point of a program that is started directly: the usual one, calling hopsim_launch in place of main.
execute_process(COMMAND ${gcc} -print-file-name=Scrt1.o OUTPUT_VARIABLE entry OUTPUT_STRIP_TRAILING_WHITESPACE)
add_custom_command(OUTPUT ${parts}/entry.o DEPENDS ${entry}
                   COMMAND ${CMAKE_OBJCOPY} --redefine-sym main=hopsim_launch ${entry} ${parts}/entry.o)
add_custom_target(hopsim_entry DEPENDS ${parts}/entry.o)
add_dependencies(hopsim_runtime hopsim_entry)

# GCC's static Fortran library, made fit for a shared object:
# - It finds no threads, so it needs no locks or keys, and asynchronous I/O is done at once.
# - The function of its I/O thread is then dead code, whose relocations only an executable could have.
# - It reaches the C library's streams through variables of the runtime, in fortran.c.
# - Its mmap goes through the runtime too, since a program that imports mmap gets no helper threads.
# - The runtime has a turn after the options are set, just before the main program.
execute_process(COMMAND ${gfortran} -print-file-name=libgfortran.a OUTPUT_VARIABLE fortran_library
                OUTPUT_STRIP_TRAILING_WHITESPACE)
add_custom_command(
  OUTPUT ${parts}/libhopsim_fortran.a DEPENDS ${fortran_library}
  COMMAND ${CMAKE_OBJCOPY} --redefine-sym __pthread_key_create=hopsim_no_threads --remove-relocations=.text.async_io
          --redefine-sym thread_unit=hopsim_no_io_thread --localize-symbol hopsim_no_io_thread
          --redefine-sym stdin=hopsim_fortran_stdin --redefine-sym stdout=hopsim_fortran_stdout
          --redefine-sym stderr=hopsim_fortran_stderr --redefine-sym fflush=hopsim_fortran_fflush
          --redefine-sym mmap=hopsim_fortran_mmap --redefine-sym _gfortran_set_options=hopsim_fortran_set_options
          ${fortran_library} ${parts}/libhopsim_fortran.a)
add_custom_target(hopsim_fortran_library DEPENDS ${parts}/libhopsim_fortran.a)
add_dependencies(hopsim_runtime hopsim_fortran_library)

configure_file(program.ld ${parts}/program.ld COPYONLY)
install(TARGETS hopsim_runtime DESTINATION lib/hopsim)
install(FILES program.ld ${parts}/entry.o ${parts}/libhopsim_fortran.a DESTINATION lib/hopsim)
