// Tries an XML platform in a child process, because SimGrid aborts at many mistakes.
#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <iomanip>
#include <thread>

#include "simgrid/memory_file.hpp"
#include "simgrid/parts.hpp"
#include "simgrid/session.hpp"

namespace hopsim {
namespace {

// What the child is doing, in memory that its parent can still read after a crash.
struct Progress {
  std::array<char, 128> from, to;  // the hosts whose route it asks for
  int line;                        // that it was reading when it failed
};

Progress* of_child = nullptr;

[[noreturn]] void give_up(int /*signal*/) {
  of_child->line = version::line_being_read;
  _exit(1);
}

[[noreturn]] void report_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    give_up(0);
  }
}

void check_route(const s4u::Host* from, const s4u::Host* to, Progress& progress) {
  if (from == to) return;
  *fmt::format_to_n(progress.from.data(), progress.from.size() - 1, "{}", from->get_name()).out = 0;
  *fmt::format_to_n(progress.to.data(), progress.to.size() - 1, "{}", to->get_name()).out = 0;
  std::vector<s4u::Link*> links;
  double latency = 0;
  from->route_to(to, links, &latency);
  if (links.empty() && latency == 0) throw Refusal("");
}

// Only a Full zone lists its routes pair by pair. In any other, two hosts stand for all that reach them.
void check_routes(std::span<s4u::Host* const> hosts, Progress& progress) {
  std::map<const s4u::NetZone*, std::vector<s4u::Host*>> of_zone;
  std::vector<s4u::Host*> delegates;
  for (s4u::Host* host : hosts) {
    const s4u::NetZone* zone = host->get_englobing_zone();
    std::vector<s4u::Host*>& own = of_zone[zone];
    if (own.size() < 2 || version::is_full_zone(*zone->get_impl())) {
      own.push_back(host);
      delegates.push_back(host);
    }
    for (const s4u::Host* other : {own.front(), hosts.front(), hosts.back()}) {
      check_route(other, host, progress);
      check_route(host, other, progress);
    }
  }
  for (const s4u::Host* from : delegates)
    for (const s4u::Host* to : delegates) check_route(from, to, progress);
}

std::string to_text(Session& session) {
  std::ostringstream text;
  text << std::setprecision(17) << session.hosts().size();
  for (const s4u::Host* host : session.hosts())
    text << ' ' << std::quoted(host->get_name()) << ' ' << host->get_speed() << ' ' << host->get_core_count();
  for (const s4u::Link* link : session.engine().get_all_links()) text << ' ' << std::quoted(link->get_name());
  return text.str();
}

SimGridSurvey from_text(const std::string& written) {
  std::istringstream text(written);
  std::size_t hosts = 0;
  text >> hosts;
  SimGridSurvey survey{std::vector<Host>(hosts)};
  for (Host& host : survey.hosts) text >> std::quoted(host.name) >> host.speed >> host.cores;
  for (std::string name; text >> std::quoted(name);) survey.link_names.push_back(name);
  return survey;
}

[[noreturn]] void be_the_child(const SimGridFile& file, HostId hosts, const MemoryFile& answer,
                               Progress& progress) {
  of_child = &progress;
  version::line_being_read = 1;
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGINT, SIGTERM}) std::signal(signal, give_up);
  std::set_terminate(report_exception);
  // Nothing in a new thread catches, so the stack is not unwound and the parser still knows its line.
  std::thread([&] {
    Session session(file.options);
    session.load(file.xml);
    check_routes(std::span(session.hosts()).first(std::min<std::size_t>(hosts, session.hosts().size())),
                 progress);
    answer.write(to_text(session));
    _exit(0);
  }).join();
  _exit(1);
}

// SimGrid's first line, with the place in front as in our own messages.
[[noreturn]] void refuse(const SimGridFile& file, const std::string& log, const Progress& progress) {
  std::string said = log.substr(0, std::min<std::size_t>(log.find('\n'), 400));
  if (progress.line == 0 || said == std::bad_alloc().what())  // a killed child leaves no line
    throw Refusal(file.path + ": SimGrid ran out of memory or time while it built this platform");
  if (progress.from[0] != 0)
    throw Refusal(fmt::format("{}: no route from {} to {}{}", file.path, progress.from.data(),
                              progress.to.data(), said.empty() ? "" : " (" + said + ")"));
  if (said.starts_with("Parse error at ")) said.erase(0, said.find(": ") + 2);
  throw Refusal(
      fmt::format("{}:{}: {}", file.path, progress.line, said.empty() ? "SimGrid crashes here" : said));
}

}  // namespace

SimGridSurvey survey_xml(const SimGridFile& file, HostId hosts) {
  const Turn turn;
  const MemoryFile answer, log;
  const auto unmap = [](Progress* pages) { munmap(pages, sizeof(Progress)); };
  void* pages = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  const std::unique_ptr<Progress, decltype(unmap)> progress(static_cast<Progress*>(pages), unmap);

  std::fflush(nullptr);  // or a child that calls exit() would write our buffers again
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(log.descriptor(), stream);
    be_the_child(file, hosts, answer, *progress);
  }
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  const std::string text = answer.read();
  if (text.empty()) refuse(file, log.read(), *progress);
  return from_text(text);
}

}  // namespace hopsim
