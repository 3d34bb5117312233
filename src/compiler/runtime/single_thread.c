/* The headers of the C++ library choose between two paths by this. The real one changes when the simulator
 * starts a helper thread, and the count of operations must not. */
#include "runtime.h"

REPLACEMENT const char __libc_single_threaded = 1;
