#include "program/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <cstdlib>

#include "compiler/shared_library.hpp"
#include "hopsim/refusal.hpp"
#include "kernel/copy_bytes.hpp"

// From libgcc: they tell the unwinder of code that the dynamic linker does not know.
extern "C" void __register_frame(const void* tables);
extern "C" void __deregister_frame(const void* tables);

namespace hopsim {
namespace {

constexpr std::size_t cheap_to_copy = 6 << 10;

Refusal not_ours(const std::filesystem::path& executable, std::string_view why) {
  return Refusal{fmt::format("{}: cannot be simulated ({}); build it with `hopsim cc`, `c++` or `fc`",
                             executable.string(), why)};
}

// Libraries from another compiler read this variable as they are loaded. Only one thread's work is measured.
class OneThread {
 public:
  explicit OneThread(const char* variable) : variable_(variable) {
    if (const char* value = std::getenv(variable)) previous_ = value;
    setenv(variable, "1", 1);
  }
  OneThread(const OneThread&) = delete;
  ~OneThread() { previous_ ? setenv(variable_, previous_->c_str(), 1) : unsetenv(variable_); }

 private:
  const char* variable_;
  std::optional<std::string> previous_;
};

SharedObject load(const std::filesystem::path& executable) {
  const OneThread openmp("OMP_NUM_THREADS"), blas("OPENBLAS_NUM_THREADS");
  try {
    return SharedObject(executable);
  } catch (const Refusal& cause) {
    const std::string_view text = cause.what(), own_name = executable.native();
    throw not_ours(executable, text.starts_with(own_name) ? text.substr(own_name.size() + 2) : text);
  }
}

bool imports_one_of(const SharedObject& object, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(object.imports(), [&](std::string_view name) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  });
}

}  // namespace

Program::Program(std::filesystem::path executable, std::filesystem::path origin)
    : executable_(std::move(executable)),
      origin_(std::move(origin)),
      name_(executable_.filename()),
      object_(load(executable_)),
      info_(static_cast<const hopsim_program_info*>(object_.symbol("hopsim_program"))),
      thread_data_(object_.thread_data()) {
  if (info_ == nullptr) throw not_ours(executable_, "another compiler built it");
  if (info_->abi_version != HOPSIM_ABI_VERSION)
    throw not_ours(executable_, "another version of hopsim built it");
  refuse_if_libraries_changed(executable_);
  uncounted_ = info_->uncounted;
  // Tasks may share mapped memory. The inline form of putc_unlocked fills a buffer that a kill would flush.
  suits_any_thread_ =
      info_->tied_to_thread == nullptr && !imports_one_of(object_, {"mmap", "shmat", "__overflow"});
  const std::span data = object_.data(object_.base());
  if (data.size() <= most_copied) initial_data_.assign(data.begin(), data.end());
  initial_thread_data_.assign(thread_data_.bytes().begin(), thread_data_.bytes().end());
}

Program::~Program() {
  for (const std::deque<Image>* images : {&private_images_, &images_})
    for (const Image& image : boost::adaptors::reverse(*images))
      if (image.pages) __deregister_frame(object_.unwind_tables(image.base));
}

bool Program::uses_mpi() const { return imports_one_of(object_, {"MPI_", "PMPI_", "mpi_", "pmpi_"}); }

bool Program::uses_pvm() const { return imports_one_of(object_, {"pvm_", "pvmf"}); }

bool Program::uses_linda() const { return imports_one_of(object_, {"linda_"}); }

bool Program::has_room_for_a_task() const {
  return data_size() <= most_copied || !unused_.empty() || images_.size() < most_images;
}

std::size_t Program::images_wanted() const { return data_size() <= cheap_to_copy ? 1 : most_images; }

Program::Image& Program::add_image(bool is_private) {
  Image& image = (is_private ? private_images_ : images_).emplace_back();
  image.is_private = is_private;
  image.base =
      images_.size() == 1 && !is_private ? object_.base() : image.pages.emplace(object_.size()).begin();
  image.data = SharedBytes(object_.data(image.base));
  images_by_address_[image.base] = &image;
  if (image.pages) {
    object_.map_at(image.base);
    __register_frame(object_.unwind_tables(image.base));
  }
  return image;
}

Program::Image& Program::take_image(SharedBytes::Tenant& tenant, bool is_private) {
  if (is_private) {
    Image& own = add_image(true);
    own.data.hand_to(tenant);
    return own;
  }
  const std::size_t wanted = images_wanted();
  const bool fresh = unused_.empty() && images_.size() < wanted;
  Image& image = fresh ? add_image() : unused_.empty() ? images_[next_shared_++ % wanted] : *unused_.back();
  if (!unused_.empty()) unused_.pop_back();
  ++image.tasks;
  image.data.hand_to(tenant);
  if (!fresh && data_size() <= most_copied) {
    copy_bytes(image.data.bytes().data(), initial_data_.data(), initial_data_.size());
    object_.relocate(image.base);
  }
  return image;
}

// Large globals are mapped afresh, which frees their memory too. The dynamic linker's own image cannot be.
void Program::give_back(Image& image) {
  if (image.is_private || --image.tasks > 0) return;
  if (data_size() > most_copied) {
    if (!image.pages) return;
    object_.map_at(image.base);
  }
  unused_.push_back(&image);
}

const void* Program::original_address(const void* address) const {
  const auto above = images_by_address_.upper_bound(address);
  if (above == images_by_address_.begin()) return nullptr;
  const std::size_t offset = static_cast<const std::byte*>(address) - std::prev(above)->second->base;
  return offset < object_.size() ? object_.base() + offset : nullptr;
}

Globals::Globals(Program& program, bool private_image)
    : image_(program.take_image(data_, private_image)),
      program_(program),
      has_thread_data_(!program.initial_thread_data_.empty()) {
  if (!has_thread_data_) return;
  program.thread_data_.hand_to(thread_data_);
  std::ranges::copy(program.initial_thread_data_, program.thread_data_.bytes().begin());
}

Globals::~Globals() {
  image_.data.forget(data_);
  program_.thread_data_.forget(thread_data_);
  program_.give_back(image_);
}

bool Globals::may_be_swapped_out(const void* address, std::size_t tasks) const {
  return program_.thread_data_.contains(address) ||
         (image_.data.contains(address) && tasks > program_.images_wanted());
}

const void* Globals::own_address(const void* original) const {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(original) - reinterpret_cast<std::uintptr_t>(program_.object_.base());
  return offset < program_.object_.size() ? image_.base + offset : original;
}

std::span<std::byte> Globals::bytes_unless_its_own() const {
  return image_.tasks == 1 && image_.data.holds(data_) ? std::span<std::byte>() : image_.data.bytes();
}

bool Globals::is_counted(const void* address) const {
  return address >= own_address(program_.info_->counted_code) && address < bytes().data();
}

const hopsim_program_info& Globals::entries() const {
  return *static_cast<const hopsim_program_info*>(own_address(program_.info_));
}

}  // namespace hopsim
