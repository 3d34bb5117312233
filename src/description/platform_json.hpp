#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hopsim/platform.hpp"

namespace hopsim {

// Every key of the platform, resolved. Saved as a file, it reads as the same platform.
nlohmann::ordered_json platform_json(const Platform& platform);

}  // namespace hopsim
