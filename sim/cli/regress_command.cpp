#include "sim/cli/regress_command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "sim/explain/suppressions.hpp"
#include "sim/input/text.hpp"
#include "sim/job/chip_choice.hpp"
#include "sim/job/job_file.hpp"
#include "sim/job/report.hpp"
#include "sim/regress/regress.hpp"

namespace tensim::cli {
namespace {

constexpr const char* kRegressFooter =
    "Flags after -- go to each 'tensim run', as in: tensim regress jobs -- --jitter-runs 8\n"
    "\n"
    "Exit status: 0 if every case passed, 1 if any failed, 2 for bad input.\n"
    "docs/regressions.md describes matrices, baselines and shards.";

int64_t count_in(std::string_view text, int64_t greatest) {
  const int64_t count = parse_integer(text).value_or(0);
  if (count >= 1 && count <= greatest) return count;
  throw InputError(fmt::format("'{}' is not an integer from 1 to {}", text, greatest));
}

regress::Shard shard_in(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) throw InputError("'" + text + "' is not of the form I/N");
  regress::Shard shard;
  shard.count = count_in(text.substr(slash + 1), regress::kMaxShards);
  shard.index = count_in(text.substr(0, slash), shard.count);
  return shard;
}

double percentage_in(std::string_view text) {
  const double percent = parse_real(text.substr(0, text.size() - text.ends_with('%'))).value_or(-1);
  if (percent >= 0) return percent;
  throw InputError(fmt::format("'{}' is not a percentage from 0 up", text));
}

void add_chip(const std::string& text, std::vector<std::string>& chips) {
  const std::string chip = job::choose_chip(text, text).files.empty() ? lower_case(text) : text;
  const auto name_in_cases = [](const std::filesystem::path& path) { return path.filename(); };
  if (name_in_cases(chip).string().find(',') != std::string::npos) {
    throw InputError("'" + text + "' has a comma, so it cannot be part of a case's name");
  }
  if (std::ranges::count(chips, name_in_cases(chip), name_in_cases) != 0) {
    throw InputError("two chips are called " + name_in_cases(chip).string());
  }
  chips.push_back(chip);
}

class RegressFlags {
 public:
  RegressFlags(CLI::App& command, regress::Options& options)
      : command_(command), options_(options) {
    command.add_option("paths", options.paths, "Folders and jobs; or with --merge, summaries")
        ->required()
        ->type_name("PATH");
    add_choice_of_cases();
    add_limits();
    add_baseline();
    add_machines();
    add_text("--output", "FOLDER", "For each case's log and files (default tensim-results)",
             options.output);
    add_text("--junit", "FILE", "Write JUnit XML", options.junit);
    add_text("--summary", "FILE", "Write a summary in JSON", options.summary);
    add_text("--coverage", "FILE", "Write the coverage of all cases", options.coverage);
    for (const char* flag :
         {"--chip", "--case", "--filter", "--exclude", "--list", "--timeout", "--max-cycles",
          "--suppressions", "--jobs", "--shard", "--slurm", "--output", "--coverage"}) {
      command.get_option("--merge")->excludes(flag);
    }
  }

 private:
  using Text = const std::string&;

  // `take` throws InputError.
  CLI::Option* add(Text flag, Text placeholder, Text help, const std::function<void(Text)>& take) {
    const auto take_or_throw = [flag, take](Text text) {
      try {
        if (text.empty()) throw InputError("needs a value");
        take(text);
      } catch (const InputError& error) {
        throw CLI::ValidationError(flag, error.what());
      }
    };
    return command_.add_option_function<std::string>(flag, take_or_throw, help)
        ->type_name(placeholder);
  }

  CLI::Option* add_text(Text flag, Text placeholder, Text help, std::string& value) {
    return add(flag, placeholder, help, [&value](Text text) { value = text; });
  }

  CLI::Option* add_list(Text flag, Text placeholder, Text help, std::vector<std::string>& values) {
    return add(flag, placeholder, help + "; may be repeated",
               [&values](Text text) { values.push_back(text); })
        ->trigger_on_parse();
  }

