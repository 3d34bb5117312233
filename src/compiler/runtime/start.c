/* The beginning and the end of a task. Every program has this part. */
#include <stddef.h>

#include "compiler/gate.h"
#include "runtime.h"

typedef void Constructor(int argc, char** argv, char** environment);
typedef void Destructor(void);

/* From program.ld. */
INTERNAL extern Constructor *const hopsim_constructors[], *const hopsim_constructors_end[];
INTERNAL extern Destructor *const hopsim_destructors[], *const hopsim_destructors_end[];
INTERNAL extern const char hopsim_counted_code[];

/* Null unless the program uses that family of functions. */
INTERNAL __attribute__((weak)) void hopsim_run_exit_handlers(int status);
INTERNAL __attribute__((weak)) void hopsim_close_files(bool flush);
INTERNAL __attribute__((weak)) void hopsim_free_large_blocks(void);
INTERNAL __attribute__((weak)) void hopsim_clear_stack(void);
INTERNAL __attribute__((weak)) extern const char hopsim_openmp, hopsim_tied_to_thread;
__attribute__((weak)) extern char hopsim_mpi_markers_;

INTERNAL extern __attribute__((weak)) int hopsim_pvm_errno;

int main(int argc, char** argv, char** environment);

char** hopsim_environment;
ALSO_CALLED(hopsim_environment, environ);
ALSO_CALLED(hopsim_environment, __environ);
char* hopsim_program_name;
ALSO_CALLED(hopsim_program_name, program_invocation_name);

static struct Block {
  struct Block* next;
  max_align_t data[];
} * blocks;

static size_t destructors_run;

void* hopsim_task_memory(size_t size) {
  struct Block* block = LIBC(calloc)(1, sizeof *block + size);
  if (!block) LIBC(abort)();
  block->next = blocks;
  blocks = block;
  return block->data;
}

static void release(bool flush) {
  if (hopsim_close_files) hopsim_close_files(flush);
  hopsim_forget_signals();
  if (hopsim_free_large_blocks) hopsim_free_large_blocks();
  while (blocks) {
    struct Block* block = blocks;
    blocks = block->next;
    LIBC(free)(block);
  }
}

static void release_when_killed(void) { release(true); }

/* A signal that is due before the end must find the task whole. */
static __attribute__((noreturn)) void end(int status, bool flush) {
  hopsim_catch_up();
  release(flush);
  hopsim_exit(status & 0xff);
}

void hopsim_exit_normally(int status) {
  hopsim_catch_up();
  if (hopsim_run_exit_handlers) hopsim_run_exit_handlers(status);
  const size_t count = hopsim_destructors_end - hopsim_destructors;
  while (destructors_run < count) hopsim_destructors[count - ++destructors_run]();
  end(status, true);
}
ALSO_CALLED(hopsim_exit_normally, exit);

void hopsim_exit_at_once(int status) { end(status, false); }
ALSO_CALLED(hopsim_exit_at_once, _exit);
ALSO_CALLED(hopsim_exit_at_once, _Exit);

/* GCC's start files call this from a destructor, when the exit handlers have run already. */
REPLACEMENT void __cxa_finalize(void* object UNUSED) {}

static void start(int argc, char** argv, char** environment, void (*in_place_of_main)(void)) {
  hopsim_environment = environment;
  hopsim_program_name = argv[0];
  for (Constructor* const* each = hopsim_constructors; each != hopsim_constructors_end; ++each) {
    (*each)(argc, argv, environment);
    HOPSIM_PASS_GATE();
  }
  if (hopsim_clear_stack) hopsim_clear_stack();
  if (in_place_of_main) in_place_of_main();
  const int status = in_place_of_main ? 0 : main(argc, argv, hopsim_environment);
  HOPSIM_PASS_GATE();
  hopsim_exit_normally(status);
}

/* The compiler driver fills this in after linking. */
static const char uncounted[256] __attribute__((section(".hopsim.uncounted"))) = "";

/* Makes the shared object an executable too. */
static const char interpreter[] __attribute__((section(".interp"), used, retain)) = HOPSIM_INTERPRETER;

const struct hopsim_program_info hopsim_program = {.abi_version = HOPSIM_ABI_VERSION,
                                                   .start = start,
                                                   .uncounted = uncounted,
                                                   .openmp = &hopsim_openmp,
                                                   .mpi_markers = &hopsim_mpi_markers_,
                                                   .pvm_errno = &hopsim_pvm_errno,
                                                   .exit = hopsim_exit_normally,
                                                   .getenv = hopsim_getenv,
                                                   .release = release_when_killed,
                                                   .offer_signal = hopsim_offer_signal,
                                                   .raise = hopsim_raise,
                                                   .catches_signals = hopsim_catches_signals,
                                                   .counted_code = hopsim_counted_code,
                                                   .tied_to_thread = &hopsim_tied_to_thread};
