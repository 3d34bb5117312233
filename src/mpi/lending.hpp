// A long send that waits for its receive is copied only once: by the receiver out of the sender's buffer, or,
// if the sender is the first to go on, by the sender into the receiver's.
#pragma once

#include "mpi/rank.hpp"

namespace hopsim::mpi {

// Whether other ranks may touch that memory of the rank's. Under a Chooser they never do, since it looks for
// programs that misuse their buffers.
bool is_within_reach(const Rank& owner, const void* memory);

bool can_lend(const Rank& self, const Items& items);

// For a send that has lent its buffer, before the program gets that back.
void end_loan(Rank& self, Request& send);

}  // namespace hopsim::mpi
