find_package(nlohmann_json REQUIRED)
hopsim_module(study nlohmann_json::nlohmann_json)

# expression.cpp loads muParser when it needs it.
find_package(muparser REQUIRED)
target_include_directories(hopsim_study SYSTEM PRIVATE
                           $<TARGET_PROPERTY:muparser::muparser,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(hopsim_study PRIVATE HOPSIM_MUPARSER="$<TARGET_SONAME_FILE_NAME:muparser::muparser>")
