// The tensim program.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "sim/cli/compare.hpp"
#include "sim/cli/listing.hpp"
#include "sim/cli/regress_command.hpp"
#include "sim/cli/summary.hpp"
#include "sim/coverage/coverage_file.hpp"
#include "sim/debug/tools.hpp"
#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/jitter_runs.hpp"
#include "sim/job/matrix.hpp"
#include "sim/job/outputs.hpp"
#include "sim/trace/recorder.hpp"

namespace tensim::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxJitterRuns = 100000;

constexpr const char* kExitStatusHelp =
    "Exit status:\n"
    "  0  passed          3  race or undefined behaviour\n"
    "  1  wrong result    4  deadlock or cycle limit\n"
    "  2  bad input       5  the kernel uses something that is not modelled\n"
    "\n"
    "docs/jobs.md describes job files and reports.";

// The same place in the build folder and in an installation.
fs::path prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

fs::path library_root() { return prefix() / "share/tensim"; }

// The runtime depends on the simulator and not the reverse, so its command is a program apart.
[[noreturn]] void hand_over_to_query(char** arguments) {
  const fs::path program = prefix() / "libexec/tensim-query";
  execv(program.c_str(), arguments);
  throw std::system_error(errno, std::generic_category(), "cannot run " + program.string());
}

job::ChosenChip chip_of_flag(const std::string& text) {
  try {
    return job::choose_chip(text, text);
  } catch (const InputError& error) {
    throw InputError(std::string("--chip: ") + error.what());
  }
}

job::ChosenChip chip_of_job(const job::Job& job) {
  return job.chip_file.origin.blame(
      [&job] { return job::choose_chip(job.chip_name, job.chip_file.path); });
}

// The flags of `tensim run` that TENSIM_OPTIONS does not have.
struct JobFlags {
  std::string point;
  std::optional<std::string> save_to;
  debug::Options debugging;
  uint64_t jitter_runs = 0;
};

// What runs the job again, less the flags that only choose what is written.
std::string command_for(const job::Job& job, const std::optional<std::string>& chip,
                        const RunOptions& options) {
  std::string command = "tensim run " + quoted_for_shell(display_path(job.file));
  if (!job.point.empty()) command += " --case " + quoted_for_shell(job::point_text(job.point));
  if (chip) command += " --chip " + quoted_for_shell(*chip);
  if (!options.check) command += " --no-check";
  if (!options.suppressions.empty())
    command += " --suppressions " + quoted_for_shell(options.suppressions.string());
  if (options.max_cycles != RunOptions().max_cycles)
    command += " --max-cycles " + std::to_string(options.max_cycles);
  for (const ChipSetting& setting : options.settings)
    command += " --set " + setting.key + "=" + std::to_string(setting.value);
  return command;
}

int run_job(const fs::path& file, const std::optional<std::string>& chip, const JobFlags& flags,
            const RunOptions& options) {
  const explain::Suppressions suppressions(options.suppressions);
  job::Job job = job::read_job(file, job::parse_point(flags.point), chip);
  if (flags.save_to) job::redirect_saves(job, *flags.save_to);
  if (!job.point.empty()) std::cerr << "case: " << job::point_text(job.point) << '\n';
  const bool replaces_chip = chip && !job::agrees_with(job.point, {{job::kChipParameter, *chip}});
  job::ChosenChip chosen = replaces_chip ? chip_of_flag(*chip) : chip_of_job(job);
  apply_settings(options.settings, chosen.description);
  const job::Plan plan = job::make_plan(job, chosen, library_root());
  job::check_outputs(plan, options);
  std::cerr << plan.compiler_warnings << note_on_threads(options);
  SimulatorOptions first_run = options;
  if (flags.jitter_runs != 0) first_run.jitter_seed.reset();
  Simulator simulator(plan.chip, first_run);
  debug::Tools tools(flags.debugging, job, chosen, plan, simulator, first_run, options.max_cycles);
  trace::Recorder recorder(simulator, options.views, options.stalls);
  job::Outcome outcome =
      job::run(plan, simulator, options.max_cycles, suppressions, &recorder, tools.driver());
  outcome.report.settings = options.settings;
  if (flags.jitter_runs != 0)
    job::run_with_jitter(plan, options, flags.jitter_runs, suppressions, simulator, outcome);
  tools.finish(outcome);
  job::write_outputs(plan, options, outcome, simulator);
  std::cout << summary_of(outcome.report, command_for(job, chip, options));
  recorder.describe_program(file, outcome.report.stalls, trace::remarks_on(outcome.report));
  recorder.finish();
  return outcome.exit_status;
}

