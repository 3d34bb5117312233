#include "compiler/installation.hpp"

#include "platform/library_folder.hpp"

namespace hopsim {

std::filesystem::path installation_prefix() { return library_folder().parent_path(); }

}  // namespace hopsim
