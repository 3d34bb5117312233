#include "program/crew.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <chrono>

namespace hopsim {
namespace {

constexpr int recall_signal = SIGURG;
constexpr std::size_t most_stretches_for_a_helper = 16;

thread_local Crew* crew_on_shift [[gnu::tls_model("initial-exec")]] = nullptr;

// Keeps a time-out from tearing the thread out of the crew's code. Helpers inherit it for good.
class Undisturbed {
 public:
  Undisturbed() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : fault_signals) sigdelset(&blocked, fault);
    sigdelset(&blocked, recall_signal);
    pthread_sigmask(SIG_SETMASK, &blocked, &former_);
  }
  Undisturbed(const Undisturbed&) = delete;
  ~Undisturbed() { pthread_sigmask(SIG_SETMASK, &former_, nullptr); }

 private:
  sigset_t former_{};
};

void on_recall(int /*signal_number*/, siginfo_t* /*info*/, void* context) {
  Stretch::park_if_possible(*static_cast<ucontext_t*>(context));
}

}  // namespace

void Crew::dismiss() {
  most_helpers_ = 0;
  if (helpers_.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  has_work_.notify_all();
  for (const Helper& helper : helpers_) pthread_join(helper.thread, nullptr);
  helpers_.clear();
  sigaction(recall_signal, &former_recall_action_, nullptr);
}

void Crew::take_back(Stretch& stretch) {
  stretch.unlink();
  if (!stretch.finished()) begin_shift();
}

void Crew::begin_shift() {
  const Undisturbed undisturbed;
  std::unique_lock lock(mutex_);
  for (Stretch& stretch : waiting_) {
    if (work_.size() == most_stretches_for_a_helper * most_helpers_) break;
    if (!stretch.finished() && hide_globals(stretch)) work_.push_back(&stretch);
  }
  if (work_.empty()) return;
  std::ranges::reverse(work_);
  while (helpers_.size() < std::min(work_.size(), most_helpers_)) hire();
  lock.unlock();
  has_work_.notify_all();
  crew_on_shift = this;
  shut_gate(true);
}

bool Crew::hide_globals(const Stretch& stretch) {
  const std::span bytes = stretch.globals().bytes_unless_its_own();
  if (bytes.empty() || std::ranges::count(hidden_, bytes.data(), &std::span<std::byte>::data) > 0)
    return true;
  hidden_.push_back(bytes);
  if (mprotect(bytes.data(), bytes.size(), PROT_NONE) == 0) return true;
  mprotect(bytes.data(), bytes.size(), PROT_READ | PROT_WRITE);
  hidden_.pop_back();
  return false;
}

// If the system refuses a thread, the crew does with those that it has.
void Crew::hire() try {
  const auto start = [](void* argument) -> void* {
    auto& self = *static_cast<Helper*>(argument);
    self.crew->serve(self);
    return nullptr;
  };
  Helper& helper = helpers_.emplace_back(this);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, helper.stack.begin(), SpareStack::size);
  const bool started = pthread_create(&helper.thread, &attributes, start, &helper) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) {
    helpers_.pop_back();
    most_helpers_ = helpers_.size();
  } else if (helpers_.size() == 1) {
    struct sigaction action {};
    action.sa_sigaction = on_recall;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;  // the handler may change threads
    sigaction(recall_signal, &action, &former_recall_action_);
  }
} catch (const std::bad_alloc&) {
  most_helpers_ = helpers_.size();
}

void Crew::serve(Helper& self) {
  shut_gate(true);
  std::unique_lock lock(mutex_);
  for (;;) {
    has_work_.wait(lock, [&] { return dismissed_ || !work_.empty(); });
    if (dismissed_) return;
    Stretch& stretch = *work_.back();
    work_.pop_back();
    self.busy = true;
    lock.unlock();
    stretch.run();
    lock.lock();
    self.busy = false;
    has_rested_.notify_one();
  }
}

// A stretch may be endless, or belong to a task that will be killed before it is due. A helper that is inside
// a library misses the signal.
void Crew::recall_helpers() {
  std::unique_lock lock(mutex_);
  work_.clear();
  while (std::ranges::any_of(helpers_, &Helper::busy)) {
    for (const Helper& helper : helpers_)
      if (helper.busy) pthread_kill(helper.thread, recall_signal);
    has_rested_.wait_for(lock, std::chrono::microseconds(20));
  }
}

bool Crew::end_shift() {
  if (crew_on_shift == nullptr) return false;
  const Undisturbed undisturbed;
  const int error_number = errno;
  Crew& crew = *std::exchange(crew_on_shift, nullptr);
  shut_gate(false);
  crew.recall_helpers();
  for (const std::span bytes : crew.hidden_) mprotect(bytes.data(), bytes.size(), PROT_READ | PROT_WRITE);
  crew.hidden_.clear();
  errno = error_number;
  return true;
}

}  // namespace hopsim
