#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "calibrate/calibration.hpp"
#include "description/platform_json.hpp"
#include "output/json.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

// A list of maps gets a line for each map, and anything else one line.
void emit(YAML::Emitter& out, const Json& value) {
  if (value.is_object()) {
    out << YAML::Flow << YAML::BeginMap;
    for (const auto& item : value.items()) emit(out << item.key(), item.value());
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << (!value.empty() && value.front().is_structured() ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
    for (const Json& item : value) emit(out, item);
    out << YAML::EndSeq;
  } else {
    out << (value.is_string() ? value.get<std::string>() : value.dump());
  }
}

std::string entry(const std::string& key, const Json& value, const std::string& comment) {
  YAML::Emitter out;
  emit(out << YAML::BeginMap << key, value);
  out << YAML::EndMap;
  return comment.empty() ? fmt::format("{}\n", out.c_str())
                         : fmt::format("{:<26} # {}\n", out.c_str(), comment);
}

std::string spikes_comment(const std::vector<Timing>& spikes) {
  constexpr std::size_t most_named = 8;
  if (spikes.empty()) return "";
  std::vector<std::uint64_t> sizes;
  for (std::size_t i = 0; i < std::min(spikes.size(), most_named); ++i) sizes.push_back(spikes[i].bytes);
  return fmt::format(
      "# Left out, as far slower than the sizes next to them: {} B{}.\n", fmt::join(sizes, ", "),
      spikes.size() > most_named ? fmt::format(" and {} more", spikes.size() - most_named) : "");
}

std::string network_comment(const Calibration::Network& network) {
  const Fit& fit = network.fit;
  return fmt::format(
      "# Fitted to {}: {} sizes from {} to {} B, read as {} {}.\n"
      "# Remaining error: {:.1f}% on average, at worst {:+.1f}% (at {} B).\n{}",
      in_quotes(network.file), fit.used.size(), fit.used.front().bytes, fit.used.back().bytes,
      network.halved ? "round trips" : "one-way times", fit.way, 100 * fit.mean_error, 100 * fit.worst_error,
      fit.worst_size, spikes_comment(fit.spikes));
}

std::string processor_comment(const Calibration::Processor& processor) {
  return fmt::format("# The speed is this machine's for {}: {} operations in {:.4g} s of CPU time.\n",
                     in_quotes(processor.program), processor.work.operations, processor.work.seconds);
}

std::string comment_on(const std::string& key, const Calibration& calibration) {
  if (key == "ts") return calibration.network ? "start-up time" : "not measured";
  if (key == "tw")
    return calibration.network ? rounded_bandwidth(calibration.platform.cost.tw) : "not measured";
  if (key == "speed" && !calibration.processor) return "not measured; see --speed-of";
  return "";
}

bool is_always_shown(const std::string& key) {
  return key == "topology" || key == "hosts" || key == "ts" || key == "tw" || key == "speed";
}

}  // namespace

std::string to_yaml(const Calibration& calibration) {
  const Json defaults = platform_json(parse_platform("{topology: full, hosts: 2, ts: 0, tw: 0}"));
  const Json keys = platform_json(calibration.platform);
  std::string text = calibration.network ? network_comment(*calibration.network) : "";
  if (calibration.processor) text += processor_comment(*calibration.processor);
  for (const auto& [key, value] : keys.items())
    if (is_always_shown(key) || value != defaults.value(key, Json()))
      text += entry(key, value, comment_on(key, calibration));
  return text;
}

}  // namespace hopsim
