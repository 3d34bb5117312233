#include "generate/generation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/wording.hpp"
#include "generate/c_program.hpp"
#include "generate/c_text.hpp"
#include "generate/drawing.hpp"
#include "generate/enumeration.hpp"
#include "generate/search.hpp"
#include "generate/trials.hpp"
#include "output/shell_word.hpp"

namespace hopsim::generate {
namespace {

// Without a simulation, every operation is taken to cost as much as ten messages.
Platform nominal_platform(std::uint64_t hosts) {
  return parse_platform("{topology: full, hosts: 1, ts: 1 ms, tw: 0}",
                        {.hosts = static_cast<std::int64_t>(hosts)});
}

Costs nominal_costs(const Specification& specification) {
  return {std::vector(specification.operations.size(), 0.01),
          std::vector<std::uint64_t>(specification.variables.size())};
}

class Generator {
 public:
  explicit Generator(const Request& request)
      : request_(request),
        specification_(read_specification(request.specification)),
        planner_(specification_),
        fragments_(fragments_of(specification_, planner_.everything())),
        platform_(request.simulation ? request.simulation->load_platform()
                                     : nominal_platform(request.ranks.value_or(1))),
        ranks_(request.ranks.value_or(std::min<HostId>(StartedHosts(platform_).count(), most_ranks))) {
    check_values();
    objects_ = compile_fragments(fragments_, scratch_);
    result_.notes = planner_.notes();
  }

  Generation run(const std::function<void()>& before_work) {
    const OutputFolder folder(request_.folder ? std::filesystem::path(*request_.folder) : scratch_.path());
    before_work();
    std::optional<Trials> trials;
    if (request_.simulation) trials.emplace(*request_.simulation, objects_, scratch_, request_.jobs);
    choose(trials ? trials->measure_costs(specification_, planner_.everything())
                  : nominal_costs(specification_));
    write(folder);
    if (trials) rank(*trials, folder);
    return std::move(result_);
  }

 private:
  std::string input_names() const {
    std::string names;
    for (const VariableId input : specification_.inputs) names += ' ' + specification_.variables[input].name;
    return names;
  }

  void check_values() const {
    if (request_.simulation && request_.simulation->arguments.size() != specification_.inputs.size())
      throw Refusal(fmt::format("--simulate needs {} after --, not {}; the inputs are:{}",
                                count_of(specification_.inputs.size(), "value"),
                                request_.simulation->arguments.size(), input_names()));
  }

  void choose(Costs costs) {
    Estimator estimator(specification_, platform_, std::move(costs), ranks_);
    variants_ = all_variants(planner_, estimator, ranks_, request_.limit).value_or(variants_);
    if (!variants_.empty()) return;
    const std::uint64_t budget = request_.budget.value_or(usual_budget(specification_));
    variants_ = search_variants(planner_, estimator, budget);
    variants_.resize(std::min(variants_.size(), request_.limit));
    result_.notes.push_back(fmt::format(
        "there are too many variants to try (--limit is {}), so a search chose {} by list scheduling and "
        "improvement, within a budget of {}. A faster one may exist{}",
        request_.limit, variants_.size(), count_of(budget, "estimate"),
        request_.simulation ? "" : ". Without --simulate, all operations count as equally long"));
  }

  // The values of the simulation, or else their names.
  std::string arguments_text() const {
    std::string text;
    for (std::size_t i = 0; i < specification_.inputs.size(); ++i)
      text += ' ' + shell_word(request_.simulation ? request_.simulation->arguments[i]
                                                   : specification_.variables[specification_.inputs[i]].name);
    return text;
  }

  // No line of commands begins with a star, so that they can be pasted.
  std::string heading(const Row& row, const Variant& variant, const OutputFolder& folder) const {
    std::string sources;
    for (const auto& [source, functions] : fragments_of(specification_, *variant.flow)) {
      const std::string path = proximate(source, folder.path());
      sources += ' ' + shell_word(path.starts_with("../") || path.starts_with('/') ? path : "./" + path);
    }
    const bool mpi = ranks_ > 1;
    return fmt::format(
        "/* A variant of {0}, with {1} and {2}. In this folder:\n\n"
        "     {3} -O2 {4}.c{5} -lm -o {4}\n     {6}./{4}{7}\n */\n",
        shell_word(specification_.path.filename().string()), count_of(row.ranks, "rank"),
        count_of(row.messages, "message"), mpi ? "mpicc" : "cc", row.file.substr(0, row.file.size() - 2),
        sources, mpi ? fmt::format("mpiexec -n {} ", row.ranks_needed) : "", arguments_text());
  }

  void write(const OutputFolder& folder) {
    folder.clear();
    for (const Variant& variant : variants_) {
      const std::vector<Rank> used = variant.used_ranks();
      Row row{OutputFolder::variant_name(result_.rows.size(), variants_.size()),
              placement_text(specification_, variant), used.size(), used.back() + 1U};
      row.messages = std::ranges::count(variant.steps(specification_), Step::Kind::send, &Step::kind);
      folder.write(row.file, heading(row, variant, folder) +
                                 c_program(specification_, variant, ranks_ > 1 ? Style::mpi : Style::plain));
      result_.rows.push_back(std::move(row));
    }
  }

  // Ranks that a variant does not need are not started, since they would only take up cores.
  void rank(const Trials& trials, const OutputFolder& folder) {
    std::vector<Trials::Program> programs;
    programs.reserve(result_.rows.size());
    for (const Row& row : result_.rows)
      programs.push_back({folder.path() / row.file, static_cast<Rank>(row.ranks_needed)});
    const std::vector<Measurement> measurements = trials.run(programs);
    for (std::size_t i = 0; i < programs.size(); ++i) {
      result_.rows[i].measurement = measurements[i];
      result_.rows[i].output = digest_of(trials.output_of(programs[i]));
    }
    const auto merit = [](const Row& row) {
      return std::tuple(row.measurement.outcome, row.measurement.time, row.ranks, row.messages);
    };
    const std::size_t best = std::ranges::min_element(result_.rows, {}, merit) - result_.rows.begin();
    if (measurements[best].outcome == Outcome::finished) draw(variants_[best], folder);
    result_.best_output = trials.output_of(programs[best]);
    std::ranges::stable_sort(result_.rows, {}, merit);
    result_.is_simulated = true;
  }

  void draw(const Variant& best, const OutputFolder& folder) {
    result_.best_drawing = lanes_text(specification_, best);
    folder.write(OutputFolder::drawing_name, flow_dot(specification_, best));
  }

  const Request& request_;
  Specification specification_;
  Planner planner_;
  Fragments fragments_;
  Platform platform_;
  Rank ranks_;
  TemporaryFolder scratch_;
  std::vector<std::string> objects_;
  std::vector<Variant> variants_;
  Generation result_;
};

}  // namespace

Generation generate_variants(const Request& request, const std::function<void()>& before_work) {
  return Generator(request).run(before_work);
}

}  // namespace hopsim::generate
