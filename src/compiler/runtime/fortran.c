/* What the Fortran library uses in place of parts of the C library. See CMakeLists.txt. */
#include <sys/mman.h>

#include "files.h"

INTERNAL FILE *hopsim_fortran_stdin, *hopsim_fortran_stdout, *hopsim_fortran_stderr;

__attribute__((constructor)) static void find_streams(void) {
  hopsim_fortran_stdin = stdin;
  hopsim_fortran_stdout = stdout;
  hopsim_fortran_stderr = stderr;
}

/* It flushes C's stream before each statement on a unit. That must not show half a line. */
INTERNAL int hopsim_fortran_fflush(FILE* stream) {
  const int descriptor = standard_descriptor(stream);
  FILE* file = is_standard_output(descriptor) ? hopsim_redirection(descriptor) : NULL;
  return file ? LIBC(fflush)(file) : 0;
}

/* Only for backtraces. */
INTERNAL void* hopsim_fortran_mmap(void* wish, size_t size, int protection, int flags, int file,
                                   off_t offset) {
  return LIBC(mmap)(wish, size, protection, flags, file, offset);
}

/* Old main programs count on their variables being 0 at first, as they mostly are in a new process. Those are
 * in the frame of main, or of the function that it calls when it has set the library's options. */
INTERNAL __attribute__((noinline)) void hopsim_clear_stack(void) {
  volatile long below[512];
  for (size_t i = 0; i < sizeof below / sizeof *below; ++i) below[i] = 0;
}

void hopsim_fortran_set_options(int count, int* options);

INTERNAL void _gfortran_set_options(int count, int* options) {
  hopsim_fortran_set_options(count, options);
  hopsim_clear_stack();
}
