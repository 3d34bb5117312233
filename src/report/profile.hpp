#pragma once

#include <string>

#include "recording/recording.hpp"

namespace hopsim {

// What --profile prints: the source lines that have most of the critical path.
std::string profile_text(const Recording& recording);

}  // namespace hopsim
