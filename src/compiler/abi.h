/* The contract between a compiled program and the simulator that loads it.
 *
 * A program is a shared object. The simulator gives each task its own copy of the object's writable data,
 * so whatever the runtime keeps in static variables is private to a task. */
#ifndef HOPSIM_COMPILER_ABI_H
#define HOPSIM_COMPILER_ABI_H

#include <locale.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raised whenever programs must be rebuilt. */
enum { HOPSIM_ABI_VERSION = 6 };

/* When every run begins, in seconds of Unix time: 1 January 2000, UTC. */
enum { HOPSIM_FIRST_DATE = 946684800 };

static inline int hopsim_is_ignored_by_default(int number) {
  return number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
}

enum hopsim_signal_effect { HOPSIM_SIGNAL_KILLS, HOPSIM_SIGNAL_IS_CAUGHT, HOPSIM_SIGNAL_DOES_NOTHING };

/* A program exports one of these, called hopsim_program, and nothing else. Loading it runs none of its code.
 */
struct hopsim_program_info {
  int abi_version;
  /* Runs the constructors, main and the exit handlers of one task, and ends with hopsim_exit.
   * `in_place_of_main` is usually null. */
  void (*start)(int argc, char** argv, char** environment, void (*in_place_of_main)(void));
  /* The name of an object file or library in the program whose operations are not counted, or "". */
  const char* uncounted;
  /* Null unless the program uses OpenMP. */
  const char* openmp;
  /* Null unless it has the common block of mpif.h, whose addresses stand for MPI_IN_PLACE and the like. */
  void* mpi_markers;
  /* Null unless it uses that variable. */
  int* pvm_errno;
  /* The running task's own versions of these functions. */
  void (*exit)(int status);
  char* (*getenv)(const char* name);
  /* Closes the files and frees the memory of a task that is killed. */
  void (*release)(void);
  /* Says what a signal from another task does, and keeps it pending if it is blocked. */
  enum hopsim_signal_effect (*offer_signal)(int number);
  int (*raise)(int number);
  int (*catches_signals)(void);
  /* All code from here on is counted, unless `uncounted` says otherwise. The libraries come before it. */
  const char* counted_code;
  /* Null unless counted code has thread-local variables, or keeps the address of errno or the like. */
  const char* tied_to_thread;
};

/* Counted code subtracts its operations from the budget, and calls hopsim_budget_spent when it is negative.
 * The variable is up to date at every call and return, and any call may change it. */
extern __thread int64_t hopsim_budget __attribute__((tls_model("initial-exec")));
void hopsim_budget_spent(void);

/* The rest is for the runtime's versions of C library functions, and concerns the running task. */

/* Lets all that is earlier happen, before the task touches a file. */
void hopsim_catch_up(void);

/* The same, and gives the path to use in place of the program's own. They differ under `hopsim check`. */
enum hopsim_file_use { HOPSIM_FILE_READ, HOPSIM_FILE_CHANGED, HOPSIM_FILE_REPLACED };
const char* hopsim_path(const char* path, enum hopsim_file_use use);
/* Calls `start`, which starts a command, unless it refuses the run. */
void hopsim_start_command(void (*start)(void* command), void* command);

int64_t hopsim_clock(void);     /* picoseconds since the run began */
int64_t hopsim_cpu_clock(void); /* picoseconds that the task has computed */
/* A signal handler ends both. The first returns the seconds that were left. */
double hopsim_nap(double seconds, const void* site);
void hopsim_pause(void);
/* Refuses the run, unless the task is a tasker of PVM with a task to start. Returns only in the parent. */
int hopsim_fork(void);
int hopsim_pid(void);
const char* hopsim_host_name(void);

/* The C library's stdout and stderr are unbuffered streams that all tasks share. They pass their text to
 * hopsim_write, which keeps each task's lines whole. `descriptor` is 1 or 2. */
void hopsim_write(int descriptor, const char* text, size_t size);
/* Shows a line that is not complete yet. */
void hopsim_flush(int descriptor);
/* Sends the task's descriptor 1 or 2 to `file`, or for 0 makes `file` its stdin. The caller closes it. */
void hopsim_redirect(int descriptor, FILE* file);
/* Whether the task reads the real standard input. The others find it empty. */
int hopsim_has_input(void);

/* Tasks share the real descriptors. This holds the pid of the task that has opened one, or 0 if none is
 * known. */
int* hopsim_opener_of(int descriptor);

/* As chdir, umask and uselocale, for this task alone. */
int hopsim_change_directory(const char* path);
unsigned hopsim_change_umask(unsigned mask);
void hopsim_change_locale(locale_t locale);

/* Shows what the task has printed, before it waits for the real standard input. */
void hopsim_prompt(void);

/* The Fortran library asks whether it is in a thread for asynchronous I/O. This is always null. */
extern __thread void* hopsim_no_io_thread __attribute__((tls_model("initial-exec")));

struct hopsim_heap {
  void* (*allocate)(size_t size);
  void* (*allocate_zeros)(size_t count, size_t size);
  void* (*resize)(void* block, size_t size);
  void* (*allocate_aligned)(size_t alignment, size_t size);
  void (*release)(void* block);
};
/* The C library's, which the simulator uses too. */
const struct hopsim_heap* hopsim_common_heap(void);
/* The heap that a program's block came from; for none, the one that programs have to themselves. */
const struct hopsim_heap* hopsim_program_heap(const void* block);

/* The C library's own function or variable of that name, which the runtime's version hides. */
void* hopsim_libc(const char* name);

__attribute__((noreturn)) void hopsim_exit(int status);
/* Ends the task as the default action of that signal would. */
__attribute__((noreturn)) void hopsim_die(int signal_number);
/* Ends the run, because the task called a function that cannot be simulated. */
__attribute__((noreturn)) void hopsim_refuse(const char* function);

#ifdef __cplusplus
}
#endif

#endif
