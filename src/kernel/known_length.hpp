#pragma once

#include <cstddef>
#include <type_traits>

namespace hopsim {

// Calls use(length), with a constant for some usual ones. Short runs of bytes are copied much faster if the
// compiler knows their length.
template <std::size_t known = 4, class Use>
[[gnu::always_inline]] inline void with_known_length(std::size_t length, const Use& use) {
  if constexpr (known > 128)
    use(length);
  else if (length == known)
    use(std::integral_constant<std::size_t, known>());
  else
    with_known_length<2 * known>(length, use);
}

}  // namespace hopsim
