#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hopsim/result.hpp"
#include "kernel/fiber.hpp"
#include "machine/cpu.hpp"
#include "machine/mailbox.hpp"
#include "machine/posted_receives.hpp"
#include "machine/request.hpp"
#include "machine/sorted_by_sender.hpp"
#include "machine/spin.hpp"

namespace hopsim {

class Machine;

// The code that a task runs.
class Body {
 public:
  virtual ~Body() = default;

  // Runs on the task's fiber. Returning ends the task with status 0.
  virtual void run(Task& task) = 0;

  // Called each time the task is about to run.
  virtual void switch_in() {}

  // Prefetches what switch_in() and the task will touch, beyond the body's first four cache lines.
  virtual void preload() const {}

  // Called by the task: equal values mean that its code is in the same state. None if that cannot be told.
  virtual std::optional<std::uint64_t> fingerprint() const { return {}; }

  // The sites of the calls that it is in, if its fiber does not tell, as when it interprets the program.
  virtual std::optional<CallStack> call_stack() const { return {}; }

  // Called when the task is killed, perhaps while another one is running.
  virtual void killed() {}

  // Called by the task after Task::interrupt().
  virtual void interrupted() {}
};

// Takes messages in a task's place, which saves a switch to its fiber for each. As it runs off that fiber, it
// must not touch the task's stack or globals, or pay. It may add work, and owe a send if the task owes none.
class Deputy {
 public:
  // Returns whether it wants another message, and if so sets `next`.
  virtual bool take(Message& message, Pattern& next) noexcept = 0;
  // Prefetches what take() will touch, beyond the deputy's first `hot_bytes`.
  virtual void preload() const = 0;

  static constexpr std::size_t hot_bytes = 5 * cache_line;

 protected:
  ~Deputy() = default;
};

// A call of the programming model, and the return address into the program that made it.
struct Call {
  const char* name = "";
  const void* site = nullptr;
};

// A sentence for a report, which adds the source line of `site`.
struct Remark {
  std::string text;
  const void* site = nullptr;
};

// What ended or interrupted a task in the middle of its own code.
struct Mishap {
  std::string cause;  // such as "crashed with SIGSEGV"
  CallStack stack;
  std::string detail;  // may have many lines
  std::vector<Remark> remarks;
};

enum class Sending { blocking, background };

// One process of the simulated program.
//
// A task runs ahead of the clock while it computes, and owes that work. It pays before anything that others
// could notice. Only a running task touches its own stack and globals: they may be swapped out otherwise, so
// no callback may refer to them.
class alignas(cache_line) Task : private Job {
 public:
  enum class State : std::uint8_t {
    computing,  // or queued for a core
    sending,
    receiving,
    travelling,  // with a control message
    waiting,     // for wake()
    sleeping,
    ended,
  };

  Task(Machine& machine, TaskId id, HostId host, std::string_view name, std::unique_ptr<Body> body);

  // For the task itself to call. Those that take time first pay what it owes.

  // Adds to what it owes. `operations` tells work from idle spinning, even when it takes no time.
  void add_work(Duration work, std::uint64_t operations) {
    owed_ += work;
    spin_.add_operations(operations);
  }
  // The same for an amount in the unit of its host's speed.
  void declare_work(double amount);
  bool owes() const { return owed_ != Duration{} || unsent_ != nullptr; }
  void pay() {
    if (owes()) pay_up();
  }
  // An interruption ends both. Nothing else ends a pause.
  void sleep(Duration duration);
  void pause();
  // Lets all that is due at this instant so far happen first, and keeps its core.
  void yield();
  // Queues for a core if tasks of high priority have them all. Otherwise only work needs one.
  void give_way();
  // Cpu says what it means. It may also be set before the task starts.
  void set_high_priority(bool high) { high_priority = high; }

  // A blocking send returns when the send port is free again, a background one at once.
  void send(MessagePtr message, Sending how) {
    owe_send(std::move(message), how);
    pay();
  }
  // The same, but the task runs ahead and owes the send, which saves a switch to the fiber and back.
  void owe_send(MessagePtr message, Sending how) {
    queue_up(*message.release(), how == Sending::blocking ? this : nullptr);
  }
  // One send after the other, or on a broadcasting bus one train. The messages have the same size.
  void multicast(std::vector<MessagePtr> messages, Sending how);

