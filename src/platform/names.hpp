// What platform files call each choice, in the order of its enumeration; false comes before true.
#pragma once

#include <cstddef>
#include <string_view>

namespace hopsim {

inline constexpr std::string_view topology_names[] = {"hypercube", "torus", "mesh", "ring",
                                                      "bus",       "full",  "graph"};
inline constexpr std::string_view switching_names[] = {"wormhole", "cut-through", "store-and-forward",
                                                       "flow"};
inline constexpr std::string_view forwarding_names[] = {"hardware", "software"};
inline constexpr std::string_view ports_names[] = {"one", "all"};
inline constexpr std::string_view duplex_names[] = {"full", "half"};
inline constexpr std::string_view byte_order_names[] = {"little", "big"};
inline constexpr std::string_view pvm_send_names[] = {"blocking", "background"};
inline constexpr std::string_view pvm_control_names[] = {"simulated", "free"};
inline constexpr std::string_view linda_space_names[] = {"hashed", "server"};
inline constexpr std::string_view compute_mode_names[] = {"counted", "measured", "declared"};
inline constexpr std::string_view map_names[] = {"default", "grid", "random"};

inline constexpr std::string_view platform_keys[] = {
    "topology",  "hosts",    "shape",    "switching", "forwarding", "ports",        "duplex",  "broadcast",
    "datelines", "ts",       "tw",       "bandwidth", "word",       "th",           "header",  "ranges",
    "local",     "overhead", "speed",    "cores",     "arch",       "native-speed", "quantum", "pvm",
    "mpi",       "links",    "switches", "simgrid",   "byte-order", "failures",     "linda"};

template <class Choice>
constexpr std::string_view name_of(Choice choice, const std::string_view* names) {
  return names[static_cast<std::size_t>(choice)];
}

}  // namespace hopsim
