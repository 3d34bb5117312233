#pragma once

#include <optional>
#include <vector>

#include "machine/observer.hpp"
#include "recording/critical_path.hpp"
#include "recording/listener.hpp"
#include "recording/site_table.hpp"

namespace hopsim {

// Turns a machine's facts into spans and messages for listeners, and finds the critical path.
class Tracker : public Observer {
 public:
  // `most_links` is as for Chains.
  Tracker(Machine& machine, Locate locate, std::vector<Listener*> listeners,
          std::optional<std::size_t> most_links);

  // Call once, when the machine has stopped.
  CriticalPath finish();

  const std::vector<Site>& sites() const { return sites_.sites(); }

 private:
  using Chain = Chains::Chain;
  using Part = Chains::Part;

  // A task. Its computing stays one open span until a call does something, which gives the span its site.
  struct Lane {
    Instant since;
    Chain chain = nullptr;             // up to `since`
    std::optional<Activity> activity;  // none before its start and after its end
    SiteId site = 0;
    Instant fell_asleep, woke_up;  // in its latest sleep
    MessageSlot awaited_send = facts::no_slot;
    Duration startup, transfer;  // of its latest send
    std::vector<Instant> turns;  // at which it has joined and left the queue for a core since then
  };

  // A message.
  struct Flight {
    MessageRecord record;
    MessageNumber number = 0;
    Chain chain = nullptr;  // up to when it was sent, and later to its arrival
    facts::Sent::Kind kind = facts::Sent::Kind::plain;
    bool has_left = false;
    bool polled_for = false;
  };

  void digest(std::span<const Fact> facts) override;
  void on(const facts::Created& fact);
  void on(const facts::Started& fact);
  void on(const facts::Acts& fact);
  void on(const facts::Woken& fact);
  void on(const facts::WentOn& fact);
  void on(const facts::Entered& fact);
  void on(const facts::Queued& fact);
  void on(const facts::PhaseBegan& fact);
  void on(const facts::Printed& fact);
  void on(const facts::Sent& fact);
  void on(const facts::Launched& fact);
  void on(const facts::Departed& fact);
  void on(const facts::Arrived& fact);
  void on(const facts::Received& fact);

  void begin(TaskId task, Activity activity, SiteId site = 0);
  void close(TaskId task, SiteId work_site = 0);
  void close_work(TaskId task, SiteId site);
  void report(TaskId task, Instant end, Activity activity, SiteId site);
  void act(TaskId task, SiteId site);
  void follow_cause(TaskId task);
  void follow_own_wait(TaskId task);
  void end(TaskId task);
  void set_cause(Chain chain, SiteId site);
  void extend_by_sending(Chain& chain, Chains::Step step, Duration startup, Duration transfer);
  void extend_by_flight(Flight& flight);
  void leave(Flight& flight);
  void retire(Flight& flight);

  template <class Member, class... Arguments>
  void tell(Member member, const Arguments&... arguments) {
    for (Listener* listener : listeners_) (listener->*member)(arguments...);
  }

  SiteTable sites_;
  std::vector<Listener*> listeners_;
  Chains chains_;
  std::vector<Lane> lanes_;      // by task
  std::vector<Flight> flights_;  // by slot
  MessageNumber messages_ = 0;
  Instant now_;

  // What the next fact follows from.
  Chain cause_ = nullptr;
  SiteId cause_site_ = 0;
  MessageSlot causing_control_ = facts::no_slot;
  facts::Arrived latest_train_{};
};

}  // namespace hopsim
