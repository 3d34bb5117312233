find_package(nlohmann_json REQUIRED)
hopsim_module(compare nlohmann_json::nlohmann_json)
