#include "diagnosis/source_lines.hpp"

#include <backtrace.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <filesystem>
#include <span>

namespace hopsim {
namespace {

// Set while libbacktrace may list the loaded objects.
thread_local const SourceLines::Translate* users_code = nullptr;

bool is_users(const dl_phdr_info& object) {
  return std::ranges::any_of(std::span(object.dlpi_phdr, object.dlpi_phnum), [&](const ElfW(Phdr) & segment) {
    const auto* code = reinterpret_cast<const void*>(object.dlpi_addr + segment.p_vaddr);
    return (segment.p_flags & PF_X) != 0 && (*users_code)(code) == code;
  });
}

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

// Taken early, since later the current directory may be that of a task. Empty if it has been removed.
const std::filesystem::path first_directory = [] {
  std::error_code removed;
  return std::filesystem::current_path(removed);
}();

// Relative to that directory if it lies within.
std::string shown_path(const char* file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::filesystem::path relative = path.lexically_relative(first_directory);
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::string shown_function(std::string_view symbol) {
  const std::string name =
      symbol.starts_with("_Z") ? boost::core::demangle(symbol.data()) : std::string(symbol);
  return name.substr(0, name.find('(', 1));
}

// The system's or our own, such as linda.h.
bool is_library_header(std::string_view file) {
  return file.starts_with("/usr/include/") || file.find("/lib/hopsim/include/") != std::string_view::npos;
}

// gfortran makes a `main` that calls the main program.
bool is_fortran_start(const SourceLine& call) {
  const std::string extension = std::filesystem::path(call.file).extension();
  return call.function == "main" && (extension.starts_with(".f") || extension.starts_with(".F"));
}

int add_line(void* lines, std::uintptr_t /*address*/, const char* file, int line, const char* function) {
  if (file != nullptr && !is_library_header(file))
    static_cast<std::vector<SourceLine>*>(lines)->push_back(
        {shown_path(file), line, shown_function(function != nullptr ? function : "")});
  return 0;
}

}  // namespace

std::string to_string(const SourceLine& line) {
  if (line.column > 0) return fmt::format("{}:{}:{}", line.file, line.line, line.column);
  return line.file.empty() ? "" : fmt::format("{}:{}", line.file, line.line);
}

std::vector<SourceLine> SourceLines::look_up(const void* return_address) {
  std::vector<SourceLine> lines;
  if (return_address == nullptr) return lines;
  if (interpret_) return interpret_(return_address);
  if (debug_information_ == nullptr)
    debug_information_ = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  users_code = &translate_;
  backtrace_pcinfo(debug_information_, reinterpret_cast<std::uintptr_t>(return_address) - 1, add_line,
                   ignore_error, &lines);
  users_code = nullptr;
  return lines;
}

const std::vector<SourceLine>& SourceLines::calls_at(const void* return_address) {
  const auto [entry, is_new] = known_.try_emplace(translate_(return_address));
  if (is_new) entry->second = look_up(entry->first);
  return entry->second;
}

std::vector<SourceLine> SourceLines::calls_in(const CallStack& stack) {
  std::vector<SourceLine> calls;
  for (const void* address : stack) {
    const std::vector<SourceLine>& here = calls_at(address);
    calls.insert(calls.end(), here.begin(), here.end());
  }
  if (calls.size() > 1 && is_fortran_start(calls.back())) calls.pop_back();
  return calls;
}

}  // namespace hopsim

// libbacktrace reads the debug information of every object that it sees, and the C library's takes 0.1 s. The
// linker puts this function in the place of dl_iterate_phdr.
using VisitObject = int (*)(dl_phdr_info*, std::size_t, void*);
extern "C" int visit_all_objects(VisitObject visit, void* data) __asm__("__real_dl_iterate_phdr");
extern "C" int visit_wanted_objects(VisitObject visit, void* data) __asm__("__wrap_dl_iterate_phdr");

int visit_wanted_objects(VisitObject visit, void* data) {
  std::pair wish(visit, data);
  const auto filter = [](dl_phdr_info* object, std::size_t size, void* context) {
    const auto& [visit_wanted, its_data] = *static_cast<decltype(wish)*>(context);
    return hopsim::users_code == nullptr || hopsim::is_users(*object) ? visit_wanted(object, size, its_data)
                                                                      : 0;
  };
  return visit_all_objects(filter, &wish);
}
