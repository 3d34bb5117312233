// Options, and the helpers that libpvm exports without declaring them.
#include <algorithm>

#include "pvm/virtual_machine.hpp"

using namespace hopsim;
using namespace hopsim::pvm;

namespace {

bool is_option(int option) {
  return option >= PvmRoute && option <= PvmNoReset && option != PvmPollType && option != PvmPollTime;
}

// The options that are parts of a Reporting.
struct SinkOption {
  int option;
  Reporting Extras::*whose;
  Sink Reporting::*sink;
  int Sink::*part;

  int& in(Client& self) const { return self.extras().*whose.*sink.*part; }
};

constexpr SinkOption sink_options[] = {
    {PvmOutputTid, &Extras::children, &Reporting::output, &Sink::tid},
    {PvmOutputCode, &Extras::children, &Reporting::output, &Sink::tag},
    {PvmOutputContext, &Extras::children, &Reporting::output, &Sink::context},
    {PvmTraceTid, &Extras::children, &Reporting::trace, &Sink::tid},
    {PvmTraceCode, &Extras::children, &Reporting::trace, &Sink::tag},
    {PvmTraceContext, &Extras::children, &Reporting::trace, &Sink::context},
    {PvmSelfOutputTid, &Extras::own, &Reporting::output, &Sink::tid},
    {PvmSelfOutputCode, &Extras::own, &Reporting::output, &Sink::tag},
    {PvmSelfOutputContext, &Extras::own, &Reporting::output, &Sink::context},
    {PvmSelfTraceTid, &Extras::own, &Reporting::trace, &Sink::tid},
    {PvmSelfTraceCode, &Extras::own, &Reporting::trace, &Sink::tag},
    {PvmSelfTraceContext, &Extras::own, &Reporting::trace, &Sink::context}};

const SinkOption* sink_option(int option) {
  const SinkOption* found = std::ranges::find(sink_options, option, &SinkOption::option);
  return found != std::end(sink_options) ? found : nullptr;
}

// Children may report to the task itself, or exactly as it does.
int set_for_children(Client& self, const SinkOption& option, int value) {
  const Sink &own = self.extras().own.*option.sink, &present = self.extras().children.*option.sink;
  const bool allowed = option.part == &Sink::tid
                           ? value == 0 || value == self.tid || (value == own.tid && present.tag == own.tag)
                           : present.tid <= 0 || present.tid == self.tid || value == own.*option.part;
  return allowed ? std::exchange(option.in(self), value) : self.report(PvmBadParam);
}

// The output of a launched task does not pass its daemon.
int set_for_itself(Client& self, const SinkOption& option, int value) {
  if (option.part == &Sink::context) return self.report(PvmNotImpl);
  self.task.pay();
  const int previous = std::exchange(option.in(self), value);
  self.extras().children.*option.sink = self.extras().own.*option.sink;
  if (option.sink == &Reporting::output && !self.task.launched) redirect_output(self);
  self.reports = true;
  self.review();
  return previous;
}

int check_option(int option, int value) {
  const auto within = [&](int least, int most) {
    return value >= least && value <= most ? PvmOk : PvmBadParam;
  };
  switch (option) {
    case PvmRoute: return within(PvmDontRoute, PvmRouteDirect);
    case PvmFragSize: return within(52, 1 << 20);
    case PvmTraceOptions:
    case PvmSelfTraceOptions: return within(PvmTraceFull, PvmTraceCount);
    case PvmPollType:
    case PvmPollTime: return PvmNotImpl;
    default: return is_option(option) ? PvmOk : PvmBadParam;
  }
}

int set_option(Client& self, int option, int value) {
  if (const int error = check_option(option, value)) return self.report(error);
  if (const SinkOption* part = sink_option(option))
    return part->whose == &Extras::own ? set_for_itself(self, *part, value)
                                       : set_for_children(self, *part, value);
  if (option == PvmNoReset || option == PvmRoute) self.task.pay();  // others see these
  if (option == PvmNoReset) self.vm.infos.enlist(PVMNORESETCLASS, self.tid, value != 0 && self.tid != 0);
  const int previous = self.option(option);
  self.extras().options[option] = value;
  return previous;
}

}  // namespace

int pvm_getopt(int option) {
  Client& self = Client::calling();
  if (const SinkOption* part = sink_option(option)) return part->in(self);
  return is_option(option) ? self.option(option) : self.report(PvmBadParam);
}

int pvm_setopt(int option, int value) { return set_option(Client::calling(), option, value); }

int pvm_advise(int route) { return std::min(set_option(Client::calling(), PvmRoute, route), PvmOk); }

int pvm_serror(int how) { return set_option(Client::calling(), PvmAutoErr, how); }

extern "C" {

int pvmsleep(int whole_seconds) {
  Process::calling({__func__, __builtin_return_address(0)}).sleep(seconds(std::max(whole_seconds, 0)));
  return 0;
}

int pvmgetclock(timeval* time) {
  *time = time_of_day(Process::calling({__func__, __builtin_return_address(0)}).task().read_clock());
  return 0;
}

int lpvmerr(const char* call, int error) {
  Client& self = Client::calling();
  self.task.call.name = self.vm.hosts.keep(call);
  return self.report(error);
}
}
