#include <fmt/format.h>

#include <charconv>
#include <csignal>
#include <cstring>

#include "console/commands.hpp"
#include "diagnosis/case.hpp"
#include "diagnosis/wording.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim::console {
namespace {

using pvm::Client;

int parse_tid(std::string_view text) {
  const std::string word = lower_case(text);
  const char *first = word.data() + (word.starts_with('t')    ? 1
                                     : word.starts_with("0x") ? 2
                                                              : 0),
             *last = word.data() + word.size();
  int tid = 0;
  if (std::from_chars(first, last, tid, 16).ptr != last || tid <= 0)
    throw Refusal(fmt::format("{} is no tid, such as t40001", in_quotes(text)));
  return tid;
}

std::vector<int> parse_tids(Words words) {
  if (words.empty()) throw Refusal("a tid is needed");
  std::vector<int> tids;
  std::ranges::transform(words, back_inserter(tids), parse_tid);
  return tids;
}

int parse_signal(const std::string& text) {
  const std::string name = lower_case(text);
  for (int number = 1; number < NSIG; ++number)
    if (const char* known = sigabbrev_np(number);
        known != nullptr && (name == lower_case(known) || name == "sig" + lower_case(known)))
      return number;
  if (text.find_first_not_of("0123456789") != std::string::npos)
    throw Refusal(fmt::format("{} is no signal, such as USR1 or 10", in_quotes(text)));
  return static_cast<int>(parse_count(text, 1, NSIG - 1));
}

std::string tid_names(std::span<const int> tids) {
  std::string text;
  for (const int tid : tids) text += ' ' + pvm::tid_name(tid);
  return text;
}

void send_signal(Console& console, const std::vector<int>& tids, int number) {
  for (const int tid : tids) {
    const Task* task = console.vm.tids.find_enrolled(tid);
    task != nullptr ? Client::of(*task).process.signal(number)
                    : console.say("{}  {}", pvm::tid_name(tid), pvm::error_text(PvmNoTask));
  }
}

class TaskTable {
 public:
  TaskTable(Console& console, bool is_long)
      : console_(console), lines_(source_lines(console.vm.launcher)), is_long_(is_long) {
    say_row("HOST", "TID", "PTID", "PID", "COMMAND", "STATE");
  }

  void add(int tid) {
    Machine& machine = console_.vm.machine;
    Task& task = *console_.vm.tids.find(tid);
    const Client& client = Client::of(task);
    say_row(machine.platform().host_name(task.host()), fmt::format("{:x}", tid),
            client.family->parent > 0 ? fmt::format("{:x}", client.family->parent) : "-",
            std::to_string(client.process.pid()), task.name(),
            Examiner(machine, lines_).examine(task).state.activity);
  }

 private:
  void say_row(std::string_view host, std::string_view tid, std::string_view parent, std::string_view pid,
               std::string_view program, std::string_view state) {
    console_.say("{:>24} {:>8} {}{:<12} {}", host, tid,
                 is_long_ ? fmt::format("{:>8} {:>6} ", parent, pid) : "", program, state);
  }

  Console& console_;
  SourceLines lines_;
  bool is_long_;
};

// The daemon's tid for "nHOST" or "hTID".
int daemon_named(const VirtualMachine& vm, std::string_view option) {
  const std::string_view name = option.substr(1);
  if (name.empty()) throw Refusal("no blank follows -n or -h, as in `ps -nnode1`");
  const std::optional<HostId> host =
      option[0] == 'n' ? vm.hosts.find(vm.hosts.master(), name) : vm.hosts.member_at(parse_tid(name));
  if (!host) throw Refusal(fmt::format("{} is no host of the virtual machine", in_quotes(name)));
  return vm.tids.daemon_of(*host);
}

void describe_meeting(const Console& console, std::string_view what, const pvm::Meeting& meeting) {
  if (meeting.arrived.empty()) return console.say("  {}: nobody waits", what);
  std::vector<int> tids;
  for (const Task* task : meeting.arrived) tids.push_back(task->address);
  console.say("  {}: {} of {} have come:{}", what, tids.size(), meeting.wanted, tid_names(tids));
}

void describe_group(const Console& console, std::string_view name, const pvm::Group& group) {
  console.say("group {}: {}{}", name, count_of(group.size(), "member"), group.frozen ? ", frozen" : "");
  for (std::size_t instance = 0; instance < group.tids().size(); ++instance)
    if (const int tid = group.tids()[instance]) console.say("{:8} {}", instance, pvm::tid_name(tid));
  describe_meeting(console, "barrier", group.barrier);
  if (!group.freezing.arrived.empty()) describe_meeting(console, "freezing", group.freezing);
}

}  // namespace

