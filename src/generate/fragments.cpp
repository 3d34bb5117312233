#include "generate/fragments.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/driver.hpp"
#include "compiler/elf_file.hpp"
#include "generate/c_helpers.hpp"
#include "platform/file_claims.hpp"

namespace hopsim::generate {
namespace {

Refusal does_not_compile(const std::string& subject, const Finished& compiler) {
  return Refusal{fmt::format("{} does not compile:\n{}", subject, trimmed(compiler.errors))};
}

// Lines of C that each test one thing, and what it means if the compiler rejects one.
class Probes {
 public:
  void add(const std::string& code, const Function& function, std::string_view fault) {
    faults_.push_back(fmt::format("{}: id: {}", function.id_place, fault));
    lines_ += fmt::format("#line {} \"hopsim probe\"\n{}\n", faults_.size(), code);
  }

  void run(const TemporaryFolder& scratch, const std::string& prelude, std::vector<std::string> arguments,
           const std::string& subject) const {
    constexpr std::string_view mark = "hopsim probe:";
    arguments.insert(arguments.end(), {"-fsyntax-only", "-w", "-fmax-errors=1", "-ftrack-macro-expansion=0",
                                       scratch.write("probes.c", prelude + lines_)});
    const Finished compiler = build_program(Language::c, arguments, ".");
    if (compiler.status == 0) return;
    for (const std::string_view line : split(compiler.errors, "\n"))
      if (line.starts_with(mark))
        if (const std::size_t number = std::atol(line.data() + mark.size()); number - 1 < faults_.size())
          throw Refusal(faults_[number - 1]);
    throw does_not_compile(subject, compiler);
  }

 private:
  std::string lines_;
  std::vector<std::string> faults_;
};

void check_names(const Fragments& fragments, const TemporaryFolder& scratch) {
  Probes probes;
  std::map<std::string, const Function*> by_id;
  for (const auto& [source, functions] : fragments)
    for (const Function* function : functions) {
      const Function& first = *by_id.emplace(function->id, function).first->second;
      if (first.source != source || first.parameter_types() != function->parameter_types())
        throw Refusal(fmt::format("{}: id: {} has another source or other C types at {}", function->id_place,
                                  function->id, first.id_place));
      probes.add(
          fmt::format("void {0}({1}); _Static_assert(sizeof &{0}, \"\");", function->id,
                      function->parameter_types()),
          *function,
          fmt::format("C, MPI or the generated program has its own use for the name {}", function->id));
    }
  probes.run(scratch, all_own_names(), {}, "the generated program");
}

// Whether a pointer is to const makes no difference to a call.
void check_source(const std::filesystem::path& source, const std::vector<const Function*>& functions,
                  const TemporaryFolder& scratch) {
  std::error_code unreadable;
  if (!is_regular_file(source, unreadable))
    throw Refusal(
        fmt::format("{}: source: there is no file {}", functions.front()->source_place, source.string()));
  claim_file(source, FileUse::input);
  Probes probes;
  for (const Function* function : functions) {
    const std::string& id = function->id;
    const std::string types = function->parameter_types();
    probes.add(fmt::format("_Static_assert(sizeof &{}, \"\");", id), *function,
               fmt::format("unknown function: {} has no {}", source.string(), id));
    probes.add(fmt::format("_Static_assert(__builtin_types_compatible_p(__typeof__({}), void({})), \"\");",
                           id, types),
               *function,
               fmt::format("type mismatch: in {}, {} is not void {}({})", source.string(), id, id, types));
  }
  probes.run(scratch, "#include <stddef.h>\n#include <stdint.h>\n",
             {"-Dconst=", "-include", absolute(source)}, source);
}

void check_definitions(const Fragments& fragments, const std::set<std::string>& defined) {
  for (const auto& [source, functions] : fragments)
    for (const Function* function : functions)
      if (!defined.contains(function->id))
        throw Refusal(
            fmt::format("{}: id: in {}, {} is static, inline or only declared, so no variant can call it",
                        function->id_place, source.string(), function->id));
}

}  // namespace

Fragments fragments_of(const Specification& specification, const Plan& plan) {
  std::set<const Function*> functions;
  for (const OperationId operation : plan.order)
    if (operation != specification.printing()) functions.insert(&specification.function_of(operation));
  Fragments fragments;
  for (const Function* function : functions) fragments[function->source].push_back(function);
  return fragments;
}

std::vector<std::string> compile_fragments(const Fragments& fragments, const TemporaryFolder& scratch) {
  check_names(fragments, scratch);
  std::vector<std::string> objects;
  std::set<std::string> defined;
  for (const auto& [source, functions] : fragments) {
    check_source(source, functions, scratch);
    objects.push_back(fmt::format("fragment-{}.o", objects.size()));
    compile_in(scratch, {"-O2", "-c", absolute(source), "-o", objects.back()}, source);
    for (const std::string& name : ElfFile(scratch.path() / objects.back()).exported_symbols())
      defined.insert(name);
    if (defined.contains("main"))
      throw Refusal(fmt::format("{}: source: {} has a main function, and each variant has its own",
                                functions.front()->source_place, source.string()));
  }
  check_definitions(fragments, defined);
  return objects;
}

void compile_in(const TemporaryFolder& scratch, std::vector<std::string> arguments,
                const std::string& subject) {
  arguments.emplace_back("-w");
  const Finished compiler = build_program(Language::c, arguments, scratch.path());
  if (compiler.status != 0) throw does_not_compile(subject, compiler);
}

}  // namespace hopsim::generate
