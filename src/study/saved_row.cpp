#include "study/saved_row.hpp"

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "description/platform_json.hpp"
#include "platform/text.hpp"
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

// JSON holds only UTF-8. Another path is saved in hexadecimal after a null, which no path has.
std::string saved_path(const std::string& path) {
  return is_printable(path) ? path : '\0' + boost::algorithm::hex(path);
}

std::string real_path(const std::string& saved) {
  return saved.starts_with('\0') ? boost::algorithm::unhex(saved.substr(1)) : saved;
}

SavedRow with_paths(std::string (*convert)(const std::string&), SavedRow row) {
  for (std::string& path : row.measurement.programs) path = convert(path);
  for (auto* digests : {&row.programs, &row.files})
    for (const auto& [path, digest] : std::exchange(*digests, {})) (*digests)[convert(path)] = digest;
  return row;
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
  nlohmann::json json = with_paths(saved_path, row);
  json["format"] = format;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<SavedRow> parse_saved_row(std::string_view line) try {
  const nlohmann::json json = nlohmann::json::parse(line);
  const SavedRow row = json;
  const Outcome outcome = row.measurement.outcome;
  if (json.at("format") != format || outcome < Outcome::finished || outcome > Outcome::stopped) return {};
  return with_paths(real_path, row);
} catch (const boost::algorithm::hex_decode_error&) {
  return {};
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace hopsim
