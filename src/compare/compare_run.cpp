#include "compare/compare_run.hpp"

#include "collectives/executor.hpp"
#include "diagnosis/conclusion.hpp"
#include "machine/numbered_tasks.hpp"

namespace hopsim::collectives {
namespace {

class RankBody : public Body {
 public:
  explicit RankBody(const Trial& trial) : trial_(trial) {}

  void run(Task& task) override {
    task.call.name = trial_.algorithm.name.c_str();
    try {
      start(task);
      while (executor_->advance(Sending::blocking)) {
        const MessagePtr message = task.receive(executor_->wanted());
        if (trial_.on_receive) trial_.on_receive(task.address, *message, task.machine().now());
        executor_->accept(*message);
      }
      return;
    } catch (const std::exception& error) {
      mistake_ = error.what();
    }
    task.crash({.cause = std::move(mistake_)});
  }

 private:
  // Its locals would otherwise stay on the task's stack, which is copied at each switch on a large machine.
  [[gnu::noinline]] void start(Task& task) {
    const auto task_of = [&tasks = task.machine().tasks()](Rank rank) -> Task& { return tasks[rank]; };
    executor_.emplace(task, trial_.algorithm, trial_.call_of(task.address), Group{task_of},
                      trial_.data_of ? std::optional(trial_.data_of(task.address)) : std::nullopt);
  }

  const Trial& trial_;
  std::optional<Executor> executor_;
  std::string mistake_;
};

void find_contention(const Machine& machine, Point& point) {
  const Platform& platform = machine.platform();
  const auto search = [&](const ResourceTable& table, const auto& name_of) {
    std::optional<std::int64_t> worst;
    table.for_each_used([&](std::int64_t id, const Resource& resource) {
      if (resource.awaited <= point.contention_time) return;
      point.contention_time = resource.awaited;
      worst = id;
    });
    if (worst) point.contention = name_of(*worst);
  };
  const bool port_per_link = platform.ports == Ports::all && platform.topology->kind() != TopologyKind::bus;
  search(machine.network().channels(), [&](ChannelId id) { return platform.channel_name(id); });
  search(machine.network().receive_ports(), [&](std::int64_t id) {
    return "port of " + platform.host_name(port_per_link ? platform.topology->ends(id)->to : id);
  });
}

void explain(Machine& machine, Machine::End end, Point& point) {
  SourceLines lines([](const void* /*address*/) { return nullptr; });
  const Result result = conclude(machine, end, lines);
  point.outcome = result.outcome;
  point.reason = result.reason;
  if (!result.findings.empty()) point.reason += "\n" + result.findings.front().headline;
}

}  // namespace

Collective Trial::call_of(Rank rank) const {
  Collective own = call;
  own.rank = rank;
  if (!sources.empty()) own.source = sources[rank];
  return own;
}

void simulate(const Trial& trial, Point& point) {
  Machine machine(trial.platform);
  const NumberedTasks front_end(machine);
  for (Rank rank = 0; rank < trial.call.ranks; ++rank) {
    Task& task = machine.start_task(rank, "rank", std::make_unique<RankBody>(trial));
    task.address = rank;
    task.launched = true;
  }
  const Machine::End end = machine.run();
  point.messages = machine.traffic().messages;
  if (end != Machine::End::all_ended) return explain(machine, end, point);
  Instant last_end;
  for (const Task& task : machine.tasks()) last_end = std::max(last_end, task.result().end);
  point.simulated = last_end.since_start;
  if (machine.network().time().contention > 0) find_contention(machine, point);
}

bool has_more_messages_than(const Trial& trial, std::uint64_t limit) {
  const Rank last = trial.call.ranks - 1;
  const Collective call = trial.call_of(last == trial.call.root && last > 0 ? last - 1 : last);
  Schedule schedule = trial.algorithm.schedule(call);
  std::uint64_t messages = 0;
  for (const Action* action = schedule.next(); action != nullptr && messages <= limit;
       action = schedule.next())
    if (action->source != nobody) messages += call.ranks;
  return messages > limit;
}

}  // namespace hopsim::collectives
