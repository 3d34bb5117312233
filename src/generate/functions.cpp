#include "generate/functions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "generate/c_text.hpp"
#include "generate/json_file.hpp"

namespace hopsim::generate {
namespace {

Parameter read_parameter(const Entry& entry) {
  static constexpr std::string_view accesses[] = {"input", "output"};
  allow_members(entry, {"name", "ctype", "type", "access"});
  const Entry& c_type = member_of(entry, "ctype");
  Parameter parameter{member_of(entry, "name").parse(parse_name), c_type.place,
                      member_of(entry, "type").parse(parse_type), c_type.parse(parse_c_type),
                      member_of(entry, "access").choice(accesses) == 1};
  if (parameter.c_type.element->is_integer() != parameter.type.is_integer)
    c_type.refuse(fmt::format("type mismatch: {} does not hold the type {}", parameter.c_type.text(),
                              in_quotes(parameter.type.text())));
  if (parameter.is_output && (!parameter.c_type.is_pointer || parameter.c_type.is_const))
    c_type.refuse(fmt::format("an output needs the type {}*", parameter.c_type.element->c_name));
  if (parameter.type.is_array && !parameter.c_type.is_pointer) c_type.refuse("an array needs a pointer type");
  return parameter;
}

void check_length(const Function& function, const Parameter& array) {
  if (array.type.length_name.empty()) return;
  if (const auto found = function.index.find(array.type.length_name); found != function.index.end()) {
    const Parameter& length = function.parameters[found->second];
    if (length.type.is_integer && !length.type.is_array && !length.is_output) return;
  }
  throw Refusal(fmt::format("{}: the length {} must be an integer input of {}", array.place,
                            in_quotes(array.type.length_name), function.name));
}

}  // namespace

std::string Function::parameter_types() const {
  std::string text;
  for (const Parameter& parameter : parameters) text += (text.empty() ? "" : ", ") + parameter.c_type.text();
  return text.empty() ? "void" : text;
}

Function read_function(const Entry& description, const std::filesystem::path& folder) {
  allow_members(description, {"type", "parameters", "source", "id"});
  if (const Entry* type = description.find("type"); type && !same_name(type->scalar(), "c_function"))
    type->refuse("the only type of function is c_function");
  const Entry &id = member_of(description, "id"), &source = member_of(description, "source");
  if (!is_identifier(id.scalar())) id.refuse(in_quotes(id.text) + " is not the name of a C function");
  if (!is_printable(source.scalar())) source.refuse(in_quotes(source.text) + " is not the name of a file");
  Function function{description.key, id.text, id.place,
                    (folder / (source.text + (source.text.ends_with(".c") ? "" : ".c"))).lexically_normal(),
                    source.place};
  for (const Entry& entry : items_of(&member_of(description, "parameters"))) {
    const Parameter& parameter = function.parameters.emplace_back(read_parameter(entry));
    if (!function.index.emplace(parameter.name, function.index.size()).second)
      entry.refuse("a second parameter is called " + in_quotes(parameter.name));
  }
  for (const Parameter& parameter : function.parameters) check_length(function, parameter);
  return function;
}

}  // namespace hopsim::generate
