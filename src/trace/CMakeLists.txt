find_package(nlohmann_json REQUIRED)
hopsim_module(trace nlohmann_json::nlohmann_json)