int run_command_line(int argc, char** argv) {
  CLI::App program("A cycle-approximate simulator of Tenstorrent's Tensix cores.", "tensim");
  program.set_version_flag("--version", "tensim " TENSIM_VERSION);
  program.require_subcommand(0, 1);
  std::string file;
  std::optional<std::string> chip;
  JobFlags flags;
  RunOptions options;
  options.check = true;
  options.stalls = true;

  CLI::App& run = *program.add_subcommand("run", "Run a job, check its results and count cycles");
  run.add_option("job", file, "The job file, in YAML")->required()->type_name("FILE");
  run.add_option("--chip", chip, "blackhole, wormhole or a description, in place of the job's")
      ->type_name("NAME|FILE");
  run.add_option("--case", flags.point, "The case of the job's matrix; by default the first")
      ->type_name("NAME=VALUE,...");
  run.add_option("--save-to", flags.save_to, "Put the files of the job's 'save' in this folder")
      ->type_name("FOLDER");
  add_run_options(run, options);
  const auto take_runs = [&flags](const std::string& text) {
    const int64_t runs = parse_integer(text).value_or(0);
    if (runs < 1 || runs > kMaxJitterRuns)
      throw CLI::ValidationError("--jitter-runs", "'" + text + "' is not an integer from 1 to " +
                                                      std::to_string(kMaxJitterRuns));
    flags.jitter_runs = runs;
  };
  run.add_option_function<std::string>(
         "--jitter-runs", take_runs,
         "Also run with N seeds, from 1 or that of --jitter, and compare")
      ->type_name("N");
  run.add_option("--dump", flags.debugging.dump,
                 "Save memory and registers as the run leaves them, in this new or empty folder")
      ->type_name("FOLDER");
  run.add_option("--dump-at", flags.debugging.dump_at,
                 "Also at a cycle, or at [CORE@]FILE:LINE[#ARRIVAL]; may be repeated")
      ->type_name("WHEN")
      ->allow_extra_args(false)
      ->needs("--dump");
  run.add_option("--gdb", flags.debugging.gdb_port,
                 "Wait for GDB on this port of 127.0.0.1; 0 picks a free one")
      ->type_name("PORT");
  run.footer(kExitStatusHelp);
  CLI::App& disasm =
      *program.add_subcommand("disasm", "List an ELF's RISC-V and Tensix instructions");
  disasm.add_option("elf", file, "An RV32 executable")->required()->type_name("FILE");
  disasm.add_option("--chip", chip, "blackhole (default), wormhole or a description")
      ->type_name("NAME|FILE");

  std::string other_file;
  CLI::App& compare = *program.add_subcommand("compare", "Compare two reports, zone by zone");
  compare.add_option("A", file, "A file that --report wrote")->required()->type_name("FILE");
  compare.add_option("B", other_file, "Another")->required()->type_name("FILE");

  std::vector<fs::path> inputs;
  fs::path output;
  CLI::App& merge = *program.add_subcommand("coverage", "Merge coverage files, and list the holes");
  merge.add_option("files", inputs, "Files that --coverage wrote, or folders of them")
      ->required()
      ->type_name("FILE");
  merge.add_option("-o,--output", output, "Write their sum to this file")->type_name("FILE");

  program.add_subcommand("regress", kRegressHelp);
  if (argc > 1 && std::string_view(argv[1]) == "regress") return regress_command(argc, argv, run);

  program.add_subcommand("query", "Say whether an operation can run, and what it costs");
  if (argc > 1 && std::string_view(argv[1]) == "query") hand_over_to_query(argv + 1);

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kExitPassed : kExitBadInput;
  }
  if (run.parsed()) return run_job(file, chip, flags, options);
  if (compare.parsed()) {
    std::cout << comparison_of(file, other_file);
    return kExitPassed;
  }
  if (merge.parsed()) {
    const coverage::Coverage merged = coverage::merge_files(inputs, output);
    if (!output.empty()) coverage::write_coverage(output, merged);
    std::cout << coverage::summary_of(merged);
    return kExitPassed;
  }
  if (disasm.parsed()) {
    const Generation generation = chip_of_flag(chip.value_or("blackhole")).description.generation;
    std::cout << listing_of(job::ElfFile(file), generation);
    return kExitPassed;
  }
  std::cerr << program.help();
  return kExitBadInput;
}

}  // namespace
}  // namespace tensim::cli

int main(int argc, char** argv) {
  try {
    const int status = tensim::cli::run_command_line(argc, argv);
    if (std::cout.flush()) return status;
    std::cerr << "error: cannot write to standard output\n";
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return tensim::kExitBadInput;
}
