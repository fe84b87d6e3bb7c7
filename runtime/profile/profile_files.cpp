// The two CSV files of tt-metal's profiler.
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "runtime/device/device_state.hpp"
#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::runtime {
namespace {

using detail::Geometry;

struct Row {
  Row(std::initializer_list<std::pair<std::string, std::string>> first) {
    for (const auto& [column, cell] : first) add(column, cell);
  }
  void add(std::string column, std::string cell) {
    columns.push_back(std::move(column));
    cells.push_back(std::move(cell));
  }

  std::vector<std::string> columns;
  std::vector<std::string> cells;
};

constexpr std::array<std::string_view, kCores> kRiscColumnOrder = {"brisc", "ncrisc", "trisc0",
                                                                   "trisc1", "trisc2"};

std::string upper(std::string_view text) { return boost::to_upper_copy(std::string(text)); }

// A spreadsheet would take text that starts like a formula for one.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text = '\'' + text;
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string arch_name(const Geometry& geometry) {
  return geometry.chip.generation == Generation::wormhole ? "wormhole_b0" : "blackhole";
}

// Tools know a matrix product by the word Matmul.
std::string op_code(std::string name) {
  if (!name.empty()) name[0] = upper(name)[0];
  return text_cell(name);
}

void add_tensor(Row& row, const std::string& prefix, const std::vector<TensorSpec>& specs,
                size_t index) {
  const TensorSpec spec = index < specs.size() ? specs[index] : TensorSpec{};
  const auto add = [&](std::string_view column, const std::string& value) {
    row.add(fmt::format("{}_{}_{}", prefix, index, column), index < specs.size() ? value : "");
  };
  const auto add_length = [&](char axis, uint64_t length, uint64_t padded) {
    add(fmt::format("{}_PAD[LOGICAL]", axis),
        fmt::format("{}[{}]", spec.layout == Layout::tile ? padded : length, length));
  };
  const uint64_t outer = spec.batches() / spec.shape[-3];
  add_length('W', outer, outer);
  add_length('Z', spec.shape[-3], spec.shape[-3]);
  add_length('Y', spec.height(), uint64_t{spec.height_in_tiles()} * kTileSide);
  add_length('X', spec.width(), uint64_t{spec.width_in_tiles()} * kTileSide);
  add("LAYOUT", upper(to_string(spec.layout)));
  add("DATATYPE", upper(to_string(spec.dtype)));
  add("MEMORY", fmt::format("DEV_0_{}_INTERLEAVED", spec.memory_config));
}

class OpsTable {
 public:
  OpsTable(const Geometry& geometry, const std::vector<OperationRecord>& records)
      : geometry_(geometry), records_(records) {
    for (const OperationRecord& record : records) {
      inputs_ = std::max(inputs_, record.info->inputs.size());
      outputs_ = std::max(outputs_, record.info->outputs.size());
    }
  }

  std::string text() const {
    const Row header = row_of({std::make_shared<OperationInfo>()}, 0);
    std::string lines = fmt::format("{}\n", fmt::join(header.columns, ","));
    for (size_t index = 0; index < records_.size(); ++index) {
      const Row row = row_of(records_[index], index);
      lines += fmt::format("{}\n", fmt::join(row.cells, ","));
    }
    return lines;
  }

 private:
  std::string nanoseconds(uint64_t cycles) const {
    const uint32_t megahertz = geometry_.chip.clock_mhz;
    return std::to_string((cycles * 1000 + megahertz / 2) / megahertz);
  }

  std::string duration_on(std::string_view risc, const OperationRecord& record) const {
    std::optional<uint64_t> end;
    for (const ZoneRecord& zone : record.zones) {
      if (zone.risc == risc) end = std::max(end.value_or(0), zone.end_cycle);
    }
    return end ? nanoseconds(*end - record.start_cycle) : "";
  }

