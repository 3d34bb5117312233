#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace hopsim {

// A shared object that the dynamic linker has loaded and none of whose code has run, and the making of
// further copies of it. A copy shares the code's pages and costs three mappings; another dlopen would cost
// far more.
class SharedObject {
 public:
  // Throws Refusal.
  explicit SharedObject(const std::filesystem::path& path);

  // False if another file has taken its place.
  bool is_loaded_from(const std::filesystem::path& path) const;

  void* symbol(const char* name) const;
  // The symbols that it takes from libraries.
  const std::vector<std::string_view>& imports() const { return imports_; }

  // As it does if it takes the address of a nested function, or of an internal procedure in Fortran.
  bool runs_code_on_stack() const { return runs_code_on_stack_; }

  std::byte* base() const { return base_; }
  std::size_t size() const { return size_; }

  // The variables of the copy at `base`.
  std::span<std::byte> data(std::byte* base) const { return {base + data_begin_, base + size_}; }
  std::span<std::byte> thread_data() const { return thread_data_; }
  const void* unwind_tables(const std::byte* base) const { return base + unwind_tables_; }

  // Maps a copy over size() bytes at `base`, as it was when loaded.
  void map_at(std::byte* base) const;

  // Makes the copy's pointers to itself point into that copy.
  void relocate(std::byte* base) const;

 private:
  struct Pointer {
    std::size_t offset;
    std::byte* value;
  };

  void read_segments();
  void read_pointers(const ElfW(Dyn) * dynamic);

  std::unique_ptr<void, int (*)(void*)> handle_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::byte* base_ = nullptr;
  std::size_t size_ = 0, data_begin_ = 0, unwind_tables_ = 0;
  std::span<const ElfW(Phdr)> segments_;
  std::span<std::byte> thread_data_;
  std::vector<Pointer> pointers_;
  std::vector<std::string_view> imports_;
  bool runs_code_on_stack_ = false;
};

}  // namespace hopsim
