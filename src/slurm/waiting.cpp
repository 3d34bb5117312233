#include "slurm/waiting.hpp"

#include <poll.h>

namespace hopsim::slurm {
namespace {

volatile std::sig_atomic_t signal_has_come = 0;

void note_signal(int) { signal_has_come = 1; }

}  // namespace

Interruption::Interruption()
    : on_interrupt_(std::signal(SIGINT, note_signal)), on_termination_(std::signal(SIGTERM, note_signal)) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, commands leave no status
}

Interruption::~Interruption() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_termination_);
}

bool Interruption::has_come() { return signal_has_come != 0; }

void Interruption::pause(Seconds time) { poll(nullptr, 0, static_cast<int>(time.count() * 1000)); }

}  // namespace hopsim::slurm
