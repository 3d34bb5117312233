#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "description/platform_description.hpp"
#include "output/output_file.hpp"
#include "platform/mapping.hpp"
#include "platform/quantity.hpp"

namespace hopsim {
namespace {

HostId route_end(const std::string& text, const Platform& platform) {
  try {
    return parse_host(text, platform);
  } catch (const Refusal& refusal) {
    throw Refusal(fmt::format("--route: {}", refusal.what()));
  }
}

}  // namespace

int platform_command(const Arguments& arguments) {
  Scenario given;
  Arguments route, operands;
  std::optional<std::uint64_t> size;
  std::optional<std::string> dot_name;
  Options options("platform", "Validates and describes a platform.");
  add_platform_options(options, given);
  add_run_options(options, given, {"hostfile"});
  options.add_pair("--route", "A B", "Show the route between two hosts, by name or number, and its cost",
                   route);
  options.add("--size", "SIZE", "The message whose cost --route gives, such as 1024 or 4kB",
              [&](const std::string& text) { size = parse_message_size(text); });
  options.add("--dot", "FILE", "Write the network for Graphviz; - is standard output", dot_name);
  options.add_operands("PLATFORM", "The same as -p", operands);
  if (!options.parse(arguments)) return 0;
  if (operands.size() + (given.platform ? 1 : 0) > 1)
    throw Refusal("only one platform can be described at a time");
  if (size && route.empty()) throw Refusal("--size needs --route");
  if (!operands.empty()) given.platform = operands.front();

  const std::optional<OutputFile> dot(dot_name);
  const Platform platform = given.load_platform();
  std::string text = describe(platform);
  if (!route.empty())
    text +=
        '\n' + describe_route(platform, route_end(route[0], platform), route_end(route[1], platform), size);
  if (dot) dot->write(to_dot(platform));
  fmt::print(dot && dot->is_standard_output() ? stderr : stdout, "{}", text);
  return 0;
}

}  // namespace hopsim
