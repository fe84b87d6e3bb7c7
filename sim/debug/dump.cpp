#include "sim/debug/dump.hpp"

#include <fmt/format.h>

#include "models/chip/chip.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/extensions/register_names.hpp"
#include "sim/debug/state_text.hpp"
#include "sim/input/files.hpp"
#include "sim/job/buffer_access.hpp"

namespace tensim::debug {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& file, std::string_view contents) {
  std::error_code ignored;  // StagedFile reports what follows from it.
  fs::create_directories(file.parent_path(), ignored);
  StagedFile(file, contents).commit();
}

std::string folder_name(GridPoint tile) { return fmt::format("tile_{}_{}", tile.x, tile.y); }

std::string listing_of(const CoreRegisters& registers) {
  std::string text = fmt::format("pc {:#010x}\n", registers.pc);
  for (unsigned number = 1; number < registers.x.size(); ++number) {
    text += fmt::format("{} {:#010x}\n", riscv::integer_register_name(number), registers.x[number]);
  }
  return text;
}

void dump_cores(const job::TilePlan& plan, const ChipDescription& chip, TensixTile& tile,
                const fs::path& folder) {
  const auto dump_memory = [&](std::string_view name, uint32_t address, uint32_t size) {
    std::string bytes(size, '\0');
    tile.read(address, {reinterpret_cast<uint8_t*>(bytes.data()), size});
    write_file(folder / fmt::format("{}.bin", name), bytes);
  };
  dump_memory("l1", 0, chip.l1_bytes);
  for (const job::CoreImage& image : plan.images.cores) {
    if (const std::optional<CoreRegisters> registers = tile.registers_of(image.core))
      write_file(folder / fmt::format("{}.txt", name_of(image.core)), listing_of(*registers));
    dump_memory(name_of(image.core), job::host_address(image.core, map::kLocalRam),
                job::local_ram_bytes(chip, image.core));
  }
}

std::string whole_text(const job::TilePlan& plan, TensixTile& tile) {
  const Coprocessor& tensix = tile.coprocessor();
  return waits_text(tile) + fifos_text(tile) + semaphores_text(tensix) +
         circular_buffers_text(tile, plan) + counters_text(tensix) + gprs_text(tensix) +
         config_text(tensix, "") + lregs_text(tensix, {}) + src_text(tensix, 0, {}) +
         src_text(tensix, 1, {}) + dest_text(tensix, {});
}

void dump_arrays(const Coprocessor& tensix, const fs::path& folder) {
  const auto dump_table = [&folder](std::string_view name, const Table& table) {
    write_file(folder / fmt::format("{}.npy", name),
               table.npy_contents({table.rows(), table.columns}));
  };
  const Table dest = read_dest(tensix);
  dump_table("dest", dest);
  write_file(
      folder / "dest_tiles.npy",
      dest.as_tiles().npy_contents({dest.rows() / kRowsPerTile, job::kTileSide, job::kTileSide}));
  for (const unsigned bank : {0, 1}) {
    dump_table(fmt::format("srca{}", bank), read_src(tensix, 0, bank));
    dump_table(fmt::format("srcb{}", bank), read_src(tensix, 1, bank));
  }
  const job::DataFormat* words = job::find_data_format("uint32");
  dump_table("lregs", read_lregs(tensix));
  dump_table("lreg_bits", read_lregs(tensix, words));

  Table gprs{words, kGprsPerThread};
  for (unsigned index = 0; index < kThreads * kGprsPerThread; ++index)
    gprs.values.push_back(tensix.gprs.read(index / kGprsPerThread, index % kGprsPerThread));
  dump_table("gprs", gprs);
  const ConfigState& state = tensix.config.state();
  Table config{words, state.layout().bank_words};
  for (const ConfigBank& bank : state.banks)
    std::copy_n(bank.begin(), config.columns, std::back_inserter(config.values));
  dump_table("config", config);
  Table semaphores{words, 2};
  for (unsigned index = 0; index < kSemaphoreCount; ++index) {
    semaphores.values.push_back(tensix.sync_unit.semaphore_value(index));
    semaphores.values.push_back(tensix.sync_unit.semaphore_max(index));
  }
  dump_table("semaphores", semaphores);
}

}  // namespace

void check_dump_folder(const fs::path& folder) {
  if (folder.empty()) throw InputError("--dump needs the name of a folder");
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) {
    return require_writable(folder.has_filename() ? folder : folder.parent_path());
  }
  if (!fs::is_directory(folder, ignored) || !fs::is_empty(folder, ignored)) {
    throw InputError(
        fmt::format("--dump needs a new or empty folder, and {} is not", display_path(folder)));
  }
  require_writable(folder / "l1.bin");
}

job::Bytes peek_buffer(const job::Buffer& buffer, GridPoint place, Simulator& simulator) {
  return job::read_buffer(buffer, place,
                          [&simulator](GridPoint node, uint64_t address, std::span<uint8_t> bytes) {
                            simulator.chip().node(node).read(address, bytes);
                          });
}

void write_dump(const job::Plan& plan, Simulator& simulator, const std::string& moment,
                const fs::path& folder) {
  for (const job::TilePlan& planned : plan.tiles) {
    TensixTile& tile = simulator.chip().tile(planned.place);
    const fs::path own = folder / folder_name(planned.place);
    dump_cores(planned, plan.chip, tile, own);
    if (!planned.has_kernel()) continue;
    write_file(own / "state.txt", fmt::format("{}, {}\n{}", job::describe(planned.place), moment,
                                              whole_text(planned, tile)));
    dump_arrays(tile.coprocessor(), own / "tensix");
  }
  for (const job::Buffer& buffer : plan.buffers) {
    const std::optional<job::DramSpec>& dram = buffer.spec.dram;
    for (const GridPoint place : buffer.places) {
      std::string memory = dram ? fmt::format("dram_{}", dram->channel) : folder_name(place);
      if (buffer.spec.interleaved) memory = "interleaved";
      const fs::path file = folder / memory / (buffer.spec.name + ".npy");
      write_file(file, job::file_contents(buffer, peek_buffer(buffer, place, simulator), file));
    }
  }
}

}  // namespace tensim::debug
