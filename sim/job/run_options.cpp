#include "sim/job/run_options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "models/numeric/simd.hpp"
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
    return command.add_option_function<std::string>(flag, take_or_throw, help)
        ->type_name(placeholder);
  };
  const auto add_file = [&add](const std::string& flag, const std::string& help,
                               std::filesystem::path& file) {
    add(flag, "FILE", help, "a file name", [&file](const std::string& text) {
      file = text;
      return !text.empty();
    });
  };

  add("--scheduler", "NAME", "fast (default) or clocked; both give the same data and cycles",
      "fast or clocked", [&options](const std::string& text) {
        const std::string name = lower_case(text);
        options.scheduler = name == "fast" ? SchedulerKind::fast : SchedulerKind::clocked;
        return name == "fast" || name == "clocked";
      });
  const std::vector<SimdTarget> targets = host_simd_targets();
  std::string choices = "auto";
  for (const SimdTarget target : targets) choices += ", " + std::string(name_of(target));
  add("--simd", "NAME",
      "The host's instruction set to use, or the references; no result changes (default auto)",
      "one of those that this host supports: " + choices, [targets](const std::string& text) {
        const std::string name = lower_case(text);
        const auto named = std::ranges::find_if(targets, [&](SimdTarget target) {
          return name == name_of(target) || (name == "auto" && target == targets.back());
        });
        if (named != targets.end()) simd_target = *named;  // For the whole process.
        return named != targets.end();
      });
  add("--threads", "N",
      "Step tiles on up to N host threads, or auto; no result changes (default 1)",
      "auto or an integer from 1 to " + std::to_string(kMostThreads),
      [&options](const std::string& text) {
        const int64_t threads =
            lower_case(text) == "auto" ? automatic_threads() : parse_integer(text).value_or(0);
        options.threads = threads;
        return threads >= 1 && threads <= kMostThreads;
      });
  command.add_flag_callback(
      "--check", [&options] { options.check = true; },
      "Look for races and undefined behaviour (default)");
  command
      .add_flag_callback(
          "--no-check", [&options] { options.check = false; },
          "Do not look for them, which is faster")
      ->excludes("--check");
  add_file("--suppressions", "Leave out the findings that this YAML file lists",
           options.suppressions);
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
  add_file("--report", "Write cycles and findings to this file, as JSON", options.report);
  ViewOptions& views = options.views;
  add_file("--html", "Write a page with the timeline, the stalls and the findings", views.html);
  add_file("--trace", "Write a timeline for Perfetto", views.trace);
  add_file("--vcd", "Write a waveform for GTKWave", views.vcd);
  add_file("--log", "Write each Tensix instruction's push, issue and completion", views.log);
  add("--trace-tiles", "X,Y", "Limit those four to these tiles; may be repeated",
      "a tile such as 1,2 or a rectangle such as 1..4,2..3",
      [&views](const std::string& text) {
        const std::optional<TileArea> area = parse_tile_area(text);
        if (area) views.tiles.push_back(*area);
        return area.has_value();
      })
      ->trigger_on_parse();
  add("--trace-cycles", "FIRST..LAST", "Limit them to these cycles; either end may be left out",
      "a range of cycles such as 1000..1999", [&views](const std::string& text) {
        const std::optional<Interval> cycles = parse_interval(text);
        views.cycles = cycles.value_or(Interval());
        return cycles && text.find("..") != std::string::npos;
      });
  add_file("--coverage", "Write the functional coverage, for `tensim coverage`", views.coverage);
  add("--max-cycles", "N",
      "Give up after this many cycles (default " + std::to_string(options.max_cycles) + ")",
      "a positive integer below 2^63", [&options](const std::string& text) {
        const int64_t cycles = parse_integer(text).value_or(0);
        options.max_cycles = cycles;
        return cycles > 0;
      });
}

std::string note_on_threads(const RunOptions& options) {
  if (options.threads == 1) return {};
  if (options.scheduler == SchedulerKind::clocked)
    return "tensim: --scheduler clocked runs on one thread\n";
  if (!options.views.files().empty())
    return "tensim: --html, --trace, --vcd, --log and --coverage run on one thread\n";
  return {};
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
