#include "compiler/source_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstdint>
#include <fstream>
#include <hopsim/refusal.hpp>
#include <iterator>

#include "compiler/driver.hpp"
#include "compiler/installation.hpp"
#include "compiler/words.hpp"

namespace hopsim {
namespace {

namespace fs = std::filesystem;

constexpr auto extensions =
    std::to_array<std::string_view>({".c", ".cc", ".cpp", ".cxx", ".C", ".f", ".for", ".f90", ".f95", ".f03",
                                     ".f08", ".F", ".FOR", ".F90", ".F95", ".F03", ".F08"});

Language language_of(const fs::path& source) {
  if (starts_with_one_of(source.extension().native(), {".f", ".F"})) return Language::fortran;
  return source.extension() == ".c" ? Language::c : Language::cxx;
}

bool is_preprocessed(const fs::path& source) { return !source.extension().native().starts_with(".f"); }

// When the file last changed, in nanoseconds, or 0 if it is missing. No tool can set this time back.
std::int64_t change_time(const std::string& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return 0;
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

// The prerequisites in the make rule that GCC wrote.
std::vector<std::string> read_dependencies(const fs::path& rule) {
  std::ifstream file(rule);
  std::string text(std::istreambuf_iterator<char>{file}, {});
  boost::replace_all(text, "\\\n", " ");
  boost::replace_all(text, "$$", "$");
  return split_words(text.substr(text.find(':') + 1), "");
}

// gfortran writes no rule for a source that it does not preprocess, so this follows the INCLUDE lines.
void add_fortran_files(const fs::path& file, const fs::path& folder, Words& files) {
  if (!fs::is_regular_file(file) || std::ranges::count(files, file.string()) > 0) return;
  files.push_back(file);
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) {
    const auto open = line.find_first_of("'\"");
    if (open == std::string::npos || !boost::iends_with(boost::trim_copy(line.substr(0, open)), "include"))
      continue;
    const std::string name = line.substr(open + 1, line.find(line[open], open + 1) - open - 1);
    add_fortran_files(folder / name, folder, files);
  }
}

std::vector<std::string> compiler_files() {
  const auto parts = compiler_parts();
  return {installation_prefix() / "lib/libhopsim.so",
          parts / "counter.so",
          parts / "libhopsim_runtime.a",
          parts / "program.ld",
          parts / "entry.o",
          HOPSIM_GCC,
          parts / "libhopsim_fortran.a",
          HOPSIM_GXX,
          HOPSIM_GFORTRAN};
}

class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0 || TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX)) != 0)
      throw fs::filesystem_error("lock", folder, {errno, std::generic_category()});
  }
  FolderLock(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

fs::path imported_builds;

// One source's folder in the cache. Its stamp lists the files that the executable was made from, each after
// its change time. Both are replaced by renaming, so only building needs the lock.
class Entry {
 public:
  Entry(const fs::path& source, const fs::path& root)
      : source_(fs::canonical(fs::absolute(source).parent_path()) / source.filename()),
        folder_(root / fmt::format("{:016x}", fs::hash_value(installation_prefix() += source_))) {}

  fs::path executable() const { return folder_ / "bin" / source_.stem(); }

  bool is_current() const {
    std::ifstream stamp(folder_ / "stamp");
    std::int64_t time = 0;
    for (std::string file; std::getline((stamp >> time).ignore(), file);)
      if (change_time(file) != time) return false;
    return time != 0;
  }

  void update() const {
    fs::create_directories(folder_ / "bin");
    const FolderLock lock(folder_);
    if (is_current()) return;  // another run has just built it
    fs::remove(folder_ / "stamp");
    std::ofstream stamp(folder_ / "new-stamp");
    const auto began = change_time(folder_ / "new-stamp");
    build();
    if (write_stamp(stamp, began)) fs::rename(folder_ / "new-stamp", folder_ / "stamp");
  }

 private:
  // Fortran's modules go to the folder that the compiler runs in, and are looked for there first.
  void build() const {
    const Language language = language_of(source_);
    Words arguments{"-O2", "-w", source_, "-o", "new-program"};
    if (is_preprocessed(source_)) append(arguments, {"-MD", "-MT", "program", "-MF", "rule"});
    if (language != Language::fortran)
      arguments.push_back("-fmacro-prefix-map=" + (source_.parent_path() / "=").string());
    const auto done = build_program(language, arguments, folder_);
    if (done.status != 0)
      throw Refusal(fmt::format("{} does not compile:\n{}", source_.filename().string(),
                                boost::trim_right_copy(done.errors)));
    fs::rename(folder_ / "new-program", executable());
  }

  Words inputs() const {
    Words files = compiler_files();
    if (!is_preprocessed(source_)) add_fortran_files(source_, source_.parent_path(), files);
    for (const std::string& file : read_dependencies(folder_ / "rule"))
      if (!file.ends_with(".mod")) files.push_back(file);
    return files;
  }

  // Fails if a file was saved during the build, which may then have read its older text.
  bool write_stamp(std::ofstream& stamp, std::int64_t began) const {
    for (const auto& file : inputs()) {
      const auto time = change_time(file);
      if (time == 0 || time > began) return false;
      stamp << time << ' ' << file << '\n';
    }
    return (stamp << change_time(executable()) << ' ' << executable().string() << '\n').flush().good();
  }

  fs::path source_;
  fs::path folder_;
};

}  // namespace

fs::path cache_root() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
    return fs::path(cache) / "hopsim";
  if (const char* home = std::getenv("HOME"); home && *home) return fs::absolute(home) / ".cache/hopsim";
  throw Refusal("there is no folder to build programs in: set HOME or XDG_CACHE_HOME");
}

bool is_source(const fs::path& path) {
  return std::ranges::find(extensions, path.extension().native()) != extensions.end();
}

std::optional<fs::path> source_for(const fs::path& stem) {
  std::error_code unreadable;
  for (const auto extension : extensions)
    if (auto source = fs::path(stem) += extension; fs::is_regular_file(source, unreadable)) return source;
  return std::nullopt;
}

fs::path build_cached(const fs::path& source) try {
  if (!imported_builds.empty())
    if (fs::path copy = Entry(source, imported_builds).executable(); fs::exists(copy)) return copy;
  const Entry entry(source, cache_root());
  if (!entry.is_current()) entry.update();
  return entry.executable();
} catch (const fs::filesystem_error& error) {
  throw Refusal(fmt::format("cannot build {}: {}: {}", source.string(), error.path1().string(),
                            error.code().message()));
}

void export_build(const fs::path& source, const fs::path& folder) {
  const fs::path copy = Entry(source, folder).executable();
  fs::create_directories(copy.parent_path());
  fs::copy_file(build_cached(source), copy, fs::copy_options::overwrite_existing);
}

void import_builds(const fs::path& folder) { imported_builds = folder; }

}  // namespace hopsim
