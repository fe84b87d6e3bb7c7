#include "sim/job/kernel_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/input/text.hpp"
#include "sim/job/job_values.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxDefines = 1024;

// The keys are the fields of tt-metal's ComputeConfig.
struct ComputeSetting {
  const char* key;
  std::string_view macro;
};
constexpr std::array<ComputeSetting, 4> kComputeSettings = {{{"math_fidelity", "MATH_FIDELITY"},
                                                             {"fp32_dest_acc_en", "DST_ACCUM_MODE"},
                                                             {"dst_full_sync_en", "DST_SYNC_FULL"},
                                                             {"math_approx_mode", "APPROX"}}};

std::string read_define(const YamlValue& entry) {
  if (!is_identifier(entry.key())) entry.fail("is not a macro name; write 'NAME: value'");
  if (entry.is_empty()) return entry.key();
  std::string value = entry.text();
  std::replace(value.begin(), value.end(), '\n', ' ');  // The compiler would stop at a line's end.
  return entry.key() + "=" + value;
}

void require_not_defined(const KernelSpec& kernel, std::string_view macro, const YamlValue& key) {
  for (const std::string& define : kernel.defines) {
    if (define.substr(0, define.find('=')) != macro) continue;
    key.fail(fmt::format("sets the macro {}, and so does 'defines'", macro));
  }
}

unsigned read_fidelity(const YamlValue& value) {
  constexpr std::array<unsigned, 4> kCodes = {0, 2, 3, 4};
  return kCodes.at(value.choice({"lofi", "hifi2", "hifi3", "hifi4"}));
}

void read_compute_settings(const YamlRecord& record, KernelSpec& kernel) {
  for (const auto& [key, macro] : kComputeSettings) {
    const std::optional<YamlValue> value = record.find(key);
    if (!value) continue;
    if (!kernel.is_source) value->fail("has no effect on a ready 'elf'");
    if (std::ranges::none_of(kernel.cores, is_trisc)) {
      value->fail("has no effect on brisc or ncrisc");
    }
    require_not_defined(kernel, macro, *value);
    const unsigned setting = macro == "MATH_FIDELITY" ? read_fidelity(*value) : read_flag(*value);
    kernel.defines.push_back(fmt::format("{}={}", macro, setting));
  }
}

void read_arguments(const YamlRecord& record, KernelSpec& kernel) {
  if (const auto words = record.find("arguments")) kernel.arguments = read_words(words->items());
  if (const auto lists = record.find("tile_arguments")) {
    kernel.tile_arguments = {lists->origin()};
    for (const YamlValue& list : at_least_one(*lists)) {
      kernel.tile_arguments->lists.push_back(read_words(list.items()));
    }
  }
  if (const auto words = record.find("common_arguments")) {
    kernel.common_arguments = read_common_arguments(words->items());
  }
  if (const auto words = record.find("compile_time_arguments")) {
    require_not_defined(kernel, "KERNEL_COMPILE_TIME_ARGS", *words);
    kernel.compile_time_arguments = read_words(words->items());
  }
}

}  // namespace

KernelSpec read_kernel(const YamlValue& value, const fs::path& folder, const TileSet& usual_tiles) {
  const YamlRecord record(
      value, {"source", "elf", "tile", "cores", "arguments", "defines", "include", "local_data",
              "tile_arguments", "common_arguments", "compile_time_arguments", "math_fidelity",
              "fp32_dest_acc_en", "dst_full_sync_en", "math_approx_mode"});
  const bool is_source = record.find("source").has_value();
  if (is_source == record.find("elf").has_value()) {
    value.origin().fail("a kernel needs either 'source' or 'elf'");
  }
  KernelSpec kernel{value.origin(), read_path(record.get(is_source ? "source" : "elf"), folder),
                    is_source};
  kernel.tiles = read_tiles(record).value_or(usual_tiles);
  if (const auto address = record.find("local_data")) {
    if (is_source) address->fail("has no effect on a 'source'");
    kernel.local_data = read_word(*address);
  }
  kernel.cores = {CoreId::trisc0, CoreId::trisc1, CoreId::trisc2};
  if (const auto cores = record.find("cores")) kernel.cores = read_cores(*cores);
  if (!is_source) {
    if (kernel.cores.size() != 1) value.origin().fail("an 'elf' needs 'cores' with one core");
    for (const char* key : {"defines", "include", "compile_time_arguments"}) {
      if (const auto unused = record.find(key)) unused->fail("has no effect on a ready 'elf'");
    }
  }
  for (const YamlValue& mapping : record.items("defines")) {
    for (const YamlValue& entry : mapping.entries()) {
      require_not_defined(kernel, entry.key(), entry);
      kernel.defines.push_back(read_define(entry));
    }
    if (kernel.defines.size() > kMaxDefines) {
      mapping.fail(fmt::format("has more than {} items", kMaxDefines));
    }
  }
  for (const YamlValue& item : record.items("include")) {
    kernel.include_folders.push_back(read_path(item, folder));
  }
  read_arguments(record, kernel);
  read_compute_settings(record, kernel);
  return kernel;
}

}  // namespace tensim::job
