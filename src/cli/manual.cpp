#include "cli/manual.hpp"

#include <fmt/format.h>

#include <map>

#include "output/output_file.hpp"

namespace hopsim {
namespace {

constexpr const char* overview = R"(.SH SYNOPSIS
.B hopsim
.IR COMMAND " [" OPTIONS ]
.br
.B hopsim \-\-help
|
.B \-\-version
.SH DESCRIPTION
hopsim runs an unmodified PVM or MPI program, or a CSP model, on a simulated machine that a few lines of YAML
describe. It tells how long the program would run, where the time goes and why it deadlocks.
)";

constexpr const char* general_sections = R"(.SH EXIT STATUS
0 if every task ended, 1 if one failed, 2 for a bad command line or file, 3 for a deadlock, and 4 if a limit
or an interrupt stopped the run.
.SH FILES
.TP
.IR $XDG_CACHE_HOME/hopsim " or " \(ti/.cache/hopsim
Programs that hopsim has built from source files. It may be deleted whenever nothing is running.
.TP
.I PREFIX/share/hopsim
The sources of the bundled models, scenarios and platforms.
.TP
.I PREFIX/lib/hopsim/bin
mpicc, mpifort, mpiexec and their like, for those who put this folder on their PATH.
.SH EXAMPLES
.EX
hopsim run matmul 512
hopsim run \-p torus \-n 16 \-\-report run.html ring.c
hopsim sweep \-\-hosts 1..64x4 pi
.EE
)";

// One line that roff takes as text. What stands between backquotes becomes bold.
std::string as_roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes{{'\\', "\\e"},   {'-', "\\-"},   {'\n', " "},
                                                        {'\'', "\\(aq"}, {'^', "\\(ha"}, {'~', "\\(ti"}};
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool is_bold = false;
  for (const char letter : text) {
    if (letter == '`') {
      is_bold = !is_bold;
      line += is_bold ? "\\fB" : "\\fR";
    } else if (escapes.contains(letter)) {
      line += escapes.at(letter);
    } else {
      line += letter;
    }
  }
  return line;
}

// Lines are neither justified nor hyphenated, which would break the names of options and files.
std::string page_head(std::string_view name, std::string_view job) {
  return fmt::format(".TH {0} 1 \"\" \"hopsim {1}\"\n.nr HY 0\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n",
                     as_roff(name), HOPSIM_VERSION, as_roff(job));
}

std::string page_foot(std::string_view document) {
  return fmt::format(
      "The manual goes on in\n.IR PREFIX/share/doc/hopsim/{} ,\nwhere\n.I PREFIX\n"
      "is /usr for the Debian package.\n",
      document);
}

std::string document_on(std::string_view command) {
  static const std::map<std::string_view, std::string_view> others{
      {"run", "results"},      {"cc", "programs"},        {"c++", "programs"}, {"fc", "programs"},
      {"mpiexec", "programs"}, {"platform", "platforms"}, {"list", "models"}};
  return fmt::format("docs/{}.md", others.contains(command) ? others.at(command) : command);
}

std::string page_item(const Parameter& parameter) {
  std::string tag;
  for (const std::string& name : parameter.names)
    tag += (tag.empty() ? "" : ", ") + as_roff('`' + name + '`');
  if (!parameter.value.empty())
    tag += fmt::format("{}\\fI{}\\fR", tag.empty() ? "" : " ", as_roff(parameter.value));
  return fmt::format(".TP\n{}\n{}\n", tag, as_roff(parameter.help));
}

std::string command_page(const Subcommand& command) {
  const Syntax syntax = command.syntax();
  const auto synopsis = [&](char joint) {
    return as_roff(fmt::format("`hopsim{}{}` {}", joint, command.name, syntax.usage)) + '\n';
  };
  std::string page = page_head(fmt::format("hopsim-{}", command.name), command.job);
  page += ".SH SYNOPSIS\n" + synopsis(' ');
  if (command.own_syntax == compiler_syntax) page += ".br\n" + synopsis('-');
  page += ".SH DESCRIPTION\n" + as_roff(syntax.description) + '\n';
  if (syntax.operand) page += page_item(*syntax.operand);
  page += ".SH OPTIONS\n";
  for (const Parameter& option : syntax.options) page += page_item(option);
  return page + ".SH SEE ALSO\n.BR hopsim (1)\n.PP\n" + page_foot(document_on(command.name));
}

std::string overview_page(Subcommands commands) {
  std::string page = page_head("hopsim", "Simulate message-passing machines") + overview + ".SH COMMANDS\n";
  for (const Subcommand& command : commands)
    page += fmt::format(".TP\n.B {0}\n{1}. See\n.BR hopsim\\-{0} (1).\n", command.name, as_roff(command.job));
  return page + general_sections + ".SH SEE ALSO\n" + page_foot("README.md");
}

}  // namespace

int write_manual(Subcommands commands, const std::filesystem::path& folder) {
  for (const Subcommand& command : commands)
    OutputFile(folder / fmt::format("hopsim-{}.1", command.name)).write(command_page(command));
  OutputFile(folder / "hopsim.1").write(overview_page(commands));
  return 0;
}

}  // namespace hopsim
