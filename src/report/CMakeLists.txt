find_package(nlohmann_json REQUIRED)
hopsim_module(report nlohmann_json::nlohmann_json)
