find_package(nlohmann_json REQUIRED)
hopsim_module(slurm nlohmann_json::nlohmann_json)
