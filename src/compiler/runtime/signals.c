/* A task's signals. The real handlers and mask stay the simulator's. */
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime.h"

static struct Signals {
  struct Action {
    sighandler_t handler;
    int flags;
  } actions[NSIG];
  sigset_t blocked, pending;
  unsigned handled;
} * allocated;

static struct Signals* signals(void) {
  if (!allocated) allocated = hopsim_task_memory(sizeof *allocated);
  return allocated;
}

void hopsim_forget_signals(void) { allocated = NULL; }

static bool is_signal(int number) { return number > 0 && number < NSIG; }
static bool can_be_caught(int number) { return is_signal(number) && number != SIGKILL && number != SIGSTOP; }

static void deliver(int number) {
  const struct Action action = signals()->actions[number];
  if (action.handler == SIG_DFL && !hopsim_is_ignored_by_default(number)) hopsim_die(number);
  if (action.handler == SIG_DFL || action.handler == SIG_IGN) return;
  if (action.flags & SA_RESETHAND) signals()->actions[number].handler = SIG_DFL;
  ++signals()->handled;
  siginfo_t details = {.si_signo = number, .si_code = SI_USER};
  details.si_pid = hopsim_pid();
  /* As the kernel does, pass three arguments whether or not the handler takes them. */
  (struct sigaction){.sa_handler = action.handler}.sa_sigaction(number, &details, &(ucontext_t){0});
}

int hopsim_raise(int number) {
  if (number == 0) return 0;
  if (!is_signal(number)) return fail_with(EINVAL);
  if (can_be_caught(number) && sigismember(&signals()->blocked, number))
    return sigaddset(&signals()->pending, number);
  deliver(number);
  return 0;
}

enum hopsim_signal_effect hopsim_offer_signal(int number) {
  const sighandler_t handler = allocated ? allocated->actions[number].handler : SIG_DFL;
  if (allocated && can_be_caught(number) && sigismember(&allocated->blocked, number)) {
    sigaddset(&allocated->pending, number);
    return HOPSIM_SIGNAL_DOES_NOTHING;
  }
  if (handler == SIG_DFL && !hopsim_is_ignored_by_default(number)) return HOPSIM_SIGNAL_KILLS;
  return handler == SIG_DFL || handler == SIG_IGN ? HOPSIM_SIGNAL_DOES_NOTHING : HOPSIM_SIGNAL_IS_CAUGHT;
}

int hopsim_catches_signals(void) {
  for (int number = 1; allocated && number < NSIG; ++number) {
    const sighandler_t handler = allocated->actions[number].handler;
    if (handler != SIG_DFL && handler != SIG_IGN) return true;
  }
  return false;
}

static sighandler_t install(int number, struct Action action) {
  if (!can_be_caught(number)) return errno = EINVAL, SIG_ERR;
  const sighandler_t previous = signals()->actions[number].handler;
  signals()->actions[number] = action;
  return previous;
}

REPLACEMENT sighandler_t signal(int number, sighandler_t handler) {
  return install(number, (struct Action){handler});
}
ALSO_CALLED(signal, bsd_signal);
ALSO_CALLED(signal, sigset);

/* What signal means under -std=c99. */
REPLACEMENT sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return install(number, (struct Action){handler, SA_RESETHAND});
}
ALSO_CALLED(__sysv_signal, sysv_signal);

REPLACEMENT int sigaction(int number, const struct sigaction* action, struct sigaction* previous) {
  if (action ? !can_be_caught(number) : !is_signal(number)) return fail_with(EINVAL);
  const struct Action old = signals()->actions[number];
  if (action) install(number, (struct Action){action->sa_handler, action->sa_flags});
  if (previous) *previous = (struct sigaction){.sa_handler = old.handler, .sa_flags = old.flags};
  return 0;
}

static void change_mask(int how, const sigset_t* set) {
  for (int number = 1; number < NSIG; ++number) {
    const bool listed = sigismember(set, number) == 1;
    if (listed && how != SIG_UNBLOCK)
      sigaddset(&signals()->blocked, number);
    else if (listed || how == SIG_SETMASK)
      sigdelset(&signals()->blocked, number);
  }
}

REPLACEMENT int sigprocmask(int how, const sigset_t* set, sigset_t* previous) {
  const sigset_t old = signals()->blocked;
  if (set) change_mask(how, set);
  if (previous) *previous = old;
  for (int number = 1; number < NSIG; ++number) {
    if (sigismember(&signals()->pending, number) != 1) continue;
    sigdelset(&signals()->pending, number);
    hopsim_raise(number);
  }
  return 0;
}
ALSO_CALLED(sigprocmask, pthread_sigmask);

REPLACEMENT int pause(void) {
  hopsim_pause();
  return fail_with(EINTR);
}

REPLACEMENT int sigsuspend(const sigset_t* mask) {
  hopsim_catch_up();
  const unsigned handled = signals()->handled;
  sigset_t usual;
  sigprocmask(SIG_SETMASK, mask, &usual);
  while (signals()->handled == handled) hopsim_pause();
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return fail_with(EINTR);
}

REPLACEMENT int sigpending(sigset_t* set) {
  *set = signals()->pending;
  return 0;
}

REPLACEMENT int sigaltstack(const stack_t* stack UNUSED, stack_t* previous) {
  if (previous) *previous = (stack_t){.ss_flags = SS_DISABLE};
  return 0;
}

REPLACEMENT int raise(int number) { return hopsim_raise(number); }
ALSO_CALLED(raise, gsignal);

REPLACEMENT int pthread_kill(pthread_t thread UNUSED, int number) {
  return hopsim_raise(number) ? EINVAL : 0;
}

/* A task's pid may be that of a real process, so no signal goes to the kernel. */
static int send_to(long pid, long number) {
  if ((pid_t)pid != hopsim_pid()) hopsim_refuse("kill on another process");
  return hopsim_raise((int)number);
}

REPLACEMENT int kill(pid_t pid, int number) { return send_to(pid, number); }
REPLACEMENT int tgkill(pid_t pid, pid_t thread UNUSED, int number) { return send_to(pid, number); }

REPLACEMENT long syscall(long call, ...) {
  long words[6];
  va_list arguments;
  va_start(arguments, call);
  for (int i = 0; i < 6; ++i) words[i] = va_arg(arguments, long);
  va_end(arguments);
  if (call == SYS_kill || call == SYS_tkill) return send_to(words[0], words[1]);
  if (call == SYS_tgkill) return send_to(words[0], words[2]);
  if (call == SYS_rt_sigqueueinfo || call == SYS_rt_tgsigqueueinfo || call == SYS_pidfd_send_signal)
    hopsim_refuse("syscall to send a signal");
  return LIBC(syscall)(call, words[0], words[1], words[2], words[3], words[4], words[5]);
}

void hopsim_abort(void) {
  if (allocated) deliver(SIGABRT);
  hopsim_die(SIGABRT);
}
ALSO_CALLED(hopsim_abort, abort);
