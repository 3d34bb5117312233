#include "study/output_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "output/output_file.hpp"

namespace hopsim {
namespace {

namespace fs = std::filesystem;

// No value may lead to another folder, or make a name that is too long.
std::string fit_for_a_name(std::string text) {
  constexpr std::size_t longest = 120;
  const auto is_odd = [](char c) { return !is_variable_name(std::string{'_', c}) && c != '.' && c != '-'; };
  std::ranges::replace_if(text, is_odd, '_');
  return text.substr(0, longest);
}

Variables variables_for_a_name(const SweepPlan& plan, const Point& point) {
  Variables variables = point.variables;
  variables.try_emplace("platform", fs::path(point.platform).stem());
  for (std::size_t i = 0; i < plan.columns.size(); ++i)
    variables.try_emplace(plan.columns[i], point.values[i]);
  std::erase_if(variables, [](const auto& variable) { return !is_variable_name(variable.first); });
  for (auto& variable : variables) variable.second = fit_for_a_name(variable.second);
  return variables;
}

fs::path with_label(fs::path file, const std::string& label) {
  return file.replace_filename(
      fmt::format("{}-{}{}", file.stem().string(), label, file.extension().string()));
}

std::string label_of(const Point& point, bool with_platform) {
  std::string label = with_platform ? fs::path(point.platform).stem().string() + '-' : "";
  label += std::to_string(point.hosts);
  for (const std::string& value : point.values) label += '-' + value;
  return fit_for_a_name(label);
}

}  // namespace

void name_output_files(SweepPlan& plan, const std::string& pattern) {
  std::error_code missing;
  if (pattern == "/dev/null") return;  // where the output goes anyway
  if (pattern == "-" || !fs::path(pattern).has_filename() || fs::is_directory(pattern, missing) ||
      fs::is_other(pattern, missing))
    throw Refusal("--stdout: each point needs a file of its own, so give a name such as out.txt");
  const std::span rows(plan.points.data(), plan.rows);
  const bool has_expression = pattern.find('{') != pattern.npos;
  std::set<fs::path> taken;
  for (Point& point : rows) {
    if (!point.refusal.empty()) continue;
    fs::path file = has_expression
                        ? fs::path(fill_in(pattern, variables_for_a_name(plan, point)))
                        : with_label(pattern, label_of(point, rows.front().shared != rows.back().shared));
    if (has_expression && taken.contains(file))
      throw Refusal(fmt::format("--stdout: several points would write {}; put all that varies in its name",
                                file.string()));
    while (!taken.insert(file).second)
      file = with_label(file, fmt::format("row{}", &point - rows.data() + 1));
    const OutputFile writable(file, FileUse::program_output);
    point.stdout_file = file;
  }
}

}  // namespace hopsim
