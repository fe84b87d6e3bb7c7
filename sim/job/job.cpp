#include "sim/job/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/input/text.hpp"
#include "sim/input/yaml_value.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

constexpr int kJobFormat = 1;
constexpr GridPoint kUsualTile = {1, 2};  // Both chips have it.
constexpr size_t kMaxRank = 32;

// This comes before the check for unknown keys, which a newer format is likely to have.
void check_format(const YamlValue& root) {
  for (const YamlValue& entry : root.entries()) {
    if (lower_case(entry.key()) != "format") continue;
    const int64_t format = entry.integer(1, INT32_MAX);
    if (format == kJobFormat) return;
    entry.origin().fail(
        fmt::format("this job is in format {}, and this tensim reads format {}; use a newer tensim",
                    format, kJobFormat));
  }
  root.origin().fail(fmt::format("a job needs the line 'format: {}'", kJobFormat));
}

NamedFile read_path(const YamlValue& value, const fs::path& folder) {
  if (value.text().empty()) value.fail("needs a value");
  // Not lexically_normal: ".." after a link to a folder does not lead back.
  std::error_code error;
  const fs::path path = folder / value.text();
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return {error ? path : parent / path.filename(), value.origin()};
}

Word read_word(const YamlValue& value) { return parse_word(value.text(), value.origin()); }

std::vector<Word> read_words(const std::vector<YamlValue>& items) {
  std::vector<Word> words(items.size());
  std::transform(items.begin(), items.end(), words.begin(), read_word);
  return words;
}

std::vector<YamlValue> at_least_one(const YamlValue& list) {
  std::vector<YamlValue> items = list.items();
  if (items.empty()) list.fail("cannot be empty");
  return items;
}

std::vector<CoreId> read_cores(const YamlValue& list) {
  std::vector<CoreId> cores;
  for (const YamlValue& item : at_least_one(list)) {
    const auto core = static_cast<CoreId>(item.choice({kCoreNames.begin(), kCoreNames.end()}));
    if (std::count(cores.begin(), cores.end(), core) != 0) {
      item.fail(fmt::format("has {} twice", name_of(core)));
    }
    cores.push_back(core);
  }
  return cores;
}

std::string read_define(const YamlValue& entry) {
  if (!is_identifier(entry.key())) entry.fail("is not a macro name; write 'NAME: value'");
  if (entry.is_empty()) return entry.key();
  std::string value = entry.text();
  std::replace(value.begin(), value.end(), '\n', ' ');  // The compiler would stop at a line's end.
  return entry.key() + "=" + value;
}

std::optional<TileSet> read_tiles(const YamlRecord& record) {
  const std::optional<YamlValue> value = record.find("tile");
  return value ? std::optional(read_tile_set(*value)) : std::nullopt;
}

KernelSpec read_kernel(const YamlValue& value, const fs::path& folder, const TileSet& usual_tiles) {
  const YamlRecord record(
      value, {"source", "elf", "tile", "cores", "arguments", "defines", "include", "local_data"});
  const bool is_source = record.find("source").has_value();
  if (is_source == record.find("elf").has_value()) {
    value.origin().fail("a kernel needs either 'source' or 'elf'");
  }
  KernelSpec kernel{value.origin(), read_path(record.get(is_source ? "source" : "elf"), folder),
                    is_source};
  kernel.tiles = read_tiles(record).value_or(usual_tiles);
  if (const auto words = record.find("arguments")) kernel.arguments = read_words(words->items());
  if (const auto address = record.find("local_data")) {
    if (is_source) address->fail("has no effect on a 'source'");
    kernel.local_data = read_word(*address);
  }
  kernel.cores = {CoreId::trisc0, CoreId::trisc1, CoreId::trisc2};
  if (const auto cores = record.find("cores")) kernel.cores = read_cores(*cores);
  if (!is_source) {
    if (kernel.cores.size() != 1) value.origin().fail("an 'elf' needs 'cores' with one core");
    for (const char* key : {"defines", "include"}) {
      if (const auto unused = record.find(key)) unused->fail("has no effect on a ready 'elf'");
    }
  }
  for (const YamlValue& entry : record.entries("defines")) {
    kernel.defines.push_back(read_define(entry));
  }
  for (const YamlValue& item : record.items("include")) {
    kernel.include_folders.push_back(read_path(item, folder));
  }
  return kernel;
}

