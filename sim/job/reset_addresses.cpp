#include "sim/job/reset_addresses.hpp"

#include "models/isa/config_fields.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim::job {
namespace {

constexpr uint32_t kLuiT0 = 0x000002B7;
constexpr uint32_t kLuiT1 = 0x00000337;
constexpr uint32_t kAddiT1 = 0x00030313;
constexpr uint32_t kStoreT1AtT0 = 0x0062A023;
constexpr uint32_t kJumpToT0 = 0x00028067;
constexpr uint32_t kJumpToItself = 0x0000006F;

// The 12 bits that are added to it are signed.
uint32_t upper_part(uint32_t value) { return (value + 0x800) & ~0xFFFU; }

struct Setting {
  uint32_t address;
  uint32_t value;
};

struct Registers {
  uint32_t trisc_pcs;
  uint32_t trisc_overrides;
  uint32_t ncrisc_pc;
  uint32_t ncrisc_override;
};

std::vector<Setting> settings_for(const Images& images, const Registers& registers) {
  std::vector<Setting> settings;
  uint32_t trisc_overrides = 0;
  for (const CoreImage& image : images.cores) {
    if (is_trisc(image.core)) {
      settings.push_back({registers.trisc_pcs + 4 * thread_of(image.core), image.elf->entry()});
      trisc_overrides |= 1U << thread_of(image.core);
    } else if (image.core == CoreId::ncrisc) {
      settings.push_back({registers.ncrisc_pc, image.elf->entry()});
      settings.push_back({registers.ncrisc_override, 1});
    }
  }
  if (trisc_overrides != 0) settings.push_back({registers.trisc_overrides, trisc_overrides});
  return settings;
}

constexpr uint32_t address_of(cfg::Name field) { return map::kConfig + 4 * field.wormhole.word; }

}  // namespace

std::vector<MemoryWrite> reset_register_writes(const Images& images) {
  std::vector<Setting> settings =
      settings_for(images, {map::kTriscResetPc, map::kTriscResetPcOverride, map::kNcriscResetPc,
                            map::kNcriscResetPcOverride});
  Setting& keep_local_ram = settings.emplace_back(Setting{map::kKeepAcrossReset, 0});
  for (const CoreImage& image : images.cores) {
    keep_local_ram.value |= map::kKeepLocalRamBit[index_of(image.core)];
  }
  std::vector<MemoryWrite> writes;
  writes.reserve(settings.size());
  for (const auto [address, value] : settings) {
    writes.push_back(write_of_words(address, {value}, images.cores[0].origin));
  }
  return writes;
}

std::vector<uint32_t> reset_address_program(const Images& images) {
  constexpr Registers kFields{address_of(cfg::TRISC_RESET_PC_SEC0_PC),
                              address_of(cfg::TRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en),
                              address_of(cfg::NCRISC_RESET_PC_PC),
                              address_of(cfg::NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en)};
  std::vector<uint32_t> program;
  for (const auto [address, value] : settings_for(images, kFields)) {
    const uint32_t store_offset = (address >> 5 << 25) | (address & 0x1F) << 7;
    program.insert(program.end(), {kLuiT0 | upper_part(address), kLuiT1 | upper_part(value),
                                   kAddiT1 | value << 20, kStoreT1AtT0 | store_offset});
  }
  if (!program.empty()) program.push_back(kJumpToItself);
  return program;
}

std::vector<uint32_t> jump_to(uint32_t entry) {
  return {kLuiT0 | upper_part(entry), kJumpToT0 | entry << 20};
}

}  // namespace tensim::job
