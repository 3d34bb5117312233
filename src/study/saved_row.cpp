#include "study/saved_row.hpp"

#include <nlohmann/json.hpp>

#include "description/platform_json.hpp"
#include "run/run_options.hpp"

namespace hopsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Duration, ps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, messages, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputPart, size, is_all, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, outcome, time, traffic, records, reason, diagnosis, programs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedRow, settings, measurement, programs, files, input, standing)

namespace {

constexpr int format = 1;

template <class T>
nlohmann::json or_null(const std::optional<T>& value) {
  return value ? nlohmann::json(*value) : nullptr;
}

nlohmann::json launches_json(const Scenario& scenario) {
  nlohmann::json json;
  for (const auto& [program, arguments, tasks, start, place] : scenario.launches())
    json.push_back(nlohmann::json::array(
        {program, arguments, or_null(tasks), start.at, start.host ? start.host->text : ""}));
  return json;
}

// Without those that only say what the platform is, since that has many spellings.
nlohmann::json options_json(Scenario scenario) {
  scenario.platform = {};
  scenario.changes = {};
  nlohmann::json json;
  for (const RunOption& option : run_options()) json[option.name] = option.texts(scenario);
  return json;
}

// CBOR keeps bytes that are not UTF-8.
template <class Json>
Digest digest_of_json(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return digest_of(bytes);
}

}  // namespace

Digest settings_digest(const Scenario& scenario) {
  const Platform platform = scenario.load_platform();
  return digest_of_json(nlohmann::json::array(
      {digest_of_json(nlohmann::json(platform_json(platform))), platform.simgrid ? platform.simgrid->xml : "",
       std::filesystem::current_path().string(), launches_json(scenario), scenario.values,
       options_json(scenario)}));
}

std::string to_line(const SavedRow& row) {
  nlohmann::json json = row;
  json["format"] = format;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<SavedRow> parse_saved_row(std::string_view line) try {
  const nlohmann::json json = nlohmann::json::parse(line);
  const SavedRow row = json;
  const Outcome outcome = row.measurement.outcome;
  if (json.at("format") != format || outcome < Outcome::finished || outcome > Outcome::stopped) return {};
  return row;
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace hopsim
