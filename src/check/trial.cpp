#include "check/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "check/conductor.hpp"
#include "check/confinement.hpp"
#include "diagnosis/wording.hpp"
#include "machine/real_memory.hpp"
#include "platform/text.hpp"
#include "program/private_files.hpp"
#include "run/run_program.hpp"
#include "study/digest.hpp"

namespace hopsim {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line, column)
}

namespace hopsim::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, kind, place, headline, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Printout::Line, text, task, informant, received)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Printout, lines, bytes, names, highest_id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, outcome, needless, diagnosis, problems, story, last_decision,
                                   has_all_branches, was_followed, printout, read_a_clock, ran_a_command)

namespace {

std::vector<std::string> findings_as_lines(const Result& result) {
  std::vector<std::string> lines;
  for (const Finding& finding : result.findings) {
    lines.push_back(finding.headline);
    for (const std::string& detail : finding.details) lines.push_back("  " + detail);
  }
  return lines;
}

SourceLine first_place(const std::vector<TaskState>& states, const std::vector<TaskId>& preferred) {
  SourceLine first;
  for (const TaskState& state : states) {
    if (!preferred.empty() && state.task == preferred.front()) return state.place;
    if (first.file.empty()) first = state.place;
  }
  return first;
}

// Fills in a Trial.
class Explorer final : public Conductor {
 public:
  Explorer(Machine& machine, const TrialOrder& order, Trial& trial)
      : Conductor(machine, order.departures), order_(order), trial_(trial) {
    causality_.emplace(machine, trial.printout);
  }

  // Other clocks begin within the same second, which programs take as a seed, and then race.
  Instant clock(const Task& task, Instant reading) override {
    constexpr Duration head_start = microseconds(377'711);
    constexpr double pace = 1009.7;
    trial_.read_a_clock = true;
    if (!order_.with_other_clocks) return reading;
    const Instant first = first_readings_.try_emplace(task.id(), reading).first->second;
    return first + head_start + Duration::from_seconds((reading - first).seconds() * pace);
  }

  void conclude(Result& result, const Locator& locate) override {
    causality_->flush();
    keep_branches(result);
    trial_.needless = needless_;
    if (needless_ || result.outcome == Outcome::refused) return;

    if (result.outcome == Outcome::deadlock) add_deadlock(result, locate);
    if (result.outcome == Outcome::failed) add_crash(result, locate);
    std::ranges::move(flaws_of(result, locate), back_inserter(trial_.problems));
    for (const auto& [name, value] : result.records)
      trial_.printout.add({fmt::format("recorded {} {}", name, value)});
    add_names(result);
    if (trial_.problems.empty() && order_.departures.empty()) return;  // source lines are slow to find
    trial_.story = script_.story(machine_.front_end().task_noun(), locate);
    trial_.last_decision = locate(script_.last_site());
  }

 private:
  // A program that goes wrong anyway cannot be said to work only because of buffering.
  void keep_branches(const Result& result) {
    if (result.outcome == Outcome::deadlock || result.outcome == Outcome::failed)
      for (const Stall& stall : stalls_passed_) script_.drop_branches_of(stall.step);
    for (const std::uint32_t step : causality_->hasty_steps()) script_.add_later(step);
    trial_.branches = script_.branches();
    trial_.has_all_branches = script_.has_all_branches();
    trial_.was_followed = script_.was_followed() || result.outcome == Outcome::stopped;
  }

  void add_deadlock(const Result& result, const Locator& locate) {
    Problem problem{"deadlock", first_place(result.blocked, result.cycle), result.reason,
                    findings_as_lines(result)};
    if (stall_kept_) {
      problem.place = locate(stall_kept_->call.site);
      problem.headline =
          stall_kept_->of_a_collective
              ? "the program works only where collectives do not synchronise, and MPI lets them"
              : "the program works only where sends are buffered, and MPI does not promise that";
    }
    trial_.problems.push_back(std::move(problem));
  }

  // An exit status has no place of its own.
  void add_crash(const Result& result, const Locator& locate) {
    SourceLine place = first_place(result.failed, {});
    if (place.file.empty()) place = locate(script_.last_site());
    if (place.file.empty()) place = locate(machine_.tasks()[result.failed.front().task].call.site);
    Problem problem{"crash", place, result.reason, findings_as_lines(result)};
    add_last_words(result.failed.front().task, problem.details);
    trial_.problems.push_back(std::move(problem));
  }

  void add_last_words(TaskId task, std::vector<std::string>& details) const {
    constexpr std::ptrdiff_t most = 3;
    std::vector<std::string> last;
    for (const Printout::Line& line : boost::adaptors::reverse(trial_.printout.lines))
      if (line.task == task && std::ssize(last) < most) last.push_back("  it printed: " + shown(line.text));
    details.insert(details.end(), last.rbegin(), last.rend());
  }

  void add_names(const Result& result) {
    Printout& printout = trial_.printout;
    printout.highest_id = std::max<std::uint64_t>(machine_.tasks().size(), result.platform.hosts());
    if (printout.lines.empty()) return;
    for (const Task& task : machine_.tasks()) {
      printout.names.insert(result.platform.host_name(task.host()));
      if (machine_.front_end().address_name(task.address).empty()) continue;
      for (const char* form : {"{}", "{:x}", "{:X}", "t{:x}", "0x{:x}", "0x{:X}", "{:08x}", "0x{:08x}"})
        printout.names.insert(fmt::format(fmt::runtime(form), task.address));
    }
  }

  const TrialOrder& order_;
  Trial& trial_;
  std::map<TaskId, Instant> first_readings_;
};

// The digits in a file's name are most likely a task's id.
void add_file(Printout& printout, const std::filesystem::path& copy) {
  std::string name = copy.filename();
  std::ranges::replace_if(
      name, [](char c) { return c >= '0' && c <= '9'; }, '*');
  name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == '*' && b == '*'; }),
             name.end());
  std::ifstream file(copy, std::ios::binary);
  std::string text(std::min<std::size_t>(file_size(copy), Printout::most_bytes + 1), '\0');
  file.read(text.data(), std::ssize(text));
  if (text.find('\0') != std::string::npos)
    return printout.add({fmt::format("{}: binary data with the digest {}", name, FileDigests().of(copy))});
  for (const std::string_view line : split(text, "\n")) printout.add({fmt::format("{}: {}", name, line)});
}

}  // namespace

