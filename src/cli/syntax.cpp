#include "cli/syntax.hpp"

#include <stdexcept>

namespace hopsim {

Syntax Subcommand::syntax() const try {
  if (own_syntax != nullptr) return own_syntax();
  run(syntax_request);
  throw std::logic_error(std::string(name) + " does not say what it takes");
} catch (const Syntax& thrown) {
  return thrown;
}

Syntax compiler_syntax() {
  return {
      .description =
          "Builds a program for the simulator, and takes the arguments of GCC. It supplies the headers of "
          "MPI "
          "and PVM, ignores their libraries, and makes the code count its operations. The result is an "
          "executable for `hopsim run`, which also simulates itself when it is started directly.",
      .usage = "[OPTIONS] FILE...",
      .options = {{{"-show", "-showme"}, "", "Print GCC's command line instead of running it", 0},
                  {{"-showme:compile"}, "", "Print the options with which a plain GCC compiles a program", 0},
                  {{"-showme:link"}, "", "Print the options with which a plain GCC links a program", 0}},
      .operand = Parameter{.value = "FILE", .help = "A source file, object file or library"}};
}

}  // namespace hopsim