  void add_choice_of_cases() {
    add("--chip", "NAME|FILE", "Run each job on this chip; may be repeated", [this](Text text) {
      add_chip(text, options_.chips);
    })->trigger_on_parse();
    add("--case", "NAME=VALUE,...", "Only cases with these values",
        [this](Text text) { options_.point = job::parse_point(text); });
    add_list("--filter", "PATTERN", "Only cases whose names contain this", options_.filters);
    add_list("--exclude", "PATTERN", "No cases whose names contain this", options_.exclusions);
    command_.add_flag("--list", options_.list, "Print the names of the cases, and run none");
  }

  void add_limits() {
    add("--timeout", "SECONDS", "For each case, with its compiling (default 600)",
        [this](Text text) { options_.timeout = job::parse_timeout(text); });
    add("--max-cycles", "N", "For each case",
        [this](Text text) { options_.max_cycles = count_in(text, INT64_MAX); });
    add("--suppressions", "FILE", "Leave out the findings that this file lists", [this](Text text) {
      const explain::Suppressions trial(text);
      options_.suppressions = text;
    });
  }

  void add_baseline() {
    CLI::Option* baseline =
        add_text("--baseline", "FILE", "Compare outputs and cycles with these", options_.baseline);
    add("--threshold", "PERCENT", "How much slower a case may get (default 1)", [this](Text text) {
      options_.threshold_percent = percentage_in(text);
    })->needs(baseline);
    command_.add_flag("--strict", options_.strict, "Fail on new and vanished cases too")
        ->needs(baseline);
    command_.add_flag("--update-baseline", options_.update_baseline, "Record the cases that pass")
        ->needs(baseline)
        ->excludes("--strict");
  }

  void add_machines() {
    add("-j,--jobs", "N", "Cases at once (default: one per processor, or 1 in each Slurm shard)",
        [this](Text text) { options_.processes = count_in(text, regress::kMaxProcesses); });
    add("--shard", "I/N", "Run the Ith of N shares of the cases, from 1",
        [this](Text text) { options_.shard = shard_in(text); });
    command_.add_flag("--merge", options_.merge, "Put the summaries of shards together");
    add("--slurm", "N", "Run N shards as a Slurm job array, and merge them", [this](Text text) {
      options_.slurm_shards = count_in(text, regress::kMaxShards);
    })->excludes("--shard");
    add_list("--sbatch", "FLAG", "As in --sbatch=--time=30", options_.sbatch_flags)
        ->needs("--slurm");
  }

  CLI::App& command_;
  regress::Options& options_;
};

// One message now is better than the same from every case.
void check_run_flags(const regress::Options& options, CLI::App& run) {
  if (options.run_flags.empty()) return;
  if (options.merge) throw InputError("--merge runs nothing, so it takes no flags after --");
  job::check_flags_of_case(options.run_flags);
  std::vector<std::string> reversed(options.run_flags.rbegin(), options.run_flags.rend());
  reversed.emplace_back("job.yaml");
  try {
    run.parse(reversed);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string("in the flags for 'tensim run': ") + error.what());
  }
}

}  // namespace

int regress_command(int argc, char** argv, CLI::App& run) {
  regress::Options options;
  options.program = argv[0];
  options.executable = std::filesystem::read_symlink("/proc/self/exe");
  options.version = TENSIM_VERSION;
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes != end) options.run_flags.assign(dashes + 1, end);

  CLI::App command(kRegressHelp, "tensim regress");
  const RegressFlags flags(command, options);
  command.footer(kRegressFooter);
  try {
    command.parse(static_cast<int>(dashes - argv - 1), argv + 1);
  } catch (const CLI::ExtrasError& error) {
    throw InputError(std::string(error.what()) + "; flags for 'tensim run' go after --");
  } catch (const CLI::ParseError& error) {
    return command.exit(error) == 0 ? kExitPassed : kExitBadInput;
  }
  check_run_flags(options, run);
  return regress::run(options);
}

}  // namespace tensim::cli
