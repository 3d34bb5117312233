#include "platform/library_folder.hpp"

#include <dlfcn.h>

namespace hopsim {

const std::filesystem::path& library_folder() {
  static const auto folder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&library_folder), &library);
    return std::filesystem::canonical(library.dli_fname).parent_path();
  }();
  return folder;
}

}  // namespace hopsim
