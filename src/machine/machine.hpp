#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "hopsim/platform.hpp"
#include "hopsim/result.hpp"
#include "kernel/alarms.hpp"
#include "kernel/event_queue.hpp"
#include "kernel/pool.hpp"
#include "kernel/stacks.hpp"
#include "machine/backlog.hpp"
#include "machine/front_end.hpp"
#include "machine/spare_memory.hpp"
#include "machine/spin.hpp"
#include "machine/task.hpp"
#include "network/network.hpp"

namespace hopsim {

class Chooser;

// The hosts and network of a platform, with tasks running on them.
class Machine {
 public:
  static constexpr std::size_t most_live_tasks = 1 << 22;
  static constexpr std::uint64_t control_bytes = 32;

  // Why run() returned.
  enum class End { all_ended, stuck, only_polling, time_limit, interrupted, stopped_by_task };

  // What the failure of a host has cost.
  struct Loss {
    Instant at;
    std::uint64_t tasks = 0, messages = 0;
  };

  explicit Machine(Platform platform);
  Machine(const Machine&) = delete;
  ~Machine();

  // The task starts at this instant, after whatever is running now.
  Task& start_task(HostId host, std::string_view name, std::unique_ptr<Body> body);

  End run(Instant limit = end_of_time);

  // Says that users' code allocates from the simulator's heap, where large blocks must cost nothing until
  // touched.
  void share_heap() { heap_is_shared_ = true; }

  // Destroys the bodies of the tasks that have not ended. The machine cannot run after that.
  void drop_bodies();

  // An empty message, for Task::send or post_behind. The caller sets its envelope, payload and bytes.
  MessagePtr new_message(Task& receiver) {
    Message& message = messages_.take();
    message.receiver = &receiver;
    return MessagePtr(&message);
  }

  // Sends a message on behalf of a service on the host of `task`. It counts as control traffic, and
  // becomes visible after what that task has sent.
  void post_behind(Task& task, MessagePtr message);

  // Sends one control message, and calls `on_arrival` outside any task.
  void send_control(HostId from, HostId to, std::function<void()> on_arrival,
                    std::uint64_t bytes = control_bytes);

  // Its tasks die at this instant, and their messages that have not arrived are lost. The network still
  // carries others' messages through it. Call it outside any task.
  void fail(HostId host);
  const std::map<HostId, Loss>& failed_hosts() const { return failed_hosts_; }

  // They wait while there is no task, so that they do not prolong a run that is over.
  Alarms& alarms() { return alarms_; }

  // Calls a member of Observer, if the machine has one.
  template <class Hook, class... Arguments>
  [[gnu::always_inline]] void announce(Hook hook, Arguments&&... arguments) {
    if (observer_ != nullptr) [[unlikely]]
      (observer_->*hook)(std::forward<Arguments>(arguments)...);
  }

  // Null in a plain run. It must be set before the front end is made.
  void set_chooser(Chooser* chooser) { chooser_ = chooser; }
  Chooser* chooser() const { return chooser_; }

  void set_front_end(FrontEnd& front_end) { front_end_ = &front_end; }
  const FrontEnd& front_end() const { return *front_end_; }

  const Platform& platform() const { return platform_; }
  EventQueue& events() { return events_; }
  Instant now() const { return events_.now(); }
  Network& network() { return *network_; }
  const Network& network() const { return *network_; }
  SpinWatch& spin_watch() { return spin_watch_; }
  std::size_t stack_size() const { return stacks_.size(); }

  // By id, ended ones included.
  std::deque<Task>& tasks() { return tasks_; }
  const std::deque<Task>& tasks() const { return tasks_; }
  std::size_t live_tasks() const { return live_tasks_; }
  Task* running_task() const { return running_; }

  const Traffic& traffic() const { return traffic_; }
  const Traffic& control_traffic() const { return control_traffic_; }
  std::size_t messages_under_way() const { return under_way_; }
  // What the task that stopped the run said of it.
  std::optional<Outcome> verdict() const { return verdict_; }

 private:
  friend class Observer;
  friend class Task;
  friend struct RecycleMessage;
  friend struct DropRequest;

  struct Control : Train {
    Machine* machine = nullptr;
    std::function<void()> action;
    MessageSlot slot = 0;
  };

  void observe(Observer* observer);
  void prepare_heap(std::size_t tasks) const;
  // The caller of either gives it its action. Data goes between a task and a service.
  Control& new_control(HostId from, HostId to, std::uint64_t bytes, bool is_data);
  Control& send_data(HostId from, HostId to, std::uint64_t bytes);
  void transmit_control(Train& train);
  void transmit(Train& train) {
    train.from == train.to ? transmit_locally(train, platform_.local) : network_->launch(train);
  }
  void transmit_locally(Train& train, const Cost& cost);
  // Whether it can arrive before a message that its sender sent earlier to the same task.
  bool may_overtake(const Message& message) const {
    return message.handshake != nullptr || (message.from_service && platform_.pvm.free_control) ||
           platform_.switching == Switching::flow || (message.from == message.to && platform_.local.tw > 0);
  }
  static void deliver(Event& event);
  std::size_t backlog() const { return messages_.in_use() * sizeof(Message) + payload_memory; }
  std::uint64_t lose_messages_from(HostId host);
  static void drop_offers_from(HostId host, Mailbox& mailbox);

  SpareMemory spare_memory_;  // outlives all messages
  Platform platform_;
  EventQueue events_;
  std::unique_ptr<Network> network_;
  Pool<Message> messages_;
  Pool<Request> requests_;
  Pool<Control> controls_;
  Stacks stacks_;
  FloatMode float_mode_;  // of the caller of run(), which tasks start with
  std::deque<Cpu> cpus_;
  std::set<std::string, std::less<>> task_names_;
  std::deque<Task> tasks_;
  FrontEnd* front_end_ = nullptr;
  Task* running_ = nullptr;
  Observer* observer_ = nullptr;
  Chooser* chooser_ = nullptr;
  SpinWatch spin_watch_{*this};

  bool heap_is_shared_ = false;
  std::size_t live_tasks_ = 0;
  std::size_t under_way_ = 0;
  Traffic traffic_, control_traffic_;
  std::optional<Outcome> verdict_;
  Alarms alarms_{events_};
  std::map<HostId, Loss> failed_hosts_;
};

inline void RecycleMessage::operator()(Message* message) const {
  message->payload.clear();
  message->receiver->machine().messages_.give_back(*message);
}

inline void DropRequest::operator()(Request* request) const {
  request->dropped = true;
  if (!request->done) return;
  if (request->message != nullptr) RecycleMessage()(request->message);
  request->task->machine().requests_.give_back(*request);
}

}  // namespace hopsim