Trial run_trial(Scenario scenario, const TrialOrder& order) try {
  create_directory(order.folder);
  PrivateFiles files(order.folder, confine_writing_to(order.folder) ? with_attributes_fixed : nullptr);
  Trial trial;
  scenario.make_chooser = [&](Machine& machine) { return std::make_unique<Explorer>(machine, order, trial); };
  const Result result = run_program(scenario, stdout);
  trial.outcome = result.outcome;
  trial.ran_a_command = files.has_allowed_a_command();
  if (result.outcome != Outcome::finished)
    trial.diagnosis = fmt::format("{}{}{}", result.reason, result.findings.empty() ? "" : "\n  ",
                                  fmt::join(findings_as_lines(result), "\n  "));
  for (const std::filesystem::path& copy : files.written()) add_file(trial.printout, copy);
  return trial;
} catch (const std::bad_alloc&) {
  return {.outcome = Outcome::stopped, .diagnosis = out_of_memory()};
} catch (const std::exception& error) {
  return {.outcome = Outcome::refused, .diagnosis = error.what()};
}

// There may be many branches, so they go as they lie in memory.
std::string to_bytes(const Trial& trial) {
  nlohmann::json json = trial;
  json["branches"] = std::string(reinterpret_cast<const char*>(trial.branches.data()),
                                 trial.branches.size() * sizeof(Branch));
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

std::optional<Trial> trial_from(std::string_view bytes) try {
  const auto json = nlohmann::json::from_cbor(bytes);
  Trial trial = json;
  const auto& branches = json.at("branches").get_ref<const std::string&>();
  trial.branches.resize(branches.size() / sizeof(Branch));
  if (!branches.empty())
    std::memcpy(trial.branches.data(), branches.data(), trial.branches.size() * sizeof(Branch));
  return trial;
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace hopsim::check
