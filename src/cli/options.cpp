#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/syntax.hpp"
#include "hopsim/refusal.hpp"

namespace hopsim {
namespace {

// mpirun's -np, which CLI11 would read as -n with the value p. What follows PROGRAM is left alone.
Arguments with_np_as_tasks(const CLI::App& app, Arguments words) {
  if (app.get_option_no_throw("--tasks") == nullptr) return words;
  for (std::size_t i = 0; i < words.size() && words[i].starts_with('-') && words[i] != "--"; ++i) {
    if (words[i] == "-np" || words[i] == "--np") words[i] = "--tasks";
    if (const CLI::Option* option = app.get_option_no_throw(words[i])) i += option->get_items_expected_min();
  }
  return words;
}

Options::Take naming_the_option(const std::string& names, const Options::Take& take) {
  return [take, name = names.substr(names.find("--"))](const std::string& text) {
    try {
      take(text);
    } catch (const Refusal& refusal) {
      throw Refusal(fmt::format("{}: {}", name, refusal.what()));
    }
  };
}

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{.help = option.get_description(), .words = option.get_items_expected_min()};
  for (const std::string& name : option.get_snames()) parameter.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.names.push_back("--" + name);
  if (option.get_positional())
    parameter.value = option.get_name(true);
  else if (parameter.words > 0)
    parameter.value = option.get_option_text().empty() ? option.get_type_name() : option.get_option_text();
  return parameter;
}

Syntax syntax_of(const CLI::App& app) {
  Syntax syntax{.description = app.get_description(), .usage = "[OPTIONS]"};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) {
      syntax.operand = parameter_of(*option);
      const std::string operands = syntax.operand->value + (app.get_positionals_at_end() ? " [ARG...]" : "");
      syntax.usage += option->get_required() ? " " + operands : " [" + operands + "]";
    } else if (!option->get_group().empty()) {
      syntax.options.push_back(parameter_of(*option));
    }
  }
  return syntax;
}

}  // namespace

Options::Options(const std::string& command, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, "hopsim " + command)) {}

Options::~Options() = default;

void Options::add(const std::string& names, const std::string& value, const std::string& help,
                  const Take& take) {
  app_->add_option_function<std::string>(names, naming_the_option(names, take), help)->type_name(value);
}

void Options::add(const std::string& names, const std::string& value, const std::string& help,
                  std::optional<std::string>& text) {
  add(names, value, help, [&text](const std::string& given) { text = given; });
}

void Options::add_repeatable(const std::string& names, const std::string& value, const std::string& help,
                             const Take& take) {
  const auto take_all = [take = naming_the_option(names, take)](const Arguments& texts) {
    for (const std::string& text : texts) take(text);
  };
  app_->add_option_function<Arguments>(names, take_all, help)->type_name(value)->allow_extra_args(false);
}

void Options::add_repeatable(const std::string& names, const std::string& value, const std::string& help,
                             Arguments& texts) {
  add_repeatable(names, value, help, [&texts](const std::string& given) { texts.push_back(given); });
}

void Options::add_pair(const std::string& names, const std::string& values, const std::string& help,
                       Arguments& texts) {
  app_->add_option(names, texts, help)->option_text(values)->expected(2)->allow_extra_args(false);
}

void Options::add_flag(const std::string& names, const std::string& help, bool& given) {
  app_->add_flag(names, given, help);
}

void Options::add_operands(const std::string& name, const std::string& help, Arguments& operands) {
  app_->add_option(name, operands, help)->type_name("");
}

void Options::add_refused(const std::string& name, const std::string& advice) {
  add(name, "", "", [advice](const std::string&) { throw Refusal(advice); });
  app_->get_option(name)->group("");
}

void Options::add_program(Arguments& command, Need need) {
  add_operands("PROGRAM", "An executable, source file, model or scenario, and its arguments", command);
  app_->get_option("PROGRAM")->required(need == Need::required);
  app_->positionals_at_end();
}

bool Options::parse(const Arguments& arguments) {
  if (arguments == syntax_request) throw syntax_of(*app_);
  const Arguments words = with_np_as_tasks(*app_, arguments);
  try {
    app_->parse(Arguments(words.rbegin(), words.rend()));
    return true;
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app_->help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Refusal(fmt::format("{}; see `{} --help`", error.what(), app_->get_name()));
  }
}

}  // namespace hopsim
