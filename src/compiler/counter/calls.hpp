// What a call does, and what it costs its caller.
#pragma once

#include "compiler/counter/gcc.hpp"

namespace hopsim::counter {

// Whether the call may reach counted code or the simulator, which must find the budget up to date.
bool needs_budget(const gimple* statement);

// Whether it may run code that is not counted in this unit, and that does more than compute.
bool may_affect_others(const gimple* statement);

// The part of the cost that does not depend on the arguments.
int64_t fixed_cost(const gcall* call);

// The rest, or null. It is to be evaluated after the call, which is given a result if it needs one.
tree variable_cost(gcall* call);

}  // namespace hopsim::counter
