find_package(nlohmann_json REQUIRED)
hopsim_module(description nlohmann_json::nlohmann_json)
