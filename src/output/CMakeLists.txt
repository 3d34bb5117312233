find_package(nlohmann_json REQUIRED)
hopsim_module(output nlohmann_json::nlohmann_json)
