// A compiled program, and the private globals of the tasks that run it.
//
// Tasks with few globals take turns in one image of the program, and a switch copies their bytes. Tasks with
// many get an image each, and a switch costs nothing.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/abi.h"
#include "kernel/pages.hpp"
#include "kernel/prefetch.hpp"
#include "program/shared_bytes.hpp"
#include "program/shared_object.hpp"

namespace hopsim {

class Program {
 public:
  static constexpr std::size_t most_images = 12'000;   // Linux allows a process 65,530 mappings
  static constexpr std::size_t most_copied = 1 << 20;  // bytes of globals, when tasks outnumber the images

  // `origin` is the source that it was built from, or else the executable itself. Throws Refusal.
  Program(std::filesystem::path executable, std::filesystem::path origin);
  Program(const Program&) = delete;
  ~Program();

  const std::filesystem::path& executable() const { return executable_; }
  const std::filesystem::path& origin() const { return origin_; }
  const std::string& name() const { return name_; }

  bool is_loaded_from(const std::filesystem::path& file) const { return object_.is_loaded_from(file); }

  // A part of it whose operations are not counted, or "".
  const std::string& uncounted() const { return uncounted_; }

  bool runs_code_on_stack() const { return object_.runs_code_on_stack(); }
  bool uses_openmp() const { return info_->openmp != nullptr; }
  // Whether it has calls of that library, in C or Fortran.
  bool uses_mpi() const;
  bool uses_pvm() const;
  bool uses_linda() const;

  // Whether gates (compiler/gate.h) stand before all that its tasks have in common.
  bool suits_any_thread() const { return suits_any_thread_; }

  bool has_room_for_a_task() const;

  // The same place in the image that debug information describes; none if it is not in this program.
  const void* original_address(const void* address) const;

 private:
  friend class Globals;

  struct Image {
    std::optional<Pages> pages;  // none for the one that the dynamic linker loaded
    std::byte* base = nullptr;
    SharedBytes data;
    std::size_t tasks = 0;
    bool is_private = false;  // of one task, for good
  };

  std::size_t data_size() const { return object_.data(object_.base()).size(); }
  std::size_t images_wanted() const;
  Image& add_image(bool is_private = false);
  Image& take_image(SharedBytes::Tenant& tenant, bool is_private);
  void give_back(Image& image);

  std::filesystem::path executable_, origin_;
  std::string name_, uncounted_;
  SharedObject object_;
  const hopsim_program_info* info_;
  std::vector<std::byte> initial_data_, initial_thread_data_;
  SharedBytes thread_data_;
  std::deque<Image> images_, private_images_;
  std::map<const void*, const Image*> images_by_address_;
  std::vector<Image*> unused_;
  std::size_t next_shared_ = 0;
  bool suits_any_thread_ = false;
};

// One task's globals and thread-local variables. They are in place, as at the program's start, once
// constructed.
class Globals {
 public:
  // With `private_image`, no other task ever runs the same copy of the code.
  Globals(Program& program, bool private_image);
  Globals(const Globals&) = delete;
  ~Globals();

  void bring_in() {
    image_.data.bring_in(data_);
    if (has_thread_data_) program_.thread_data_.bring_in(thread_data_);
  }

  std::span<const std::byte> bytes() const { return image_.data.bytes(); }

  // Whether other tasks may have their variables at that address too, in a run with that many.
  bool may_be_swapped_out(const void* address, std::size_t tasks) const;
  // None if they are in place and no other task needs that place.
  std::span<std::byte> bytes_unless_its_own() const;

  void preload() const { prefetch(data_.saved.get(), 3 * cache_line); }

  // Where the task's image begins, and its own copy of a place in the original one. Other places stay as they
  // are.
  const std::byte* base() const { return image_.base; }
  const void* own_address(const void* original) const;

  // Whether the address is in counted code of the task's image.
  bool is_counted(const void* address) const;

  // The entry points of the task's image.
  const hopsim_program_info& entries() const;

 private:
  SharedBytes::Tenant data_, thread_data_;
  Program::Image& image_;
  Program& program_;
  bool has_thread_data_;
};

}  // namespace hopsim
