#include "sim/job/job.hpp"

#include <fmt/format.h>

#include <cmath>

#include "llk/include/tensim_context.h"
#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/job_file.hpp"
#include "sim/job/job_values.hpp"
#include "sim/job/kernel_spec.hpp"

namespace tensim::job {
namespace {

namespace fs = std::filesystem;

constexpr GridPoint kUsualTile = {1, 2};  // Both chips have it.
constexpr size_t kMaxRank = 32;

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
  const YamlRecord record(value, {"format", "layout", "input", "shape", "tile", "dram",
                                  "interleaved", "address", "expect", "tolerance", "save"});
  BufferSpec buffer;
  buffer.name = value.key();
  buffer.origin = value.origin();
  buffer.format = &read_data_format(record.get("format"));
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
  if (const auto memory = record.find("interleaved")) {
    if (buffer.tiles || buffer.dram)
      memory->fail("chooses the place, so it excludes 'tile' and 'dram'");
    buffer.interleaved = static_cast<Memory>(memory->choice({"dram", "l1"}));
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

CircularBufferSpec read_circular_buffer(const YamlValue& value) {
  constexpr uint32_t kL1WordBytes = 16;
  const YamlRecord record(value,
                          {"index", "format", "pages", "page_size", "tile", "unpack_to_dest"});
  CircularBufferSpec buffer;
  buffer.origin = value.origin();
  buffer.index = record.get("index").integer(0, context::kCircularBuffers - 1);
  buffer.format = &read_data_format(record.get("format"));
  buffer.pages = record.get("pages").integer(1, UINT16_MAX);  // The counters have 16 bits.
  buffer.page_bytes = buffer.format->bytes_for(kTileValues);
  if (const auto size = record.find("page_size")) {
    buffer.page_bytes = size->integer(1, INT32_MAX);
    if (buffer.page_bytes % kL1WordBytes != 0) {
      size->fail(fmt::format("must be a multiple of {}, not {}", kL1WordBytes, buffer.page_bytes));
    }
  }
  buffer.tiles = read_tiles(record);
  if (const auto flag = record.find("unpack_to_dest")) {
    buffer.unpack_to_dest = read_flag(*flag);
    if (buffer.unpack_to_dest && buffer.format->bits != 32) {
      flag->fail(fmt::format("is for formats of 32 bits, and not {}", buffer.format->name));
    }
  }
  return buffer;
}

std::vector<Word> read_semaphores(const std::vector<YamlValue>& items) {
  if (items.size() > context::kSemaphores) {
    items[context::kSemaphores].fail(
        fmt::format("has {} items, and the limit is {}", items.size(), context::kSemaphores));
  }
  std::vector<Word> values;
  values.reserve(items.size());
  for (const YamlValue& item : items) values.push_back(read_word(item));
  return values;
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

Job read_job(const fs::path& file, const Point& wanted, const std::optional<std::string>& chip) {
  const JobFile text(file);
  Job job;
  job.file = fs::absolute(file);
  job.point = text.matrix().choose(wanted, chip);
  text.regress_settings(job.point);  // A mistake there is a mistake in the job.
  const YamlRecord record = text.at(job.point);
  const fs::path folder = job.file.parent_path();

  const YamlValue own_chip = text.chip_at(job.point);
  job.chip_name = own_chip.text();
  job.chip_file = read_path(own_chip, folder);
  job.tiles = read_tiles(record);
  const TileSet usual_tiles =
      job.tiles.value_or(TileSet{own_chip.origin(), {{kUsualTile, kUsualTile, own_chip.origin()}}});
  for (const YamlValue& item : at_least_one(record.get("kernels"))) {
    job.kernels.push_back(read_kernel(item, folder, usual_tiles));
  }
  job.arguments = read_words(record.items("arguments"));
  for (const YamlValue& entry : record.entries("buffers")) {
    job.buffers.push_back(read_buffer(entry, folder));
  }
  job.common_arguments = read_common_arguments(record.items("common_arguments"));
  for (const YamlValue& item : record.items("circular_buffers")) {
    job.circular_buffers.push_back(read_circular_buffer(item));
  }
  job.semaphores = read_semaphores(record.items("semaphores"));
  if (const auto start = record.find("start")) read_start(*start, job);
  if (const auto done = record.find("done")) {
    for (const YamlValue& item : at_least_one(*done)) job.done.push_back(read_done(item));
  }
  return job;
}

void redirect_saves(Job& job, const fs::path& folder) {
  std::map<fs::path, int> uses;
  for (const BufferSpec& buffer : job.buffers) {
    if (buffer.save) ++uses[buffer.save->path.filename()];
  }
  for (BufferSpec& buffer : job.buffers) {
    if (!buffer.save) continue;
    const std::string name = buffer.save->path.filename();
    buffer.save->path = fs::absolute(folder) / (uses[name] > 1 ? buffer.name + "." + name : name);
  }
  if (!uses.empty()) make_folder(folder);
}

}  // namespace tensim::job
