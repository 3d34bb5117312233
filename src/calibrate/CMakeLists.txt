find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
hopsim_module(calibrate nlohmann_json::nlohmann_json yaml-cpp)
