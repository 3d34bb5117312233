/* The runtime is linked into each program, and replaces the parts of the C library that keep state or speak
 * of the process. Its static variables are private to a task, and are copied at task switches: so each family
 * of functions has a file, which is linked only if the program uses it, and large state is on the heap.
 *
 * A program may give any of these names to a function or variable of its own. So the runtime never calls
 * one of its replacements by the public name. */
#ifndef HOPSIM_COMPILER_RUNTIME_H
#define HOPSIM_COMPILER_RUNTIME_H

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

#include "compiler/abi.h"

#define UNUSED __attribute__((unused))
#define USED __attribute__((used))
#define INTERNAL __attribute__((visibility("hidden")))
#define REPLACEMENT __attribute__((weak, visibility("hidden")))
/* Makes `name` a second name of the replacement `original`. */
#define ALSO_CALLED(original, name) __asm__(".weak " #name "\n.hidden " #name "\n.set " #name ", " #original)
/* The C library's own function, or the address of its own variable. */
#define LIBC(name) ((__typeof__(&(name)))hopsim_libc(#name))

/* The same, for a function that touches a file: other tasks must see that at its simulated time. */
#define LIBC_IN_TURN(name) (hopsim_catch_up(), LIBC(name))

extern const struct hopsim_program_info hopsim_program;
INTERNAL extern char** hopsim_environment;
INTERNAL extern char* hopsim_program_name;

/* Zeroed memory that lasts until the task ends. */
INTERNAL void* hopsim_task_memory(size_t size);
INTERNAL __attribute__((noreturn)) void hopsim_exit_normally(int status);
INTERNAL __attribute__((noreturn)) void hopsim_exit_at_once(int status);

INTERNAL enum hopsim_signal_effect hopsim_offer_signal(int number);
INTERNAL int hopsim_raise(int number);
INTERNAL int hopsim_catches_signals(void);
INTERNAL void hopsim_forget_signals(void);

/* Makes a call into the C library that reads environment variables. */
#define WITH_TASK_ENVIRONMENT(call)              \
  ({                                             \
    char** previous = hopsim_lend_environment(); \
    __auto_type value = (call);                  \
    hopsim_restore_environment(previous);        \
    value;                                       \
  })
INTERNAL char** hopsim_lend_environment(void);
INTERNAL void hopsim_restore_environment(char** previous);
INTERNAL char* hopsim_getenv(const char* name);

INTERNAL __attribute__((noreturn)) void hopsim_abort(void);

static inline int fail_with(int error) {
  errno = error;
  return -1;
}

/* A library that we did not compile may keep or release a block or descriptor without our seeing it. */
static inline bool sees_every_release(void) { return !*hopsim_program.uncounted; }

#endif
