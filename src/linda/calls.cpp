// The calls of linda.h: between the program's variables and tuples.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "linda/space.hpp"

namespace hopsim::linda {
namespace {

constexpr std::array operation_names{"linda_out", "linda_eval", "linda_in",
                                     "linda_rd",  "linda_inp",  "linda_rdp"};
constexpr long most_field_bytes = 1L << 30;

[[noreturn]] void misuse(std::size_t field, std::string_view fault) {
  Process& process = Process::running();
  process.abandon(Outcome::failed, {fmt::format("called {} wrongly", process.task().call.name),
                                    current_call_stack(), fmt::format("field {} {}", field + 1, fault)});
}

void check_field(linda_operation operation, std::size_t number, const linda_field& field) {
  if (field.role == LINDA_WILDCARD && (operation == LINDA_OUT || operation == LINDA_EVAL))
    misuse(number, "is a wildcard, and a tuple has only values; write an array as linda_array(items, count)");
  if (field.role == LINDA_CALL && operation != LINDA_EVAL)
    misuse(number, "is a linda_call, which only eval takes");
  const bool has_items = field.role == LINDA_VALUE && field.is_sequence;
  if (has_items && field.value.data == nullptr && field.count != 0) misuse(number, "is a null pointer");
  if (field.count < 0) misuse(number, fmt::format("has the length {}", field.count));
  if (has_items && field.count > most_field_bytes / std::max(field.size, 1U))
    misuse(number, "has more than 1 GiB");
}

void put(Process& process, Fields fields) {
  Tuple tuple(fields);
  process.charge_packing(tuple.bytes());
  Client& self = Client::of(process);
  self.space.out(self, std::move(tuple));
}

void fill_in_sequence(std::size_t number, const linda_field& wildcard, std::string_view value) {
  void* place = const_cast<void*>(wildcard.value.data);
  const auto count = static_cast<long>(value.size() / wildcard.size);
  if (wildcard.more.length != nullptr) *wildcard.more.length = static_cast<int>(count);
  if (place == nullptr) return;
  if (wildcard.function != nullptr)
    place = reinterpret_cast<linda_resizer*>(wildcard.function)(place, count);
  else if (const bool ends = wildcard.kind == LINDA_STRING; count + ends > wildcard.count)
    misuse(number, fmt::format("has room for {} {}, and the tuple has {}", wildcard.count,
                               ends ? "bytes" : "items", count + ends));
  else if (ends)
    static_cast<char*>(place)[count] = '\0';
  std::memcpy(place, value.data(), value.size());
}

bool get(Process& process, Fields fields, bool takes, bool waits) {
  Client& self = Client::of(process);
  self.wanted = Tuple(fields);
  self.takes = takes;
  process.charge_packing(self.wanted.bytes());
  if (!self.space.search(self, waits)) return false;
  const Tuple found = std::exchange(self.found, {});
  process.charge_packing(found.bytes());
  found.for_each_value([&](std::size_t number, Type type, std::string_view value) {
    const linda_field& field = fields[number];
    if (field.role != LINDA_WILDCARD) return;
    if (type.is_sequence) return fill_in_sequence(number, field, value);
    if (field.value.data != nullptr)
      std::memcpy(const_cast<void*>(field.value.data), value.data(), value.size());
  });
  return true;
}

template <class Function, class Translate>
void translate(Function*& function, Translate to_address) {
  function =
      reinterpret_cast<Function*>(const_cast<void*>(to_address(reinterpret_cast<const void*>(function))));
}

// What a task that eval has started does in place of main.
void work_out_live_tuple() {
  Process& process = Process::running();
  LiveTuple& work = Client::of(process).work;
  const auto own = [&](const void* original) { return process.globals().own_address(original); };
  for (linda_field& field : work.fields) {
    if (field.role != LINDA_CALL) continue;
    translate(field.function, own);
    translate(field.more.caller, own);
    field.more.caller(field.function, field.value.data, &field.value);
    field.role = LINDA_VALUE;
  }
  put(Process::calling({operation_names[LINDA_EVAL]}), work.fields);
}

void start_live_tuple(Process& process, Fields fields) {
  if (process.task().machine().live_tasks() >= Machine::most_live_tasks)
    process.abandon(Outcome::stopped,
                    {.stack = current_call_stack(),
                     .detail = fmt::format("at most {} tasks can run", Machine::most_live_tasks)});
  Command command = process.command();
  command.in_place_of_main = work_out_live_tuple;
  command.first_function = nullptr;
  const auto original = [&](const void* address) {
    const void* translated = command.program->original_address(address);
    return translated != nullptr ? translated : address;  // a function of a shared library
  };
  LiveTuple work{.fields = {fields.begin(), fields.end()}};
  std::uint64_t bytes = Tuple(fields).bytes();
  for (linda_field& field : work.fields) {
    const bool is_call = field.role == LINDA_CALL;
    if (!is_call && !field.is_sequence) continue;
    const auto* data = static_cast<const std::byte*>(field.value.data);
    field.value.data = work.data.emplace_back(data, data + field.count * (is_call ? 1 : field.size)).data();
    if (!is_call) continue;
    bytes += field.count;
    translate(field.function, original);
    translate(field.more.caller, original);
    if (command.first_function == nullptr)
      command.first_function = reinterpret_cast<const void*>(field.function);
  }
  process.charge_packing(bytes);
  Client& self = Client::of(process);
  self.space.start(self, std::move(command), bytes).work = std::move(work);
}

}  // namespace
}  // namespace hopsim::linda

int linda_perform(linda_operation operation, const linda_field* fields, int count) {
  using namespace hopsim::linda;
  hopsim::Process& process =
      hopsim::Process::calling({operation_names[operation], __builtin_return_address(0)});
  const Fields given(fields, count);
  for (std::size_t i = 0; i < given.size(); ++i) check_field(operation, i, given[i]);
  if (operation != LINDA_OUT && operation != LINDA_EVAL)
    return get(process, given, operation == LINDA_IN || operation == LINDA_INP,
               operation == LINDA_IN || operation == LINDA_RD);
  operation == LINDA_OUT ? put(process, given) : start_live_tuple(process, given);
  return 1;
}

int linda_hosts() {
  return static_cast<int>(
      hopsim::StartedHosts(hopsim::Process::running().task().machine().platform()).count());
}
