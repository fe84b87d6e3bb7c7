// `tensim query`: the cost interface on the command line.
#include <CLI/CLI.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "runtime/cli/question.hpp"
#include "runtime/errors.hpp"
#include "sim/job/report.hpp"

namespace tensim::runtime::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kAnswerFormat = 1;
constexpr const char* kArgumentHelp =
    "The operation's arguments follow its name, by position or as NAME=VALUE.\n"
    "A tensor is SHAPE[:DTYPE][:row_major][:l1]: by default, bfloat16 tiles in DRAM.\n"
    "memory_config=l1 puts the output in L1. For example:\n"
    "  tensim query matmul 256x512 512x128:bfloat8_b math_fidelity=HiFi2 --grid 4x4\n"
    "\n"
    "The exit status is 0 also if the operation is illegal.\n"
    "\n"
    "Operations:\n";

Json json_of(const TensorSpec& spec) {
  return {{"shape", std::vector(spec.shape.begin(), spec.shape.end())},
          {"dtype", to_string(spec.dtype)},
          {"layout", to_string(spec.layout)},
          {"memory", spec.memory_config == L1_MEMORY_CONFIG ? "l1" : "dram"}};
}

Json answer(const std::string& operation, const OpQuery& query, bool simulate) {
  const Device device = open_device(query.device);
  const CoreCoord grid = device.compute_with_storage_grid_size();
  const OpLegality legality = is_op_legal(query);
  Json json = {{"format", kAnswerFormat},  {"op", operation},         {"chip", device.arch()},
               {"grid", {grid.x, grid.y}}, {"legal", legality.legal}, {"reason", nullptr},
               {"output", nullptr},        {"l1_usage", nullptr},     {"cycles", nullptr}};
  if (!legality.output) {
    json["reason"] = legality.reason;
    return json;
  }
  const OpL1Usage l1 = get_op_l1_usage(query);
  json["output"] = json_of(*legality.output);
  json["l1_usage"] = {{"circular_buffers", l1.circular_buffers},
                      {"tensors", l1.tensors},
                      {"peak", l1.peak},
                      {"output", l1.output}};
  if (simulate) json["cycles"] = get_op_perf_cycles(query);
  return json;
}

int run_command_line(int argc, char** argv) {
  CLI::App program("Say whether an operation can run, and what it costs, in JSON", "tensim query");
  std::string operation;

  DeviceOptions device;
  std::optional<std::string> grid;
  bool no_cycles = false;
  program.add_option("operation", operation, "One of those below")->required()->type_name("NAME");
  program.allow_extras();  // As an option, a shape in brackets would be split at its commas.
  program.add_option("--chip", device.chip, "blackhole (default), wormhole or a description")
      ->type_name("NAME|FILE");
  program.add_option("--grid", grid, "The cores to use, such as 8x8. By default, all")
      ->type_name("XxY");
  program.add_flag("--no-cycles", no_cycles, "Leave out the cycles, which take a simulation");
  program.footer(kArgumentHelp + list_operations());
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kExitPassed : kExitBadInput;
  }

  OpQuery query = parse_question(operation, program.remaining());
  if (grid) device.grid = parse_grid(*grid);
  query.device = device;
  std::cout
      << answer(operation, query, !no_cycles).dump(2, ' ', false, Json::error_handler_t::replace)
      << '\n';
  require(!std::cout.flush().fail(), "cannot write to standard output");
  return kExitPassed;
}

}  // namespace
}  // namespace tensim::runtime::cli

int main(int argc, char** argv) {
  try {
    return tensim::runtime::cli::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return tensim::kExitBadInput;
}
