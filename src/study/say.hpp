#pragma once

#include <cstdio>
#include <string>

namespace hopsim {

// A line on standard error. It does not fail if the terminal has gone.
inline void say(const std::string& text) { std::fprintf(stderr, "hopsim: %s\n", text.c_str()); }

}  // namespace hopsim