Tolerance read_tolerance(const YamlValue& value) {
  const YamlRecord record(value, {"absolute", "relative"});
  if (value.entries().empty()) value.fail("needs 'absolute' or 'relative'");
  const auto bound = [&record](std::string_view key) {
    const std::optional<YamlValue> entry = record.find(key);
    if (!entry) return 0.0;
    const double number = parse_real(entry->text()).value_or(-1);
    if (number < 0 || !std::isfinite(number)) {
      entry->fail("needs a number that is 0 or more, not '" + entry->text() + "'");
    }
    return number;
  };
  return {bound("absolute"), bound("relative")};
}

Shape read_shape(const YamlValue& list) {
  Shape shape;
  for (const YamlValue& item : at_least_one(list)) shape.push_back(item.integer(1, INT32_MAX));
  if (shape.size() > kMaxRank) list.fail(fmt::format("has more than {} dimensions", kMaxRank));
  return shape;
}

BufferSpec read_buffer(const YamlValue& value, const fs::path& folder) {
  if (!is_identifier(value.key()) || find_core(value.key())) {
    value.fail("cannot name a buffer: use letters, digits and _, and not the name of a core");
  }
  const YamlRecord record(value, {"format", "layout", "input", "shape", "tile", "dram", "address",
                                  "expect", "tolerance", "save"});
  BufferSpec buffer;
  buffer.name = value.key();
  buffer.origin = value.origin();
  const YamlValue format = record.get("format");
  buffer.format = find_data_format(format.text());
  if (buffer.format == nullptr) format.choice(data_format_names());
  if (const auto layout = record.find("layout")) {
    buffer.layout = static_cast<Layout>(layout->choice({"tile", "row_major"}));
    if (buffer.layout != Layout::tile && buffer.format->kind == DataFormat::Kind::block_float) {
      layout->fail(fmt::format("must be 'tile' for {}", buffer.format->name));
    }
  }
  if (const auto shape = record.find("shape")) buffer.shape = read_shape(*shape);
  buffer.tiles = read_tiles(record);
  if (const auto dram = record.find("dram")) {
    if (buffer.tiles) dram->origin().fail("a buffer has 'tile' or 'dram', not both");
    buffer.dram = {static_cast<unsigned>(dram->integer(0, UINT16_MAX)), dram->origin()};
  }
  if (const auto address = record.find("address")) buffer.address = read_word(*address);
  if (const auto input = record.find("input")) buffer.input = read_path(*input, folder);
  if (const auto expect = record.find("expect")) buffer.expect = read_path(*expect, folder);
  if (const auto save = record.find("save")) buffer.save = read_path(*save, folder);
  if (const auto tolerance = record.find("tolerance")) {
    if (!buffer.expect) tolerance->fail("has no effect without 'expect'");
    buffer.tolerance = read_tolerance(*tolerance);
  }
  return buffer;
}

void read_start(const YamlValue& value, Job& job) {
  const YamlRecord start(value, {"cores", "writes"});
  if (const auto cores = start.find("cores")) job.released_cores = read_cores(*cores);
  for (const YamlValue& item : start.items("writes")) {
    const YamlRecord write(item, {"tile", "address", "value"});
    job.writes.push_back({read_word(write.get("address")),
                          read_words(at_least_one(write.get("value"))), read_tiles(write)});
  }
}

DoneSpec read_done(const YamlValue& value) {
  const YamlRecord record(value, {"tile", "address", "value", "mask"});
  const std::optional<YamlValue> mask = record.find("mask");
  return {read_word(record.get("address")), read_word(record.get("value")),
          mask ? read_word(*mask) : Word{value.origin(), Word::Kind::constant, ~0U},
          read_tiles(record)};
}

}  // namespace

Job read_job(const fs::path& file) {
  const YamlValue root = YamlValue::load(file);
  check_format(root);
  const YamlRecord record(
      root, {"format", "chip", "tile", "kernels", "arguments", "buffers", "start", "done"});
  Job job;
  job.file = fs::absolute(file);
  const fs::path folder = job.file.parent_path();

  const YamlValue chip = record.get("chip");
  job.chip_name = chip.text();
  job.chip_file = read_path(chip, folder);
  job.tiles = read_tiles(record);
  const TileSet usual_tiles =
      job.tiles.value_or(TileSet{chip.origin(), {{kUsualTile, kUsualTile, chip.origin()}}});
  for (const YamlValue& item : at_least_one(record.get("kernels"))) {
    job.kernels.push_back(read_kernel(item, folder, usual_tiles));
  }
  job.arguments = read_words(record.items("arguments"));
  for (const YamlValue& entry : record.entries("buffers")) {
    job.buffers.push_back(read_buffer(entry, folder));
  }
  if (const auto start = record.find("start")) read_start(*start, job);
  if (const auto done = record.find("done")) {
    for (const YamlValue& item : at_least_one(*done)) job.done.push_back(read_done(item));
  }
  return job;
}

}  // namespace tensim::job