void list_tasks(Console& console, Words words) {
  int where = console.vm.tids.daemon_of(console.vm.hosts.master());
  bool is_long = false;
  for (const std::string_view word : words) {
    const std::size_t end = std::min(word.find_first_not_of("-alx"), word.size());
    const std::string_view flags = word.substr(0, end), host = word.substr(end);
    if (!host.empty() && host[0] != 'n' && host[0] != 'h')
      throw Refusal(fmt::format("ps has no option {}; see `help ps`", in_quotes(word)));
    is_long |= flags.find('l') != std::string_view::npos;
    if (flags.find('a') != std::string_view::npos) where = 0;
    if (!host.empty()) where = daemon_named(console.vm, host);
  }
  TaskTable table(console, is_long);
  for (const int tid : console.vm.tids_at(where)) table.add(tid);
}

void list_jobs(Console& console, Words words) {
  if (!words.empty() && words[0] != "-l") throw Refusal("usage: jobs [-l]");
  std::optional<TaskTable> table;
  if (!words.empty()) table.emplace(console, false);
  for (const auto& job : console.jobs) {
    const std::vector<int> tids = job->tids();
    if (!tids.empty()) console.say("{:2}:{}", job->number(), table ? "" : tid_names(tids));
    if (table)
      for (const int tid : tids) table->add(tid);
  }
}

void list_groups(Console& console, Words words) {
  const pvm::GroupServer& server = console.vm.groups;
  for (const std::string& name : words) {
    const pvm::Group* group = server.find(name);
    group != nullptr ? describe_group(console, name, *group)
                     : console.say("{}  {}", name, pvm::error_text(PvmNoGroup));
  }
  if (!words.empty()) return;
  if (server.all().empty()) console.say("no groups");
  for (const auto& [name, group] : server.all()) describe_group(console, name, group);
}

void show_task_status(Console& console, Words words) {
  const VirtualMachine& vm = console.vm;
  for (const int tid : parse_tids(words)) {
    const std::optional<HostId> host = vm.hosts.member_at(tid);
    const int error = host && vm.daemons.silent(*host) ? PvmHostFail : PvmNoTask;
    console.say("t{:8x}  {}", tid, vm.tids.find_enrolled(tid) != nullptr ? "run" : pvm::error_text(error));
  }
}

void kill_tasks(Console& console, Words words) {
  if (words[0] != "-c") return send_signal(console, parse_tids(words), SIGTERM);
  const std::vector<int> parents = parse_tids(words.subspan(1));
  std::vector<int> children = console.vm.tids_at(0);
  std::erase_if(children, [&](int tid) {
    return std::ranges::count(parents, Client::of(*console.vm.tids.find(tid)).family->parent) == 0;
  });
  send_signal(console, children, SIGTERM);
}

void signal_tasks(Console& console, Words words) {
  const int number = parse_signal(words[0]);
  send_signal(console, parse_tids(words.subspan(1)), number);
}

void reset(Console& console, Words /*words*/) {
  pvm::InfoStore& infos = console.vm.infos;
  std::vector<int> tids = console.vm.tids_at(0);
  for (const int spared : infos.enlisted(PVMNORESETCLASS)) std::erase(tids, spared);
  send_signal(console, tids, SIGTERM);
  infos.remove_orphans();
}

}  // namespace hopsim::console
