#pragma once

#include <filesystem>

namespace hopsim {

// Where libhopsim.so lies. dlopen's $ORIGIN would be the folder of any tool that wraps dlopen.
const std::filesystem::path& library_folder();

}  // namespace hopsim