  // Nothing if no match has come within `patience`, which counts as a fruitless poll.
  MessagePtr receive(Pattern pattern, Duration patience = Duration::forever());
  // Receives one message after the other, for as long as the deputy wants them.
  void receive_through(Deputy& deputy, const Pattern& first);
  // The message that receive() would give now. It stays in the mailbox. None counts as a fruitless poll.
  Message* probe(const Pattern& pattern);
  // Tells reports what it wants, when it looks through its mailbox itself.
  void look_for(const Pattern& pattern) { pattern_ = pattern; }

  // A buffered send is done when the send port is free again. A synchronous one is visible at once, leaves
  // when a receive has matched it, and is done when it is delivered. The task owes either kind.
  RequestPtr post_send(MessagePtr message, Request::Kind kind);
  RequestPtr post_receive(const Pattern& pattern);
  // Receives a message that probe() has found and the caller has taken out of the mailbox.
  RequestPtr post_receive(Message& message);
  // Withdraws a receive or a synchronous send that has not been matched, and makes it done and cancelled.
  void cancel(Request& request);
  void wait_for(const Request& request);
  // Returns when one of its requests is done or a message comes into its mailbox, or sooner.
  void wait_for_news();
  // Receives a buffered message that probe() has found.
  MessagePtr take(Message& message);
  // The message of a receive that is done and not cancelled.
  MessagePtr collect(Request& request);

  // On a channel, a synchronous send has no receiver until two tasks meet. The sender offers it, with the
  // overhead paid, and waits for the request. Whichever task comes second calls the receiver's meet(). Both
  // owe nothing.
  RequestPtr offer(MessagePtr message);
  void meet(Request& offered);
  MessagePtr await_meeting();

  // Waits while one control message goes between two hosts. To ask a service, a task travels to it, does the
  // service's work itself at that instant, and travels back.
  void travel(HostId from, HostId to, std::uint64_t extra_bytes = 0);
  // The same with the program's own data, which counts as a message that the task sends or receives.
  void carry_to(HostId service, std::uint64_t bytes);
  void carry_from(HostId service, std::uint64_t bytes);
  // Waits for the control message that calls wake(). The task must owe nothing.
  void await_control();
  // Waits until somebody calls wake(). The task must owe nothing.
  void wait();

  // Says that a question, or a look at its requests, has brought no news, so that a task that only repeats it
  // is found out.
  void tested_in_vain(Spin::Kind kind = Spin::Kind::poll);
  Instant read_clock();

  [[noreturn]] void exit(int status);
  // Ends the task as a failure. If it was launched, that ends the run.
  [[noreturn]] void crash(Mishap mishap);
  // Ends the run with the task where it is.
  [[noreturn]] void stop_run(Outcome outcome, std::optional<Mishap> mishap = {});

  // For events and other tasks to call.

  // Keeps a task that has just been made from starting until begin(). It can be sent messages meanwhile.
  void postpone();
  bool postponed() const { return postponed_; }
  void begin();
  // Ends a wait() or travel() at this instant. Does nothing if the task has ended.
  void wake();
  // Makes the receive that it is in give up now.
  void end_patience();
  // Has it call Body::interrupted() and then go on with what it was doing. A send or a control message that
  // it waits for is finished first. Not for a task to call.
  void interrupt();
  // Ends the task at this instant, which is no failure. A task may kill itself.
  void kill();

  // For a Chooser, and for front ends under one.

  // As wait_for_news(), for a task that owes nothing, but it does not count as progress.
  void hold();
  // Ends a wait for news, and no other.
  void nudge();
  // A receive that no message finds until it is given one from the mailbox.
  RequestPtr unposted_receive(const Pattern& pattern);
  void give_from_mailbox(Message& message, Request& receive);
  // Completes a synchronous send whose message is visible and unmatched, as if it had been buffered.
  void buffer(Request& send);
  std::uint64_t messages_sent_and_received() const { return sent_ + received_; }

  Machine& machine() const { return machine_; }
  TaskId id() const { return id_; }
  HostId host() const { return host_; }
  std::string_view name() const { return name_; }
  Body* body() const { return body_.get(); }  // none once it has ended
  State state() const { return state_; }
  bool ended() const { return state_ == State::ended; }
  // Whether only another task can make it go on.
  bool blocked() const {
    return (state_ == State::receiving || state_ == State::waiting || state_ == State::sleeping) &&
           !scheduled();
  }
  const Spin& spin() const { return spin_; }
  const Pattern& pattern() const { return pattern_; }  // of its latest receive or probe
  const PostedReceives& posted_receives() const { return posted_; }
  Mailbox& mailbox() { return mailbox_; }
  const Mailbox& mailbox() const { return mailbox_; }
  // Its latest send, if it still owes that or is in it.
  const Call* unfinished_send() const {
    return unsent_ != nullptr || state_ == State::sending ? &sending_call_ : nullptr;
  }
  std::optional<int> exit_status() const { return exit_status_; }
  const Mishap* mishap() const { return mishap_.get(); }
  Fiber& fiber() { return fiber_; }
  Duration cpu_time() const;

