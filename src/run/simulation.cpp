#include "hopsim/simulation.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "collectives/executor.hpp"
#include "csp/named_channels.hpp"
#include "diagnosis/conclusion.hpp"

namespace hopsim {
namespace {

// Notes where a task calls from. The thread has one record of the exceptions being handled, so a task that
// waits inside a catch block takes its part along.
class Calling {
 public:
  Calling(Task& task, Call call) : exceptions_(std::exchange(current_exceptions(), {})) { task.call = call; }
  Calling(const Calling&) = delete;
  ~Calling() { current_exceptions() = exceptions_; }

 private:
  using Exceptions = std::array<void*, 2>;  // as the Itanium C++ ABI lays them out
  static Exceptions& current_exceptions() { return *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals()); }

  Exceptions exceptions_;
};

class FunctionBody : public Body {
 public:
  FunctionBody(Simulation::Function function, csp::NamedChannels& channels)
      : function_(std::move(function)), channels_(channels) {}

  void run(Task& task) override {
    Mishap mishap{.cause = "threw an exception"};
    try {
      Self self(task, channels_);
      return function_(self);
    } catch (const std::exception& error) {
      mishap.detail = error.what();
    } catch (...) {
      mishap.detail = "it is no std::exception";
    }
    task.crash(std::move(mishap));
  }

 private:
  Simulation::Function function_;
  csp::NamedChannels& channels_;
};

std::uint64_t size_of(const Content& content) {
  if (content.bytes > std::uint64_t{1} << 40)
    throw std::length_error(fmt::format("a message of {} B is past the limit of 1 TiB", content.bytes));
  return content.bytes;
}

void send_message(Task& task, TaskId to, int tag, Content content, Sending how) {
  Machine& machine = task.machine();
  if (to >= machine.tasks().size())
    throw std::out_of_range(fmt::format("there is no task {} to send to", to));
  if (tag < 0) throw std::invalid_argument(fmt::format("the tag {} is negative", tag));
  const std::uint64_t bytes = size_of(content);
  MessagePtr message = machine.new_message(machine.tasks()[to]);
  message->envelope = {.source = task.address, .tag = tag};
  message->bytes = bytes;
  message->payload.append(content.payload.data(), content.payload.size());
  task.send(std::move(message), how);
}

Received copy_of(const Message& message) {
  const std::span payload = message.payload.bytes();
  return {message.sender->id(), message.envelope.tag, message.bytes, {payload.begin(), payload.end()}};
}

std::optional<Received> receive_message(Task& task, std::int64_t from, int tag, Duration patience) {
  const MessagePtr message = task.receive({{.source = static_cast<int>(from), .tag = tag}}, patience);
  if (!message) return {};
  return copy_of(*message);
}

}  // namespace

TaskId Self::id() const { return task_.id(); }
HostId Self::host() const { return task_.host(); }

Instant Self::now() {
  const Calling calling(task_, {"now", __builtin_return_address(0)});
  return task_.read_clock();
}

void Self::compute(double operations) {
  if (!(operations >= 0))
    throw std::invalid_argument(fmt::format("cannot compute {} operations", operations));
  const Calling calling(task_, {"compute", __builtin_return_address(0)});
  task_.declare_work(operations);
  task_.pay();  // tasks share memory, so none may run ahead of the clock
}

void Self::sleep(Duration duration) {
  const Calling calling(task_, {"sleep", __builtin_return_address(0)});
  task_.sleep(duration);
}

void Self::send(TaskId to, int tag, Content content) {
  const Calling calling(task_, {"send", __builtin_return_address(0)});
  send_message(task_, to, tag, content, Sending::blocking);
}

void Self::send_in_background(TaskId to, int tag, Content content) {
  const Calling calling(task_, {"send_in_background", __builtin_return_address(0)});
  send_message(task_, to, tag, content, Sending::background);
}

Received Self::receive(std::int64_t from, int tag) {
  const Calling calling(task_, {"receive", __builtin_return_address(0)});
  return *receive_message(task_, from, tag, Duration::forever());
}

std::optional<Received> Self::receive_within(Duration patience, std::int64_t from, int tag) {
  const Calling calling(task_, {"receive_within", __builtin_return_address(0)});
  return receive_message(task_, from, tag, patience);
}

csp::Channel& Self::state_of(Channel channel) const {
  if (channel.owner_ != &channels_) throw std::invalid_argument("the channel belongs to another simulation");
  return *channel.state_;
}

