#include "cli/completion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/offers.hpp"

namespace hopsim {
namespace {

const Subcommand* command_called(Subcommands commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Subcommand::name);
  return found == commands.end() ? nullptr : &*found;
}

const Parameter* option_called(const Syntax& syntax, std::string_view name) {
  for (const Parameter& option : syntax.options)
    if (std::ranges::count(option.names, name) > 0) return &option;
  return nullptr;
}

Offer command_offer(Subcommands commands, std::string_view typed) {
  if (typed.starts_with('-')) return {{{"--help", "List the commands"}, {"--version", "Print the version"}}};
  Offer offer{{{"help", "List the commands, or the options of one"}}};
  for (const Subcommand& command : commands)
    offer.words.push_back({std::string(command.name), std::string(command.job)});
  return offer;
}

Offer option_offer(const Syntax& syntax, const std::string& typed) {
  if (const auto equals = typed.find('='); equals != std::string::npos) {
    const Parameter* option = option_called(syntax, typed.substr(0, equals));
    if (option == nullptr) return {};
    return offer_for(*option, typed.substr(equals + 1)).after(typed.substr(0, equals + 1));
  }
  Offer offer;
  for (const Parameter& option : syntax.options)
    for (const std::string& name : option.names)
      if (option_called(syntax, name) == &option) offer.words.push_back({name, option.help});
  return offer;
}

// A program's own arguments follow it.
bool ends_options(const Parameter& parameter) { return parameter.value.starts_with("PROGRAM"); }

Offer argument_offer(const Syntax& syntax, std::span<const std::string> before, const std::string& typed) {
  const Parameter* awaited = nullptr;
  int awaited_words = 0;
  bool takes_options = true;
  for (const std::string& word : before) {
    if (awaited_words > 0) {
      if (ends_options(*awaited)) return {.paths = Offer::files};
      --awaited_words;
    } else if (takes_options && word.starts_with('-')) {
      takes_options = word != "--";
      awaited = option_called(syntax, word == "-np" ? "-n" : word);
      awaited_words = awaited != nullptr ? awaited->words : 0;
    } else if (syntax.operand && ends_options(*syntax.operand)) {
      return {.paths = Offer::files};
    }
  }
  if (awaited_words > 0) return offer_for(*awaited, typed);
  if (takes_options && typed.starts_with('-')) return option_offer(syntax, typed);
  return syntax.operand ? offer_for(*syntax.operand, typed) : Offer{};
}

Offer line_offer(Subcommands commands, const Arguments& words) {
  if (words.size() == 1 || (words.size() == 2 && words.front() == "help"))
    return command_offer(commands, words.back());
  const Subcommand* command = command_called(commands, words.front());
  if (command == nullptr) return {};
  Syntax syntax = command->syntax();
  if (command->name == "mpiexec")
    std::ranges::copy(command_called(commands, "run")->syntax().options, back_inserter(syntax.options));
  return argument_offer(syntax, {words.begin() + 1, words.end() - 1}, words.back());
}

}  // namespace

int print_completions(Subcommands commands, const Arguments& words) {
  if (words.empty()) return print_completions(commands, {""});
  Offer offer = line_offer(commands, words);
  fmt::print("{}\n", offer.paths);
  for (auto& [word, description] : offer.words) {
    std::ranges::replace(description, '\n', ' ');
    if (word.starts_with(words.back())) fmt::print("{}\t{}\n", word, description);
  }
  return 0;
}

}  // namespace hopsim
