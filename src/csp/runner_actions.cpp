// Communication, time and output.
#include <fmt/format.h>

#include <cstring>

#include "csp/runner.hpp"
#include "csp/survey.hpp"
#include "machine/chooser.hpp"
#include "machine/observer.hpp"
#include "occam/operators.hpp"

namespace hopsim::csp {
namespace {

using occam::Type;

constexpr Duration tick = microseconds(1);

std::string contents(Type type, std::size_t count) {
  return count == 1 ? fmt::format("one {}", name_of(type)) : fmt::format("{} {}s", count, name_of(type));
}

std::string shown(Type type, Cell cell) {
  if (type == Type::boolean) return cell != 0 ? "TRUE" : "FALSE";
  return type == Type::real ? fmt::to_string(occam::real_in(cell)) : fmt::to_string(cell);
}

std::string shown(Type type, std::span<const Cell> cells) {
  if (type == Type::byte) return {cells.begin(), cells.end()};
  std::string text;
  for (const Cell cell : cells) text += (text.empty() ? "" : ", ") + shown(type, cell);
  return "[" + text + "]";
}

}  // namespace

std::span<const Cell> Runner::cells_of(const occam::Item& item, Cell& single) {
  if (item.value == nullptr) return own_->read(item.array);
  single = own_->value(*item.value);
  return {&single, 1};
}

void Runner::run(const occam::Output& output, const Site* site) {
  Channel& channel = own_->use(output.channel, true);
  const Type type = output.message.type;
  Cell single = 0;
  const std::span cells = cells_of(output.message, single);
  const Cell bytes =
      output.bytes != nullptr ? own_->value(*output.bytes) : std::ssize(cells) * bytes_in(type);
  if (bytes < 0) throw occam::Fault(site, fmt::format("a message cannot have {} bytes", bytes));
  steps_ += cells.size() / 8;
  begin("output", site);
  party_->prepare_output();
  party_->output_in_place(channel, bytes, std::as_bytes(cells), static_cast<int>(type));
  defer_to_high_priority();
}

void Runner::run(const occam::Input& input, const Site* site) {
  DeclaredChannel& channel = own_->use(input.channel, false);
  const std::span target = own_->write(input.target);
  party_->task.call = {"input", site};
  const MessagePtr message = party_->input(channel);
  const auto type = static_cast<Type>(message->encoding), wanted = input.target.variable->type;
  const std::span data = message->payload.bytes();
  if (type != wanted || data.size() != target.size_bytes())
    throw occam::Fault(
        site, fmt::format("this input takes {}, but line {} has sent {} on {}",
                          contents(wanted, target.size()), static_cast<const Site*>(message->site)->at.line,
                          contents(type, data.size() / sizeof(Cell)), channel.name()));
  if (!data.empty()) std::memcpy(target.data(), data.data(), data.size());
  defer_to_high_priority();
}

void Runner::run(const occam::Alt& alt, const Site* site) {
  const auto [first, count] =
      alt.replicator ? own_->range(*alt.replicator, site) : std::pair<Cell, Cell>(0, 1);
  check_guards(alt, count, site);
  const std::size_t each = alt.alternatives.size();
  const auto prepared = [&, first = first](std::size_t guard) -> const occam::Alternative& {
    if (alt.replicator) own_->slot(*alt.replicator->index) = first + static_cast<Cell>(guard / each);
    const occam::Alternative& alternative = alt.alternatives[guard % each];
    if (!alternative.declarations.empty()) run(alternative.declarations);
    return alternative;
  };
  std::vector<Guard>& guards = party_->guards;
  guards.resize(count * each);
  steps_ += guards.size();
  for (std::size_t guard = 0; guard < guards.size(); ++guard) guards[guard] = guard_of(prepared(guard));
  if (const auto guard = party_->repeated_guard())
    refuse_repeated_guard(*guards[*guard].channel, prepared(*guard).site);

  begin("ALT", site);
  const std::size_t chosen = party_->alt(alt.is_prioritised);
  defer_to_high_priority();
  run(prepared(chosen).body);
}

Guard Runner::guard_of(const occam::Alternative& alternative) {
  if (own_->value(*alternative.condition) == 0) return {.is_enabled = false};
  if (alternative.channel) return {.channel = &own_->use(*alternative.channel, false)};
  if (alternative.time != nullptr) return {.after = instant_of(own_->value(*alternative.time))};
  return {};
}

// What a timer shows, before it wraps around.
std::int64_t Runner::ticks() const {
  Machine& machine = ensemble_.machine();
  const Instant now = machine.now();
  return (machine.chooser() != nullptr ? machine.chooser()->clock(party_->task, now) : now).since_start.ps /
         tick.ps;
}

Instant Runner::instant_of(Cell time) const {
  const std::int64_t now = ensemble_.machine().now().since_start.ps / tick.ps;
  return {tick * (now + std::max<Cell>(occam::wrapped(time - ticks()), 0))};
}

void Runner::run(const occam::ReadTimer& reading, const Site* /*site*/) {
  own_->write(reading.target).front() = occam::wrapped(ticks());
}

void Runner::run(const occam::Delay& delay, const Site* site) {
  using Kind = occam::Delay::Kind;
  Task& task = party_->task;
  const Cell amount = own_->value(*delay.amount);
  const double operations = occam::real_in(amount);
  if (delay.kind != Kind::until && operations < 0)
    throw occam::Fault(site, fmt::format("{} is no number of operations", operations));
  task.call = {delay.kind == Kind::serve ? "SERV" : delay.kind == Kind::wait ? "WAIT" : "AFTER", site};
  if (delay.kind == Kind::serve) {
    task.declare_work(operations);
    task.pay();
    return task.machine().announce(&Observer::add_actor);
  }
  const Machine& machine = ensemble_.machine();
  const Duration length =
      delay.kind == Kind::until
          ? instant_of(amount) - machine.now()
          : Duration::from_seconds(operations / machine.platform().host(task.host()).speed);
  if (length <= Duration{}) return;
  task.sleep(length);
  defer_to_high_priority();
}

void Runner::run(const occam::Print& print, const Site* /*site*/) {
  constexpr std::uint64_t steps_in_a_line = 300;
  std::string line;
  for (const occam::Item& item : print.items) {
    if (&item != print.items.data()) line += ' ';
    line += item.value != nullptr ? shown(item.type, own_->value(*item.value))
                                  : shown(item.type, own_->read(item.array));
  }
  if (!line.ends_with('\n')) line += '\n';
  steps_ += steps_in_a_line + line.size();
  ensemble_.print(party_->task, line);
}

}  // namespace hopsim::csp
