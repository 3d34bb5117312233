// How many real threads compute for a run.
#pragma once

#include <cstddef>

namespace hopsim {

// The cores that this process may use, and that Slurm has given it if it is in a job.
std::size_t usable_cores();

// HOPSIM_THREADS, or else one for each core. Throws Refusal.
std::size_t wanted_threads();

// For a process whose fellows use the other cores.
void keep_to_one_thread();

// Whether a debugger or Valgrind has this process, which would take the faults at gates for crashes.
bool is_being_examined();

}  // namespace hopsim
