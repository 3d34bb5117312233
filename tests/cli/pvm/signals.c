/* Signals between tasks. */
#include <signal.h>
#ifdef HOPSIM
#include <hopsim.h>
#else
#define hopsim_compute(operations)
#endif

#include "check.h"

enum { READY = 1, GO, RESULT, GONE };

static volatile sig_atomic_t caught;

static void note(int number) { caught = number; }

static void say_goodbye(int number) {
  put(pvm_parent(), RESULT, number);
  pvm_exit();
  exit(0);
}

static int play(const char* role) {
  const int parent = pvm_parent();
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  signal(SIGUSR1, note);
  if (strcmp(role, "goodbye") == 0) signal(SIGTERM, say_goodbye);
  if (strcmp(role, "deaf") == 0) signal(SIGTERM, SIG_IGN);
  if (strcmp(role, "blocked") == 0) sigprocmask(SIG_BLOCK, &set, NULL);
  put(parent, READY, 0);
  if (strcmp(role, "computing") == 0)
    while (!caught) hopsim_compute(1e4);
  else if (strcmp(role, "sleeping") == 0)
    caught += sleep(100) > 0 ? 0 : 1000;
  else if (strcmp(role, "pausing") == 0 || strcmp(role, "goodbye") == 0)
    pause();
  else
    get(parent, GO);
  if (strcmp(role, "blocked") == 0) put(parent, RESULT, caught), sigprocmask(SIG_UNBLOCK, &set, NULL);
  put(parent, RESULT, caught);
  pvm_exit();
  return 0;
}

static int ready(char* role) {
  const int tid = spawn_on("node1", role);
  get(tid, READY);
  usleep(50000);
  return tid;
}

static int after_signal(char* role, int number) {
  const int tid = ready(role);
  IS(number == SIGTERM ? pvm_kill(tid) : pvm_sendsig(tid, number), 0);
  usleep(50000);
  put(tid, GO, 0);
  return get(tid, RESULT);
}

static void stopping(void) {
  const int tid = ready("receiving");
  pvm_sendsig(tid, SIGSTOP);
  usleep(50000);
  put(tid, GO, 0);
  settle();
  IS(pvm_nrecv(tid, RESULT), 0);
  pvm_sendsig(tid, SIGCONT);
  IS(get(tid, RESULT), 0);
}

/* Only a handler ends a sleep early. */
static void stopping_asleep(char* role) {
  const int tid = ready(role);
  pvm_sendsig(tid, SIGSTOP);
  usleep(50000);
  pvm_sendsig(tid, SIGCONT);
  settle();
  IS(pvm_nrecv(tid, RESULT), 0);
  pvm_sendsig(tid, SIGUSR1);
  IS(get(tid, RESULT), SIGUSR1);
}

static void dying(int number) {
  int tid = ready("deaf");
  pvm_notify(PvmTaskExit, GONE, 1, &tid);
  pvm_sendsig(tid, number);
  IS(get(-1, GONE), tid);
  IS(pvm_sendsig(tid, number), 0);
}

int main(int argc, char** argv) {
  const char* role = start(argc, argv);
  if (*role) return play(role);
  IS(pvm_sendsig(0, SIGUSR1), PvmBadParam);
  IS(pvm_sendsig(pvm_mytid(), 0), 0);
  IS(pvm_sendsig(pvm_mytid(), 999), 0);
  IS(after_signal("receiving", SIGUSR1), SIGUSR1);
  IS(after_signal("computing", SIGUSR1), SIGUSR1);
  IS(after_signal("sleeping", SIGUSR1), SIGUSR1);
  IS(after_signal("pausing", SIGUSR1), SIGUSR1);
  IS(after_signal("receiving", SIGCHLD), 0);
  IS(after_signal("goodbye", SIGTERM), SIGTERM);
  IS(after_signal("deaf", SIGTERM), 0);
  IS(after_signal("blocked", SIGUSR1), 0);
  IS(get(-1, RESULT), SIGUSR1);
  stopping();
  stopping_asleep("sleeping");
  stopping_asleep("pausing");
  dying(SIGKILL);
  dying(SIGUSR2);
  signal(SIGUSR1, note);
  pvm_sendsig(pvm_mytid(), SIGUSR1);
  settle();
  IS(caught, SIGUSR1);
  return finish();
}
