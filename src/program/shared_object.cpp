#include "program/shared_object.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "hopsim/refusal.hpp"

extern "C" void* __tls_get_addr(const std::size_t* module_and_offset);

namespace hopsim {
namespace {

std::size_t page_start(std::size_t offset) { return offset / getpagesize() * getpagesize(); }
std::size_t page_end(std::size_t offset) { return page_start(offset + getpagesize() - 1); }

void map(std::byte* at, std::size_t size, int protection, int file, std::size_t offset) {
  const int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0);
  if (size > 0 && mmap(at, size, protection, flags, file, static_cast<off_t>(offset)) == MAP_FAILED)
    throw std::bad_alloc();
}

// The index of the unwind tables has four bytes of header, then their distance from there.
std::size_t unwind_tables_of(const std::byte* base, std::size_t index) {
  std::int32_t distance = 0;
  std::memcpy(&distance, base + index + 4, sizeof distance);
  return index + 4 + distance;
}

}  // namespace

SharedObject::SharedObject(const std::filesystem::path& path)
    : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose), file_(nullptr, std::fclose) {
  if (!handle_) throw Refusal(dlerror());
  file_.reset(std::fopen(path.c_str(), "re"));
  link_map* object = nullptr;
  dlinfo(handle_.get(), RTLD_DI_LINKMAP, &object);
  base_ = reinterpret_cast<std::byte*>(object->l_addr);
  read_segments();
  read_pointers(object->l_ld);
}

bool SharedObject::is_loaded_from(const std::filesystem::path& path) const {
  using Status = struct stat;
  Status own{}, other{};
  return fstat(fileno(file_.get()), &own) == 0 && stat(path.c_str(), &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

void* SharedObject::symbol(const char* name) const { return dlsym(handle_.get(), name); }

void SharedObject::read_segments() {
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(base_);
  segments_ = {reinterpret_cast<const ElfW(Phdr)*>(base_ + header.e_phoff), header.e_phnum};
  for (const ElfW(Phdr) & segment : segments_) {
    const std::size_t end = segment.p_vaddr + segment.p_memsz;
    if (segment.p_type == PT_LOAD) size_ = end;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 && data_begin_ == 0)
      data_begin_ = segment.p_vaddr;
    if (segment.p_type == PT_GNU_STACK) runs_code_on_stack_ = (segment.p_flags & PF_X) != 0;
    if (segment.p_type == PT_GNU_RELRO) data_begin_ = end;
    if (segment.p_type == PT_GNU_EH_FRAME) unwind_tables_ = unwind_tables_of(base_, segment.p_vaddr);
    if (segment.p_type == PT_TLS) {
      std::array<std::size_t, 2> start{};
      dlinfo(handle_.get(), RTLD_DI_TLS_MODID, start.data());
      thread_data_ = {static_cast<std::byte*>(__tls_get_addr(start.data())), segment.p_memsz};
    }
  }
}

// Whatever the dynamic linker wrote is listed in the relocation tables.
void SharedObject::read_pointers(const ElfW(Dyn) * dynamic) {
  std::array<std::size_t, DT_NUM> entries{};
  for (; dynamic->d_tag != DT_NULL; ++dynamic)
    if (dynamic->d_tag < DT_NUM) entries[dynamic->d_tag] = dynamic->d_un.d_val;
  for (const auto& [table, size] : {std::pair{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}}) {
    const std::span relocations(reinterpret_cast<const ElfW(Rela)*>(entries[table]),
                                entries[size] / sizeof(ElfW(Rela)));
    for (const ElfW(Rela) & relocation : relocations) {
      if (relocation.r_info == 0) continue;  // padding
      const auto& symbol =
          reinterpret_cast<const ElfW(Sym)*>(entries[DT_SYMTAB])[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_name != 0 && symbol.st_shndx == SHN_UNDEF)
        imports_.emplace_back(reinterpret_cast<const char*>(entries[DT_STRTAB]) + symbol.st_name);
      Pointer& pointer = pointers_.emplace_back(Pointer{.offset = relocation.r_offset});
      std::memcpy(&pointer.value, base_ + pointer.offset, sizeof pointer.value);
    }
  }
}

void SharedObject::map_at(std::byte* base) const {
  for (const ElfW(Phdr) & segment : segments_) {
    if (segment.p_type != PT_LOAD) continue;
    // Equal protection lets the kernel merge the read-only segments into one mapping.
    const int protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : PROT_EXEC);
    const std::size_t begin = page_start(segment.p_vaddr), file_end = segment.p_vaddr + segment.p_filesz;
    const std::size_t zeros = page_end(file_end), end = page_end(segment.p_vaddr + segment.p_memsz);
    map(base + begin, zeros - begin, protection, fileno(file_.get()), page_start(segment.p_offset));
    if (segment.p_memsz == segment.p_filesz) continue;
    std::fill(base + file_end, base + zeros, std::byte{});
    map(base + zeros, end - zeros, protection, -1, 0);
  }
  relocate(base);
}

void SharedObject::relocate(std::byte* base) const {
  if (base == base_) return;
  for (auto [offset, value] : pointers_) {
    if (value >= base_ && value <= base_ + size_) value = base + (value - base_);
    std::memcpy(base + offset, &value, sizeof value);
  }
}

}  // namespace hopsim