  // What it has done so far.
  TaskResult result() const;

 private:
  friend class Machine;
  friend class Observer;
  friend class SpinWatch;
  friend struct Message;

  // What a task does once it has paid. Returns whether it can then go on.
  using Step = bool (*)(Task&);

  static void start(Event& event);
  static void carry_on(Event& event);
  static bool preload(const Event& event, int depth);
  void preload_all() const;
  void preload_resume(int depth) const;
  void resume();
  void resume_last();  // quicker, as the last step of an event
  void begin_turn();
  static void end_turn(Event& event);
  bool advance();
  bool take_step();
  void pay_up();
  template <Step step>
  void pay_then();
  void enter(State state);
  void go_on();
  void leave_cpu_for(State state);
  void finish();
  void shelve();
  void divert();
  void serve_interruption();

  void queue_up(Message& message, Event* departure);
  void queue_up_behind(Message& message, Event* departure);
  void owe(Message& message, Event* departure);
  void label(Message& message);
  void count_as_sent(Message& message);
  void count_as_coming(Message& message);
  bool depart(Message& message);
  bool depart_synchronously(Message& message);
  void note_launch(Request& request, const Message& message);
  static bool match(Task& task);
  bool look_in_mailbox();
  bool needed() { return deputy_ == nullptr || consult_deputy(); }
  bool consult_deputy();
  MessagePtr accept(Message& message);
  void deliver(Message& message);
  void deliver_in_order(Message& message);
  bool hold_back(Message& message);
  LinkedList<Message>& all_coming();
  bool show(Message& message);
  bool show_to_task(Message& message);
  void stop_expecting(Message& message);

  RequestPtr new_request(Request::Kind kind);
  bool give(Message& message, Request& request);
  bool withdraw(Request& send);
  static bool await_request(Task& task);
  bool complete(Request& request);
  bool complete_send(Request& request);
  void begin_transfer(Message& message, Request* taker);
  void end_transfer(Message& message);

  // The order keeps what is used together in few cache lines; preloading.cpp relies on it.
  // The first three serve paying and sending.
  State state_ = State::computing;
  bool awaits_news_ = false;
  bool has_travelled_ = false;  // since its last fruitless poll
  Machine& machine_;
  Message* unsent_ = nullptr;  // a send that it owes
  Duration owed_before_send_, owed_;
  Step step_ = nullptr;
  Instant state_since_;
  std::uint64_t sent_ = 0, bytes_sent_ = 0;
  Duration startup_, transfer_;  // parts of the time spent sending
  std::array<Duration, static_cast<int>(State::ended)> spent_{};

  // Matching.
  Duration patience_;
  Message* in_hand_ = nullptr;  // just matched
  Pattern pattern_;
  HostId host_;
  LinkedList<Message> coming_;  // sent to it and not visible yet, in the order of sending
  Mailbox mailbox_;
  PostedReceives posted_;
  const Request* awaited_ = nullptr;
  Deputy* deputy_ = nullptr;

  // Running.
  std::unique_ptr<Body> body_;
  Fiber fiber_;
  std::uint64_t received_ = 0;
  Call sending_call_;

 public:
  Call call;        // the latest
  int address = 0;  // its tid or rank; the front end sets it
  bool launched = false;
  const void* receiving_into = nullptr;  // a hint for prefetching: the buffer of its latest receive

 private:
  Spin spin_;
  TaskId id_;
  bool postponed_ = false;
  std::string_view name_;
  Instant started_at_;
  std::optional<int> exit_status_;
  std::unique_ptr<Mishap> mishap_;
  std::unique_ptr<SortedBySender> coming_earlier_;  // than those in coming_
  bool missed_wake_ = false;                        // it did not wait when wake() was called

 public:
  Call fruitless_call;  // the latest poll that brought nothing
  std::string phase;    // from hopsim_phase
};

}  // namespace hopsim
