#include "program/launcher.hpp"

#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "compiler/source_cache.hpp"
#include "hopsim/refusal.hpp"
#include "kernel/random.hpp"
#include "program/threads.hpp"

namespace hopsim {

namespace fs = std::filesystem;

namespace {

bool is_executable(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0;
}

// Where PVM would look, but first beside the parent: spawn names are often paths in the author's home.
std::vector<fs::path> places_for(const Program* parent, const fs::path& name) {
  std::vector<fs::path> places{name};
  if (parent != nullptr)
    places.insert(name.has_parent_path() ? places.end() : places.begin(),
                  parent->origin().parent_path() / name.filename());
  if (const char* home = std::getenv("HOME"))
    places.push_back(fs::path(home) / "pvm3/bin/LINUX64" / name.filename());
  return places;
}

// A parent that was built from source prefers sources, which cannot be out of date.
std::vector<fs::path> candidates_for(const Program* parent, const fs::path& name) {
  const bool prefers_source = parent != nullptr && is_source(parent->origin());
  std::vector<fs::path> files;
  for (const fs::path& place : places_for(parent, name)) {
    std::error_code unreadable;
    const auto source =
        is_source(place) && fs::is_regular_file(place, unreadable) ? place : source_for(place);
    if (source && prefers_source) files.push_back(*source);
    if (is_executable(place)) files.push_back(place);
    if (source && !prefers_source) files.push_back(*source);
  }
  return files;
}

Program* startable(Program* program) {
  if (program != nullptr && (program->uses_mpi() || program->uses_linda()))
    throw Refusal(program->name() + (program->uses_mpi() ? " is an MPI" : " is a Linda") +
                  " program, which PVM cannot start");
  return program;
}

}  // namespace

Launcher::Launcher(Machine& machine, ComputeMode mode, std::uint64_t seed, std::FILE* output)
    : machine_(machine), mode_(mode), surroundings_{.terminal = Terminal(output)} {
  surroundings_.first_pid = 1000 + static_cast<int>(Random(seed).below(30'000));
  surroundings_.threads = wanted_threads();
}

// Processes refer to the programs and the terminal, so they go first.
Launcher::~Launcher() { machine_.drop_bodies(); }

void Launcher::finish(bool interrupted) {
  for (Task& task : machine_.tasks())
    if (interrupted && !task.ended()) static_cast<Process*>(task.body())->show_held_output();
  surroundings_.settings.apply(nullptr);
}

Program& Launcher::load(const fs::path& file) {
  const fs::path origin = fs::absolute(file).lexically_normal();
  fs::path executable = is_source(file) ? build_cached(file) : origin;
  for (Program& program : programs_) {
    if (program.is_loaded_from(executable)) return program;
    // The file has been replaced, and the dynamic linker would know it by its name.
    if (program.executable() == executable)
      executable = executable.parent_path() / "." / executable.filename();
  }
  return programs_.emplace_back(executable, origin);
}

// An executable that real PVM's compiler built may lie beside its source, so a failure is not yet the end.
Program* Launcher::search(Program* parent, const fs::path& name) {
  if (parent != nullptr && (name == parent->executable() || name == parent->name())) return parent;
  std::optional<Refusal> first_failure;
  for (const fs::path& file : candidates_for(parent, name)) {
    try {
      return &load(file);
    } catch (const Refusal& failure) {
      if (is_source(file)) throw;
      if (!first_failure) first_failure = failure;
    }
  }
  if (first_failure) throw Refusal(*first_failure);
  return nullptr;
}

Program* Launcher::find_afresh(const std::string& name) {
  found_.clear();
  return startable(search(nullptr, name));
}

Program* Launcher::find_for(Process& parent, const std::string& name) {
  Program*& found = found_[{parent.command().program, name}];
  if (found != nullptr) return found;
  std::string failure;
  try {
    found = startable(search(parent.command().program, name));
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  parent.skip_real_time();
  if (failure.empty()) return found;
  parent.abandon(Outcome::refused, {"cannot spawn \"" + name + "\"", current_call_stack(), failure});
}

ComputeMode Launcher::mode_of(const Program& program) const {
  const ComputeMode mode =
      mode_ == ComputeMode::counted && !program.uncounted().empty() ? ComputeMode::measured : mode_;
  const bool must_repeat = machine_.chooser() != nullptr;  // so it cannot depend on real time
  return mode == ComputeMode::measured && must_repeat ? ComputeMode::declared : mode;
}

Process& Launcher::start(std::shared_ptr<const Command> command, HostId host) {
  const Program& program = *command->program;
  const Platform& platform = machine_.platform();
  const ComputeMode mode = mode_of(program);
  if (!program.uncounted().empty()) machine_.share_heap();
  if (mode == ComputeMode::measured && !native_speed_)
    native_speed_ = platform.native_speed ? *platform.native_speed : measure_native_speed();
  auto body = std::make_unique<Process>(surroundings_, std::move(command),
                                        Meter(mode, platform, host, native_speed_.value_or(0), native_work_));
  Process& process = *body;
  process.task_ = &machine_.start_task(host, program.name(), std::move(body));
  return process;
}

const void* Launcher::original_address(const void* address) const {
  for (const Program& program : programs_)
    if (const void* original = program.original_address(address)) return original;
  return nullptr;
}

}  // namespace hopsim
