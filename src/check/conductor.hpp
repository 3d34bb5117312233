// Steers one run. A choice is put off until nothing else can happen, so that most of its options are there,
// and is then made as the script says. Nothing in that depends on the platform's timing.
//
// Schedule files rely on the order of the decisions and on which option is the usual one. A change to either
// needs a new version of their format.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "check/causality.hpp"
#include "check/problem.hpp"
#include "check/script.hpp"

namespace hopsim::check {

// A wait this short may run out on any machine, whatever has been sent.
inline constexpr Duration short_patience = seconds(1);

class Conductor : public Chooser {
 public:
  Conductor(Machine& machine, Departures departures);
  Conductor(const Conductor&) = delete;
  ~Conductor() override;

  std::size_t pick(Task& whose, const char* noun, std::size_t count) override;
  void ask(Task& whose, Question question, std::function<void(int)> answer) override;
  int choose(Task& task, Question question) override;
  void take_one_turn(Task& task, std::vector<Touch> touches) override;
  void order(const Task& earlier, const Task& later) override;
  void note(const Task& task, Flaw flaw) override;
  Message* probe(Task& task, const Pattern& pattern, Duration patience) override;
  EventQueue::End run(Instant limit) override;
  MessagePtr receive(Task& task, const Pattern& pattern, Duration patience) override;
  RequestPtr hold_receive(Task& task, const Pattern& pattern) override;
  bool withdraw(Request& receive) override;
  void tested_in_vain(Task& task) override;
  Instant clock(const Task& /*task*/, Instant reading) override { return reading; }

 protected:
  // A place where everybody waited, and some only by the leave of the rules.
  struct Stall {
    std::uint32_t step;
    Call call;  // a send, if there is one
    bool of_a_collective;
  };

  // What is wrong with the run, though it did not keep it from going on.
  std::vector<Problem> flaws_of(const Result& result, const Locator& locate) const;

  Machine& machine_;
  Script script_;
  std::optional<Causality> causality_;  // only a search needs it
  std::vector<Stall> stalls_passed_;
  std::optional<Stall> stall_kept_;
  bool needless_ = false;  // the run was given up, since others cover all that it could show

 private:
  // An open choice.
  struct Point {
    Task* task = nullptr;
    Question question;
    std::function<void(int)> answer;
    bool is_forced = false;  // it never has more than one option
    std::function<Remark(int)> describe;
    std::function<void(std::uint32_t step, const Offer&, int option)> record;

    Call call;
    Instant opened_at;
    bool put_off = false;
    std::vector<int> declined;  // when it was put off
  };
  // Forced ones first, then the oldest, and for equal ages by task.
  using PointKey = std::tuple<bool, std::uint32_t, TaskId, std::uint64_t>;
  using Points = std::map<PointKey, Point>;

  struct Held {
    Request* receive;
    PointKey key;
  };
  using PollKey = std::pair<const void*, std::uint64_t>;  // a site and a subject
  // What is kept of each task.
  struct Memory {
    std::list<Held> held;                 // in the order of posting
    std::map<int, std::uint32_t> served;  // the latest step that took each option
    std::optional<Pattern> probed;
    int probed_sender = 0;

    // Since its latest message.
    std::uint64_t messages = 0;
    std::map<PollKey, std::vector<int>> fruitless;  // with the options that they passed over
    bool may_pass_over = true;
    std::optional<std::pair<PollKey, int>> latest_look;
  };

  // conductor.cpp: making choices.
  PointKey open(Point point);
  int await(Point point);
  bool decide_any(bool at_rest);
  bool may_come_to_nothing(const Point& point, bool at_rest) const;
  bool is_starved(std::uint32_t since) const;
  std::vector<int> options_of(const Point& point, const Offer& offer);
  void decide(Points::iterator place, const Offer& offer, std::vector<int> options, bool at_rest);
  void watch_for_more(const Point& point, const Offer& offer, int option, bool at_rest);
  void close(Points::iterator place, const Offer& offer, int option);
  Memory& memory(const Task& task);

  // conductor_flaws.cpp.
  std::string name_of(TaskId task) const;
  void add_unreceived(const Result& result, std::vector<Problem>& problems) const;

  // conductor_stalls.cpp: when no choice can be made.
  bool go_on(bool at_rest);
  bool repeats_poll(const Point& point);
  bool let_pollers_run();
  bool end_passing_over();
  bool count_looks_of_ended_loops();
  std::vector<std::pair<Task*, Slack>> all_slack();
  bool loosen_one();
  bool pass_stall();
  bool is_any_put_off() const;
  bool give_up();
  void note_progress();

  // conductor_messages.cpp: wildcards.
  bool must_choose(Task& task, const Pattern& pattern);
  std::vector<Message*> candidates(Task& task, const Pattern& pattern, Offer::More& more);
  Offer offer_of_senders(Task& task, const Pattern& pattern, const Request* receive);
  Message* message_from(int sender, Task& task, const Pattern& pattern);
  Point match_point(Task& task, const Pattern& pattern, const Request* receive, const char* verb);
  Message* find(Task& task, const Pattern& pattern, Duration patience, const char* verb);

  Points points_;
  std::uint64_t opened_ = 0;
  std::size_t ended_tasks_ = 0;  // when their points were last dropped
  std::deque<Memory> memories_;
  std::map<std::uint64_t, std::array<int, all_accesses.size()>> accesses_;    // by object and kind
  std::map<std::pair<TaskId, PollKey>, std::vector<Touch>> uncounted_looks_;  // polls that repeated one
  std::vector<std::pair<TaskId, Flaw>> flaws_;  // the first of each kind at each place
  std::set<std::pair<std::string, const void*>> flaws_known_;

  std::map<TaskId, Task*> pollers_;  // that have given way
  std::uint32_t pollers_ran_ = 0;    // at that step
  std::set<TaskId> passing_over_;    // pollers that are being kept from an option
  std::uint64_t idle_rounds_ = 0, messages_at_progress_ = 0;
  std::size_t longest_round_ = 0;  // the most different polls that a task has made in a row
  bool pollers_are_free_ = false, stall_is_decided_ = false;
  // A loop that has slept for long between its polls may be about to give up.
  std::map<TaskId, Duration> slept_before_;
  bool pollers_are_tired_ = false;
  std::set<const void*> loose_sites_;
  std::set<std::tuple<TaskId, const void*, std::uint64_t>> kept_tight_;
};

}  // namespace hopsim::check
