// Puts the gate of compiler/gate.h before all that only the simulator's own thread may do.
#pragma once

namespace hopsim::counter {

// For the function being compiled, once it is counted. Leaves the SSA form to be updated.
void add_gates();

// Looks at the variables of the whole unit.
void look_for_variables_of_the_thread();

// Whether the unit holds on to something of the thread where no gate can protect it.
bool is_tied_to_thread();

}  // namespace hopsim::counter
