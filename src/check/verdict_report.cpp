#include "check/verdict_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "diagnosis/wording.hpp"
#include "output/shell_word.hpp"

namespace hopsim::check {
namespace {

using End = Verdict::End;

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines)
    text += fmt::format("    {}\n", boost::replace_all_copy(line, "\n", "\n      "));
  return text;
}

std::string finding_text(const Discovery& finding) {
  const std::string place = at_line(finding.place);
  std::string text =
      fmt::format("hopsim: {}{}: {}\n{}", finding.kind, finding.headline.ends_with(place) ? "" : place,
                  finding.headline, indented(finding.details));
  if (!finding.story.empty()) text += "  in a schedule where\n" + indented(finding.story);
  text += fmt::format("  to see it:    hopsim run --replay {}\n", shell_word(finding.schedule_file));
  if (!finding.baseline_file.empty())
    text += fmt::format("  to compare:   hopsim run --replay {}\n", shell_word(finding.baseline_file));
  return text + '\n';
}

std::vector<std::string> why_incomplete(const Verdict& verdict) {
  constexpr std::array ends{"", "it stopped at its time limit (--timeout)",
                            "it stopped at its number of schedules (--schedules)",
                            "it stopped soon after the first finding (--all goes on)", "it was interrupted"};
  std::vector<std::string> reasons = verdict.gaps;
  if (const std::optional<Discovery>& run = verdict.unended)
    reasons.push_back(fmt::format("a run did not end: {}\nto see it: hopsim run --replay {}", run->headline,
                                  shell_word(run->schedule_file)));
  if (verdict.end != End::exhausted)
    reasons.insert(reasons.begin(),
                   fmt::format("{}, with at least {} left", ends.at(static_cast<int>(verdict.end)),
                               count_of(verdict.untried, "schedule")));
  return reasons;
}

}  // namespace

Outcome outcome_of(const Verdict& verdict) {
  if (!verdict.refusal.empty()) return Outcome::refused;
  if (std::ranges::count(verdict.findings, "deadlock", &Problem::kind) > 0) return Outcome::deadlock;
  if (!verdict.findings.empty()) return Outcome::failed;
  return verdict.ended_schedules == 0 || verdict.end == End::interrupted ? Outcome::stopped
                                                                         : Outcome::finished;
}

std::string to_text(const Verdict& verdict) {
  if (!verdict.refusal.empty()) return fmt::format("hopsim: {}\n", verdict.refusal);
  std::string text;
  for (const Discovery& finding : verdict.findings) text += finding_text(finding);
  if (verdict.excused_differences && verdict.findings.empty())
    text =
        "hopsim: outputs differ in what look like ids, shares of work, rounding or timings; --stdout FILE "
        "shows them\n";
  return fmt::format("{}hopsim: {} in {} ({:.2f} s); the search is {}\n{}", text,
                     verdict.findings.empty() ? "no finding" : count_of(verdict.findings.size(), "finding"),
                     count_of(verdict.schedules, "schedule"), verdict.seconds,
                     verdict.is_complete() ? "complete" : "not complete:", indented(why_incomplete(verdict)));
}

std::string to_json(const Verdict& verdict) {
  using nlohmann::ordered_json;
  constexpr int format = 1;
  ordered_json findings = ordered_json::array();
  for (const Discovery& finding : verdict.findings) {
    const bool has_place = !finding.place.file.empty();
    findings.push_back({{"kind", finding.kind},
                        {"file", has_place ? ordered_json(finding.place.file) : nullptr},
                        {"line", has_place ? ordered_json(finding.place.line) : nullptr},
                        {"message", finding.headline},
                        {"details", finding.details},
                        {"decisions", finding.story},
                        {"schedule", finding.schedule_file}});
    if (!finding.baseline_file.empty()) findings.back()["other_schedule"] = finding.baseline_file;
  }
  ordered_json json{{"format", format},
                    {"outcome", to_string(outcome_of(verdict))},
                    {"findings", findings},
                    {"schedules", verdict.schedules},
                    {"complete", verdict.is_complete()},
                    {"why_incomplete", why_incomplete(verdict)}};
  if (!verdict.refusal.empty()) json["reason"] = verdict.refusal;
  return json.dump(2, ' ', false, ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace hopsim::check
