#include "cli/offers.hpp"

#include <algorithm>
#include <map>

#include "compare/compare_permutations.hpp"
#include "compiler/words.hpp"
#include "hopsim/collective.hpp"
#include "platform/bundled.hpp"
#include "platform/names.hpp"
#include "platform/text.hpp"
#include "run/bundled_files.hpp"
#include "study/sweep_request.hpp"
#include "trace/trace.hpp"

namespace hopsim {
namespace {

using Choices = std::span<const std::string_view>;

Offer choice_offer(Choices choices, std::string_view paths = Offer::none) {
  Offer offer{.paths = paths};
  for (const std::string_view choice : choices) offer.words.push_back({std::string(choice)});
  return offer;
}

Offer platform_offer() {
  Offer offer{.paths = Offer::files};
  for (const BundledPlatform& platform : bundled_platforms())
    offer.words.push_back({std::string(platform.name), std::string(platform.description())});
  return offer;
}

Offer program_offer() {
  Offer offer{.paths = Offer::files};
  for (const auto& files : {bundled_models(), bundled_csp_models(), bundled_scenarios()})
    for (const BundledFile& file : files) offer.words.push_back({file.name, file.description});
  return offer;
}

Offer collective_offer(bool with_algorithms) {
  std::map<std::string, std::string_view> descriptions;
  for (const collectives::Algorithm& each : collectives::algorithms())
    descriptions[with_algorithms ? each.full_name() : std::string(name_of(each.operation))] =
        description_of(each.operation);
  Offer offer;
  for (const auto& [name, description] : descriptions)
    offer.words.push_back({name, std::string(description)});
  return offer;
}

// KEY=VALUE
Offer setting_offer(const std::string& typed) {
  static const std::map<std::string, Choices> choices{
      {"topology=", topology_names}, {"switching=", switching_names}, {"forwarding=", forwarding_names},
      {"ports=", ports_names},       {"duplex=", duplex_names},       {"byte-order=", byte_order_names}};
  const std::string key = typed.substr(0, typed.find('=') + 1);
  if (choices.contains(key))
    return choice_offer(choices.at(key)).after(typed.substr(0, typed.find_last_of("=,") + 1));
  Offer offer = choice_offer(platform_keys);
  for (Offer::Word& word : offer.words) word.text += '=';
  return offer;
}

// The name of a value tells most: FILE.html, or point|comma for a choice between two words.
Offer offer_by_name(const std::string& value) {
  if (value.starts_with("PROGRAM")) return program_offer();
  if (starts_with_one_of(value, {"FILE", "SCRIPT", "SPEC"})) return {.paths = Offer::files};
  if (is_one_of(value, {"DIR", "FOLDER"})) return {.paths = Offer::folders};
  const bool is_choice = value.find('|') != std::string::npos && value == lower_case(value);
  return is_choice ? choice_offer(split(value, "|")) : Offer{};
}

}  // namespace

Offer Offer::after(const std::string& start) const {
  Offer longer = *this;
  for (Word& word : longer.words) word.text.insert(0, start);
  return longer;
}

Offer offer_for(const Parameter& parameter, const std::string& typed) {
  static constexpr std::string_view time_units[] = {"s", "ms", "us", "ns"};
  static const std::map<std::string, Choices> choices{
      {"--compute", compute_mode_names}, {"--baseline", baseline_names},
      {"--scaling", scaling_names},      {"--permutation", collectives::permutation_names},
      {"--time-unit", time_units},       {"--trace-events", TraceFilter::kind_names}};
  const std::string name = parameter.names.empty() ? parameter.value : parameter.names.back();
  const std::string earlier_items = typed.substr(0, typed.rfind(',') + 1);
  if (choices.contains(name)) return choice_offer(choices.at(name)).after(earlier_items);
  if (name == "--map") return choice_offer(map_names, Offer::files).after(earlier_items);
  if (name == "--platform" || name == "PLATFORM") return platform_offer().after(earlier_items);
  if (name == "--set") return setting_offer(typed);
  if (name.starts_with("OPERATION")) return collective_offer(typed.find(':') != std::string::npos);
  return offer_by_name(parameter.value);
}

}  // namespace hopsim