void Self::output(Channel channel, Content content) {
  const Calling calling(task_, {"output", __builtin_return_address(0)});
  channels_.output(task_, state_of(channel), size_of(content), content.payload);
}

Received Self::input(Channel channel) {
  const Calling calling(task_, {"input", __builtin_return_address(0)});
  return copy_of(*channels_.input(task_, state_of(channel)));
}

std::size_t Self::alt(const std::vector<Guard>& guards) {
  const Calling calling(task_, {"alt", __builtin_return_address(0)});
  return choose(guards, false);
}

std::size_t Self::pri_alt(const std::vector<Guard>& guards) {
  const Calling calling(task_, {"pri_alt", __builtin_return_address(0)});
  return choose(guards, true);
}

std::size_t Self::choose(const std::vector<Guard>& guards, bool is_prioritised) {
  std::vector<csp::Guard>& own = channels_.party(task_).guards;
  own.clear();
  for (const Guard& guard : guards) {
    if (guard.channel && guard.after)
      throw std::invalid_argument("a guard has both a channel and an instant");
    own.push_back({guard.when, guard.channel ? &state_of(*guard.channel) : nullptr, guard.after});
  }
  return channels_.alt(task_, is_prioritised);
}

void Self::become_server() { channels_.make_server(task_); }

void Self::take_part(const collectives::Algorithm& algorithm, collectives::Collective call,
                     std::optional<collectives::Data> data, std::span<const TaskId> members) {
  constexpr int own_context = 1;
  const Calling calling(task_, {"take_part", __builtin_return_address(0)});
  auto& tasks = task_.machine().tasks();
  const Platform& platform = task_.machine().platform();
  call.ranks = static_cast<int>(members.empty() ? tasks.size() : members.size());
  call.rank = static_cast<int>(members.empty() ? id() : std::ranges::find(members, id()) - members.begin());
  if (call.rank == call.ranks) throw std::invalid_argument("the task is not among the members");
  const std::vector<HostId> shape = collectives::shape_of(*platform.topology);
  if (members.empty() && tasks.size() == platform.hosts()) call.shape = shape;
  call.broadcast = platform.broadcast;
  const auto task_of = [&](int rank) -> Task& { return tasks.at(members.empty() ? rank : members[rank]); };
  collectives::Executor(task_, algorithm, call, {task_of, own_context}, std::move(data)).run();
}

struct Simulation::Parts {
  Parts(Platform platform, std::uint64_t seed) : machine(std::move(platform)), front_end(machine, seed) {
    machine.share_heap();
  }

  Machine machine;
  csp::NamedChannels front_end;
  bool has_run = false;
};

Simulation::Simulation(Platform platform, std::uint64_t seed) {
  if (!platform.topology)
    throw Refusal("the platform has no topology; get one from load_platform or parse_platform");
  parts_ = std::make_unique<Parts>(std::move(platform), seed);
}

Simulation::~Simulation() = default;

const Platform& Simulation::platform() const { return parts_->machine.platform(); }

TaskId Simulation::start(HostId host, Function function, const std::string& name) {
  if (host >= platform().hosts()) throw std::out_of_range(fmt::format("there is no host {}", host));
  if (parts_->machine.live_tasks() >= Machine::most_live_tasks)
    throw Refusal(fmt::format("at most {} tasks can run", Machine::most_live_tasks));
  Task& task = parts_->machine.start_task(
      host, name, std::make_unique<FunctionBody>(std::move(function), parts_->front_end));
  task.address = static_cast<int>(task.id());
  task.launched = parts_->machine.running_task() == nullptr;
  return task.id();
}

void Simulation::start_on_every_host(const Function& function, const std::string& name) {
  for (HostId host = 0; host < platform().hosts(); ++host) start(host, function, name);
}

Channel Simulation::channel(const std::string& name) {
  return {parts_->front_end, parts_->front_end.add(name)};
}

Result Simulation::run(Instant until) {
  if (std::exchange(parts_->has_run, true)) throw std::logic_error("a Simulation runs only once");
  const Machine::End end = parts_->machine.run(until);
  parts_->machine.network().close();
  SourceLines lines([](const void* address) { return address; });
  Result result = conclude(parts_->machine, parts_->front_end.dismiss_servers(end), lines);
  parts_->front_end.add_figures(result);
  return result;
}

}  // namespace hopsim
