// A look at the XML before SimGrid gets it.
#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string_view>

#include "simgrid/parts.hpp"
#include "simgrid/size_tally.hpp"

namespace hopsim {
namespace {

// What is wrong with the number that an attribute starts with, or "". SimGrid itself checks the units.
std::string_view fault_of(std::string_view name, const std::string& value) {
  constexpr auto above_zero =
      std::to_array<std::string_view>({"bandwidth", "bw", "bw_in", "bw_out", "speed", "core"});
  constexpr auto zero_or_more = std::to_array<std::string_view>(
      {"latency", "lat", "bb_lat", "loopback_lat", "bb_bw", "loopback_bw", "limiter_link"});
  char* unit = nullptr;
  const double number = std::strtod(value.c_str(), &unit);
  if (unit == value.c_str()) return "";
  if (std::ranges::count(above_zero, name) > 0 && !(std::isfinite(number) && number > 0))
    return "must be a number above 0";
  if (std::ranges::count(zero_or_more, name) > 0 && !(std::isfinite(number) && number >= 0))
    return "must be a number that is 0 or more";
  return "";
}

class Scanner {
 public:
  explicit Scanner(const SimGridFile& file) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** pairs) {
          static_cast<Scanner*>(self)->open(name, pairs);
        },
        [](void* self, const char* name) { static_cast<Scanner*>(self)->close(name); });
    if (XML_Parse(parser_.get(), file.xml.data(), static_cast<int>(file.xml.size()), 1) != XML_STATUS_OK)
      object(fmt::format("not valid XML ({})", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    if (!objection_.empty()) throw Refusal(file.path + ":" + objection_);
  }

  std::map<std::string, std::string> options;

 private:
  void open(std::string_view element, const char** pairs) {
    XmlAttributes attributes;
    for (; *pairs != nullptr; pairs += 2) attributes[pairs[0]] = pairs[1];
    if (element == "config") in_config_ = true;
    if (element == "prop" && in_config_) options[attributes["id"]] = attributes["value"];
    if (element == "trace_connect") object_to_profile(element);
    for (const auto& [name, value] : attributes) {
      if (name.ends_with("_file") && !value.empty()) object_to_profile(name);
      if (const std::string_view fault = fault_of(name, value); !fault.empty())
        object(fmt::format("{} of the {}: {}", name, element, fault));
    }
    if (attributes["sharing_policy"] == "WIFI" || attributes["routing"] == "Wifi")
      object("Wi-Fi is not supported");
    if (const std::string_view limit = tally_.open(element, attributes); !limit.empty()) object(limit);
  }

  void close(std::string_view element) {
    in_config_ = in_config_ && element != "config";
    tally_.close();
  }

  void object_to_profile(std::string_view name) {
    object(fmt::format("{}: hosts and links that change with time are not supported", name));
  }

  // An exception must not pass through expat.
  void object(std::string_view cause) {
    if (objection_.empty())
      objection_ = fmt::format("{}: {}", XML_GetCurrentLineNumber(parser_.get()), cause);
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  SizeTally tally_;
  std::string objection_;
  bool in_config_ = false;
};

}  // namespace

std::map<std::string, std::string> scan_xml(const SimGridFile& file) { return Scanner(file).options; }

}  // namespace hopsim
