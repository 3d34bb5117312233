# Writes the options that one of hopsim's compilers gives GCC, without those that name where hopsim is.
# usage: cmake -DHOPSIM=FILE -DCOMPILER=cc|c++|fc -DOUTPUT=FILE -P program_options.cmake
execute_process(COMMAND ${HOPSIM} ${COMPILER} -showme:compile OUTPUT_VARIABLE shown COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(options UNIX_COMMAND "${shown}")
list(FILTER options EXCLUDE REGEX "^-(I|fplugin=)")
list(JOIN options "\n" text)
file(WRITE ${OUTPUT} "${text}\n")
