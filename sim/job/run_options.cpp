#include "sim/job/run_options.hpp"

#include <CLI/CLI.hpp>

#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim {

void add_run_options(CLI::App& command, RunOptions& options) {
  // `take` stores the value, or returns false if it is not what the flag `needs`.
  const auto add = [&command](const std::string& flag, const std::string& placeholder,
                              const std::string& help, const std::string& needs,
                              const std::function<bool(const std::string&)>& take) {
    const auto take_or_throw = [=](const std::string& text) {
      if (!take(text)) throw CLI::ValidationError(flag, "'" + text + "' is not " + needs);
    };
    command.add_option_function<std::string>(flag, take_or_throw, help)->type_name(placeholder);
  };

  add("--scheduler", "NAME", "fast (default) or clocked; both give the same data and cycles",
      "fast or clocked", [&options](const std::string& text) {
        const std::string name = lower_case(text);
        options.scheduler = name == "fast" ? SchedulerKind::fast : SchedulerKind::clocked;
        return name == "fast" || name == "clocked";
      });
  command.add_flag_callback(
      "--check", [&options] { options.check = true; },
      "Look for races and undefined behaviour (default)");
  command
      .add_flag_callback(
          "--no-check", [&options] { options.check = false; },
          "Do not look for them, which is faster")
      ->excludes("--check");
  add("--suppressions", "FILE", "Leave out the findings that this YAML file lists", "a file name",
      [&options](const std::string& text) {
        options.suppressions = text;
        return !text.empty();
      });
  add("--jitter", "SEED", "Vary delays within what the hardware allows, repeatably for each seed",
      "an integer from 0 up", [&options](const std::string& text) {
        const int64_t seed = parse_integer(text).value_or(-1);
        options.jitter_seed = seed;
        return seed >= 0;
      });
  command.add_flag_callback(
      "--stalls", [&options] { options.stalls = true; },
      "Account for every cycle, and name the bottleneck (default)");
  command
      .add_flag_callback(
          "--no-stalls", [&options] { options.stalls = false; }, "Do not, which is faster")
      ->excludes("--stalls");
  const auto take_settings = [&options](const std::vector<std::string>& texts) {
    try {
      for (const std::string& text : texts) options.settings.push_back(parse_setting(text));
    } catch (const InputError& error) {
      throw CLI::ValidationError("--set", error.what());
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--set", take_settings, "Change a timing parameter of the chip; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  add("--report", "FILE", "Write cycles and findings to this file, as JSON", "a file name",
      [&options](const std::string& text) {
        options.report = text;
        return !text.empty();
      });
  add("--max-cycles", "N",
      "Give up after this many cycles (default " + std::to_string(options.max_cycles) + ")",
      "a positive integer", [&options](const std::string& text) {
        const int64_t cycles = parse_integer(text).value_or(0);
        options.max_cycles = cycles;
        return cycles > 0;
      });
}

RunOptions parse_run_options(const std::string& flags) {
  RunOptions options;
  CLI::App parser;
  parser.set_help_flag();
  add_run_options(parser, options);
  try {
    parser.parse(flags);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  return options;
}

}  // namespace tensim
