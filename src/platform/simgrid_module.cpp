#include "platform/simgrid_module.hpp"

#include <dlfcn.h>

#include "platform/library_folder.hpp"

namespace hopsim {
namespace {

const SimGridModule& load() {
  void* library = dlopen((library_folder() / "hopsim/simgrid.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library ? dlsym(library, "hopsim_simgrid_module") : nullptr;
  if (!entry) throw Refusal(std::string("this platform needs SimGrid, which cannot be loaded: ") + dlerror());
  return *reinterpret_cast<const SimGridModule* (*)()>(entry)();
}

}  // namespace

const SimGridModule& simgrid_module() {
  static const SimGridModule& module = load();
  return module;
}

std::map<std::string, std::string> plain_sharing_options() {
  return {{"network/model", "CM02"},       {"network/crosstraffic", "no"},    {"network/TCP-gamma", "0"},
          {"network/latency-factor", "1"}, {"network/bandwidth-factor", "1"}, {"network/weight-S", "0"}};
}

}  // namespace hopsim
