#include "compiler/elf_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace hopsim {
namespace {

// libelf takes a null handle as an empty file.
Elf* open_elf(const std::filesystem::path& path) {
  elf_version(EV_CURRENT);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);
  close(descriptor);
  return elf;
}

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& path) : ElfFile(open_elf(path)) {}

bool ElfFile::is_object() const {
  GElf_Ehdr header;
  return gelf_getehdr(elf_.get(), &header) && header.e_type == ET_REL;
}

void ElfFile::for_each_member(const std::function<void(const char*, const ElfFile&)>& visit) const {
  for (auto next = ELF_C_READ_MMAP; is_archive() && next != ELF_C_NULL;) {
    const ElfFile member(elf_begin(-1, next, elf_.get()));
    if (member.is_object()) visit(elf_getarhdr(member.elf_.get())->ar_name, member);
    next = elf_next(member.elf_.get());
  }
}

std::vector<ElfFile::Section> ElfFile::sections() const {
  std::vector<Section> sections;
  std::size_t names = 0;
  Elf* elf = elf_.get();
  elf_getshdrstrndx(elf, &names);
  for (auto* handle = elf_nextscn(elf, nullptr); handle; handle = elf_nextscn(elf, handle)) {
    GElf_Shdr header{};
    gelf_getshdr(handle, &header);
    if (const char* name = elf_strptr(elf, names, header.sh_name)) sections.push_back({header, name, handle});
  }
  return sections;
}

std::optional<ElfFile::Section> ElfFile::section(std::string_view name) const {
  const auto all = sections();
  const auto found = std::ranges::find(all, name, &Section::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

std::string_view ElfFile::contents(std::string_view name) const {
  const auto found = section(name);
  const Elf_Data* data = found ? elf_rawdata(found->handle, nullptr) : nullptr;
  return data ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size) : "";
}

std::vector<std::string> ElfFile::needed_libraries() const {
  std::vector<std::string> names;
  const auto table = section(".dynamic");
  GElf_Dyn entry;
  for (int index = 0; table && gelf_getdyn(elf_getdata(table->handle, nullptr), index, &entry); ++index)
    if (entry.d_tag == DT_NEEDED)
      names.emplace_back(elf_strptr(elf_.get(), table->sh_link, entry.d_un.d_val));
  return names;
}

std::vector<std::string> ElfFile::exported_symbols() const {
  std::vector<std::string> names;
  const auto table = section(is_object() ? ".symtab" : ".dynsym");
  GElf_Sym symbol;
  for (int index = 0; table && gelf_getsym(elf_getdata(table->handle, nullptr), index, &symbol); ++index)
    if (symbol.st_shndx != SHN_UNDEF && GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
      names.emplace_back(elf_strptr(elf_.get(), table->sh_link, symbol.st_name));
  return names;
}

}  // namespace hopsim
