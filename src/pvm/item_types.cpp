#include "pvm/item_types.hpp"

#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <cstring>
#include <utility>

namespace hopsim::pvm {
namespace {

template <class T>
T load(const void* base, std::ptrdiff_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + index * std::ptrdiff_t{sizeof(T)}, sizeof(T));
  return value;
}

template <class T>
void store(void* base, std::ptrdiff_t index, T value) {
  std::memcpy(static_cast<char*>(base) + index * std::ptrdiff_t{sizeof(T)}, &value, sizeof(T));
}

template <std::size_t size>
struct Raw {
  using Item = std::array<std::byte, size>;

  static void copy(void* to, std::ptrdiff_t to_stride, const void* from, std::ptrdiff_t from_stride,
                   std::ptrdiff_t count) {
    if (count > 1 && to_stride == 1 && from_stride == 1)
      std::memcpy(to, from, count * size);
    else
      for (std::ptrdiff_t i = 0; i < count; ++i) store(to, i * to_stride, load<Item>(from, i * from_stride));
  }
  static void write(std::byte* out, const void* items, std::size_t count, std::ptrdiff_t stride) {
    copy(out, 1, items, stride, count);
  }
  static void read(const std::byte* in, void* items, std::size_t count, std::ptrdiff_t stride) {
    copy(items, stride, in, 1, count);
  }
  static constexpr Format format{size, write, read};
};

template <class Word>
[[gnu::always_inline]] inline void swap_each(void* to, const void* from, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) store(to, i, boost::endian::native_to_big(load<Word>(from, i)));
}

#ifdef __x86_64__
template <class Word>
[[gnu::target("avx2")]] void swap_with_avx2(void* to, const void* from, std::ptrdiff_t count) {
  swap_each<Word>(to, from, count);
}
#endif

// To or from XDR's byte order. The oldest x86-64 processors cannot do that for several words at once.
template <class Word>
void swap_words(void* to, const void* from, std::size_t count) {
#ifdef __x86_64__
  if (count >= 16 && __builtin_cpu_supports("avx2")) return swap_with_avx2<Word>(to, from, count);
#endif
  swap_each<Word>(to, from, count);
}

// Floating-point numbers pass as integers of their size. A complex number has two parts.
template <class Native, class Wire, int parts>
struct Xdr {
  static void write(std::byte* out, const void* items, std::size_t count, std::ptrdiff_t stride) {
    if (sizeof(Native) == sizeof(Wire) && stride == 1) return swap_words<Wire>(out, items, count * parts);
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i)
      for (int part = 0; part < parts; ++part) {
        const auto value = static_cast<Wire>(load<Native>(items, i * stride * parts + part));
        store(out, i * parts + part, boost::endian::native_to_big(value));
      }
  }
  static void read(const std::byte* in, void* items, std::size_t count, std::ptrdiff_t stride) {
    if (sizeof(Native) == sizeof(Wire) && stride == 1) return swap_words<Wire>(items, in, count * parts);
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i)
      for (int part = 0; part < parts; ++part) {
        const Wire value = boost::endian::big_to_native(load<Wire>(in, i * parts + part));
        store(items, i * stride * parts + part, static_cast<Native>(value));
      }
  }
  static bool fits(const void* items, std::size_t count, std::ptrdiff_t stride) {
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i)
      if (!std::in_range<Wire>(load<Native>(items, i * stride))) return false;
    return true;
  }
  static constexpr Format format{sizeof(Wire) * parts, write, read};
};

template <class Native, class Wire = Native, int parts = 1>
constexpr ItemType number() {
  using Coder = Xdr<Native, Wire, parts>;
  return {Raw<sizeof(Native) * parts>::format, Coder::format,
          sizeof(Native) > sizeof(Wire) ? Coder::fits : nullptr};
}

}  // namespace

constinit const std::array<ItemType, PVM_ULONG + 1> item_types = [] {
  std::array<ItemType, PVM_ULONG + 1> types;
  types[PVM_BYTE] = {Raw<1>::format, Raw<1>::format};
  types[PVM_SHORT] = number<short, std::int32_t>();
  types[PVM_USHORT] = number<unsigned short, std::uint32_t>();
  types[PVM_INT] = types[PVM_UINT] = types[PVM_FLOAT] = number<std::uint32_t>();
  types[PVM_LONG] = number<long, std::int32_t>();
  types[PVM_ULONG] = number<unsigned long, std::uint32_t>();
  types[PVM_DOUBLE] = number<std::uint64_t>();
  types[PVM_CPLX] = number<std::uint32_t, std::uint32_t, 2>();
  types[PVM_DCPLX] = number<std::uint64_t, std::uint64_t, 2>();
  return types;
}();

}  // namespace hopsim::pvm
