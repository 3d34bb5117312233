#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hopsim {

using Arguments = std::vector<std::string>;

// The options of one command. It keeps CLI11, which is slow to compile, to one file.
class Options {
 public:
  // Gets an option's text. A Refusal that it throws is given the option's name.
  using Take = std::function<void(const std::string&)>;

  Options(const std::string& command, const std::string& description);
  ~Options();

  // `names` is like "-n,--tasks", and `value` is what the help calls its value.
  void add(const std::string& names, const std::string& value, const std::string& help, const Take& take);
  void add(const std::string& names, const std::string& value, const std::string& help,
           std::optional<std::string>& text);
  void add_repeatable(const std::string& names, const std::string& value, const std::string& help,
                      const Take& take);
  void add_repeatable(const std::string& names, const std::string& value, const std::string& help,
                      Arguments& texts);
  void add_pair(const std::string& names, const std::string& values, const std::string& help,
                Arguments& texts);
  void add_flag(const std::string& names, const std::string& help, bool& given);
  void add_operands(const std::string& name, const std::string& help, Arguments& operands);

  // An option of another command, which the help leaves out and `advice` answers.
  void add_refused(const std::string& name, const std::string& advice);

  // PROGRAM [ARG...], at which the options end.
  enum class Need { required, optional };
  void add_program(Arguments& command, Need need = Need::required);

  // False if it has printed the help and nothing more is wanted. Throws Refusal.
  bool parse(const Arguments& arguments);

 private:
  std::unique_ptr<CLI::App> app_;
};

}  // namespace hopsim
