#include "sim/job/dump.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"
#include "models/riscv/extensions/register_names.hpp"
#include "sim/input/files.hpp"
#include "sim/job/buffer_access.hpp"

namespace tensim::job {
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

void dump_tile(const TilePlan& tile, const ChipDescription& chip, Simulator& simulator,
               const fs::path& folder) {
  const auto dump_memory = [&](std::string_view name, uint32_t address, uint32_t size) {
    std::string bytes(size, '\0');
    simulator.read(tile.place, address, {reinterpret_cast<uint8_t*>(bytes.data()), size});
    write_file(folder / fmt::format("{}.bin", name), bytes);
  };
  dump_memory("l1", 0, chip.l1_bytes);
  for (const CoreImage& image : tile.images.cores) {
    dump_memory(name_of(image.core), host_address(image.core, map::kLocalRam),
                local_ram_bytes(chip, image.core));
    if (const std::optional<CoreRegisters> registers =
            simulator.registers(tile.place, image.core)) {
      write_file(folder / fmt::format("{}.txt", name_of(image.core)), listing_of(*registers));
    }
  }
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

void write_dump(const Plan& plan, Simulator& simulator, const fs::path& folder) {
  for (const TilePlan& tile : plan.tiles) {
    dump_tile(tile, plan.chip, simulator, folder / folder_name(tile.place));
  }
  for (const Buffer& buffer : plan.buffers) {
    const std::optional<DramSpec>& dram = buffer.spec.dram;
    for (const GridPoint place : buffer.places) {
      std::string memory = dram ? fmt::format("dram_{}", dram->channel) : folder_name(place);
      if (buffer.spec.interleaved) memory = "interleaved";
      const fs::path file = folder / memory / (buffer.spec.name + ".npy");
      write_file(file, file_contents(buffer, read_buffer(buffer, place, simulator), file));
    }
  }
}

}  // namespace tensim::job
