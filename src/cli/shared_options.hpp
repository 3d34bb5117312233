// Options that several commands have.
#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"
#include "output/output_file.hpp"
#include "run/scenario.hpp"
#include "study/value_list.hpp"

namespace hopsim {

// Those of run_options() that have these names.
void add_run_options(Options& options, Scenario& given, const Names& names);

// -p, --hosts and --set, with one value each.
void add_platform_options(Options& options, Scenario& given);

// The same three, with a list each.
void add_platform_lists(Options& options, PlatformLists& machines);

// --compute, --until, --hostfile and --stdin.
void add_simulation_options(Options& options, Scenario& given);

// The same, with --stdout and --timeout.
void add_running_options(Options& options, Scenario& given);

// --csv and --json, for a command that prints a table.
void add_table_options(Options& options, std::optional<std::string>& csv, std::optional<std::string>& json);

// -j. `runs` is what the command calls them.
void add_jobs_option(Options& options, const std::string& runs, const std::function<void(std::size_t)>& take);

// The scenario for PROGRAM [ARG...], with what the options gave in place of its own settings. Claims its
// inputs.
Scenario combine(const Arguments& command, const Scenario& given);

// The files of --csv, --json and --report. Throws a Refusal if one cannot be written, or two are the same.
struct ResultFiles {
  ResultFiles(const std::optional<std::string>& csv_name, const std::optional<std::string>& json_name,
              const std::optional<std::string>& report_name = {});

  // Standard output, unless one of the files has taken it.
  std::FILE* free_stream() const;

  std::optional<OutputFile> csv, json, report;
};

}  // namespace hopsim
