/* Environment variables. Tasks share the array that they start with, so the first change copies it. */
#include <hopsim.h>
#include <string.h>

#include "runtime.h"

static char** own_array;

static bool defines(const char* entry, const char* name, size_t length) {
  return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

/* The index of the variable, or of the array's end. */
static size_t find(const char* name, size_t length) {
  size_t index = 0;
  while (hopsim_environment && hopsim_environment[index] && !defines(hopsim_environment[index], name, length))
    ++index;
  return index;
}

static size_t variable_count(void) {
  size_t count = 0;
  while (hopsim_environment && hopsim_environment[count]) ++count;
  return count;
}

/* Leaves room for one more variable. */
static void copy_array(void) {
  const size_t count = variable_count();
  own_array = hopsim_task_memory((count + 2) * sizeof *own_array);
  if (count) memcpy(own_array, hopsim_environment, count * sizeof *own_array);
  hopsim_environment = own_array;
}

static int put(char* entry, size_t name_length) {
  const size_t index = find(entry, name_length);
  if (hopsim_environment != own_array || index == variable_count()) copy_array();
  hopsim_environment[index] = entry;
  return 0;
}

static bool is_name(const char* name) { return name && *name && !strchr(name, '='); }

static int unset(const char* name) {
  if (!is_name(name)) return fail_with(EINVAL);
  while (hopsim_getenv(name)) {
    if (hopsim_environment != own_array) copy_array();
    for (char** entry = own_array + find(name, strlen(name)); *entry; ++entry) entry[0] = entry[1];
  }
  return 0;
}

char* hopsim_getenv(const char* name) {
  const size_t length = strlen(name);
  char* entry = hopsim_environment ? hopsim_environment[find(name, length)] : NULL;
  return entry ? entry + length + 1 : NULL;
}
ALSO_CALLED(hopsim_getenv, getenv);
ALSO_CALLED(hopsim_getenv, secure_getenv);

REPLACEMENT int setenv(const char* name, const char* value, int overwrite) {
  if (!is_name(name)) return fail_with(EINVAL);
  if (!overwrite && hopsim_getenv(name)) return 0;
  char* entry = hopsim_task_memory(strlen(name) + strlen(value) + 2);
  sprintf(entry, "%s=%s", name, value);
  return put(entry, strlen(name));
}

REPLACEMENT int putenv(char* entry) {
  const char* equals = strchr(entry, '=');
  return equals ? put(entry, equals - entry) : unset(entry);
}

REPLACEMENT int unsetenv(const char* name) { return unset(name); }

REPLACEMENT int clearenv(void) {
  hopsim_environment = NULL;
  return 0;
}

static char*** library_environment(void) { return hopsim_libc("environ"); }

char** hopsim_lend_environment(void) {
  char** previous = *library_environment();
  *library_environment() = hopsim_environment;
  return previous;
}

void hopsim_restore_environment(char** previous) { *library_environment() = previous; }

struct Command {
  const char *line, *mode; /* of popen; none for system */
  int status;
  FILE* pipe;
};

static void start_command(void* given) {
  struct Command* command = given;
  if (command->mode)
    command->pipe = WITH_TASK_ENVIRONMENT(LIBC(popen)(command->line, command->mode));
  else
    command->status = WITH_TASK_ENVIRONMENT(LIBC(system)(command->line));
}

REPLACEMENT int system(const char* command) {
  /* What the task has printed comes out before what the command prints. */
  hopsim_flush(1);
  struct Command started = {command};
  hopsim_start_command(start_command, &started);
  return started.status;
}

REPLACEMENT FILE* popen(const char* command, const char* mode) {
  struct Command started = {command, mode};
  hopsim_start_command(start_command, &started);
  return started.pipe;
}