  Row row_of(const OperationRecord& record, size_t index) const {
    const uint64_t gap = index == 0 ? 0 : record.start_cycle - records_[index - 1].end_cycle;
    // The key's first word is an address, which differs from run to run. The name stands for it.
    const std::vector<uint64_t>& key = record.info->program_key;
    size_t hash = boost::hash_value(record.name());
    if (!key.empty()) boost::hash_range(hash, key.begin() + 1, key.end());
    Row row = {
        {"OP CODE", op_code(record.name())},
        {"OP TYPE", "tt_dnn_device"},
        {"GLOBAL CALL COUNT", std::to_string(index + 1)},
        {"DEVICE ID", "0"},
        {"DEVICE ARCH", arch_name(geometry_)},
        {"ATTRIBUTES", fmt::format("{{'queue_id': '{}'}}", record.queue_id)},
        {"MATH FIDELITY", record.math_fidelity ? to_string(*record.math_fidelity) : ""},
        {"CORE COUNT", std::to_string(record.core_count)},
        {"AVAILABLE WORKER CORE COUNT", std::to_string(geometry_.grid.x * geometry_.grid.y)},
        {"HOST START TS", nanoseconds(record.start_cycle)},
        {"HOST END TS", nanoseconds(record.start_cycle)},
        {"HOST DURATION [ns]", "0"},
        {"DEVICE FW START CYCLE", std::to_string(record.start_cycle)},
        {"DEVICE FW END CYCLE", std::to_string(record.end_cycle)},
        {"OP TO OP LATENCY [ns]", nanoseconds(gap)},
        {"DEVICE FW DURATION [ns]", nanoseconds(record.cycles())},
        {"DEVICE KERNEL DURATION [ns]", nanoseconds(record.cycles())},
    };
    for (const std::string_view risc : kRiscColumnOrder) {
      row.add(fmt::format("DEVICE {} KERNEL DURATION [ns]", upper(risc)),
              duration_on(risc, record));
    }
    row.add("DEVICE ERISC KERNEL DURATION [ns]", "");
    for (size_t i = 0; i < inputs_; ++i) add_tensor(row, "INPUT", record.info->inputs, i);
    for (size_t i = 0; i < outputs_; ++i) add_tensor(row, "OUTPUT", record.info->outputs, i);
    row.add("PROGRAM HASH", std::to_string(hash));
    row.add("PROGRAM CACHE HIT", record.program_cache_hit ? "True" : "False");
    row.add("PM IDEAL [ns]", "");
    return row;
  }

  const Geometry& geometry_;
  const std::vector<OperationRecord>& records_;
  size_t inputs_ = 2;
  size_t outputs_ = 1;
};

std::string zone_lines(const ZoneRecord& zone, const std::string& name, size_t run) {
  const std::string risc = boost::replace_first_copy(upper(zone.risc), "TRISC", "TRISC_");
  const auto line = [&](uint64_t cycle, std::string_view type) {
    return fmt::format("0,{},{},{},{},{},0,{},,,{},{},0,,\n", zone.place.x, zone.place.y, risc,
                       boost::hash_value(name) & 0xFFFF, cycle, run, text_cell(name), type);
  };
  return line(zone.start_cycle, "ZONE_START") + line(zone.end_cycle, "ZONE_END");
}

std::string device_log(const Geometry& geometry, const std::vector<OperationRecord>& records) {
  std::string lines = fmt::format(
      "ARCH: {}, CHIP_FREQ[MHz]: {}, Max Compute Cores: {}\n"
      "PCIe slot,core_x,core_y,RISC processor type,timer_id,time[cycles since reset],data,"
      "run host ID,trace id,trace id counter,zone name,type,source line,source file,meta data\n",
      arch_name(geometry), geometry.chip.clock_mhz, geometry.grid.x * geometry.grid.y);
  for (size_t run = 1; run <= records.size(); ++run) {
    for (const ZoneRecord& zone : records[run - 1].zones) {
      const std::string family = boost::trim_right_copy_if(upper(zone.risc), boost::is_digit());
      lines += zone_lines(zone, zone.name.empty() ? family + "-KERNEL" : zone.name, run);
    }
  }
  return lines;
}

}  // namespace

void dump_device_profiler(const Device& device, const std::filesystem::path& folder) try {
  require(device.options().enable_profiler, "the device was opened without enable_profiler");
  const std::vector<OperationRecord> records = get_operation_records(device);
  const Geometry& geometry = device.state().geometry;
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  StagedFile ops(folder / "ops_perf_results.csv", OpsTable(geometry, records).text());
  StagedFile zones(folder / "profile_log_device.csv", device_log(geometry, records));
  ops.commit();
  zones.commit();
} catch (const InputError& error) {
  throw std::invalid_argument(error.what());
}

}  // namespace tensim::runtime
