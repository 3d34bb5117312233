// Reads object files, archives and shared objects.
#pragma once

#include <gelf.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hopsim {

// A file that is missing or of another kind has no sections, members or symbols.
class ElfFile {
 public:
  struct Section : GElf_Shdr {
    std::string_view name;
    Elf_Scn* handle;
  };

  explicit ElfFile(const std::filesystem::path& path);

  bool is_object() const;
  bool is_archive() const { return elf_kind(elf_.get()) == ELF_K_AR; }
  void for_each_member(const std::function<void(const char* name, const ElfFile& member)>& visit) const;

  std::vector<Section> sections() const;
  std::optional<Section> section(std::string_view name) const;
  // The bytes of a section, which last as long as this object. None if there is no such section.
  std::string_view contents(std::string_view name) const;

  std::vector<std::string> needed_libraries() const;
  // Of a shared object or an object file.
  std::vector<std::string> exported_symbols() const;

 private:
  explicit ElfFile(Elf* elf) : elf_(elf, elf_end) {}

  std::unique_ptr<Elf, decltype(&elf_end)> elf_;
};

}  // namespace hopsim
