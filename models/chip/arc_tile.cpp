#include "models/chip/arc_tile.hpp"

#include <fmt/format.h>

#include <cstring>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/noc/niu_config.hpp"

namespace tensim {
namespace {

constexpr uint64_t kResetUnit = ArcTile::kRegisters + 0x30000;
constexpr uint64_t kMiscControl = kResetUnit + 0x100;
constexpr uint32_t kInterruptFirmware = 1 << 16;
constexpr uint64_t scratch(unsigned index) { return kResetUnit + 0x60 + 4 * index; }

// Wormhole only.
constexpr uint64_t kPostCode = scratch(0);
constexpr uint64_t kMessageResult = scratch(3);
constexpr uint64_t kMessageCode = scratch(5);
constexpr uint64_t kFirmwarePointers = kResetUnit + 0x1D0;
constexpr uint64_t kOwnNocInterfaces = 0xF'FFB2'0000;
constexpr uint32_t kBootFinished = 0xC0DE0001;

// Blackhole only.
constexpr uint64_t scratch_ram(unsigned index) { return kResetUnit + 0x400 + 4 * index; }
constexpr uint64_t kInterruptFifo = ArcTile::kRegisters + 0xB0000;
constexpr uint64_t kInterruptFifoBytes = 0x1000;
constexpr uint32_t kStartedAndTakingMessages = 0b101;

void check_is_one_word(uint64_t address, size_t count) {
  if (address % 4 == 0 && count == 4) return;
  throw_undefined(
      fmt::format("{} bytes at {:#x} of the ARC tile, which are not one register", count, address));
}

}  // namespace

ArcTile::ArcTile(const ChipDescription& chip)
    : wormhole_(chip.generation == Generation::wormhole),
      base_(wormhole_ ? kWormholeBase : 0),
      firmware_(chip) {
  const Floorplan floorplan(chip);
  for (unsigned noc = 0; noc < kNocs; ++noc) {
    add_noc_interface(base_ + kRegisters + 0x50000 + noc * 0x8000, floorplan, noc);
    if (wormhole_) add_noc_interface(kOwnNocInterfaces + noc * 0x10000, floorplan, noc);
  }
  writable_[base_ + kMiscControl] = 0;
  for (unsigned index = 0; index < 8; ++index) writable_[base_ + scratch(index)] = 0;
  if (wormhole_) {
    writable_[base_ + kPostCode] = kBootFinished;
    read_only_[base_ + kFirmwarePointers] = ArcFirmware::kTelemetryTable;
    read_only_[base_ + kFirmwarePointers + 4] = ArcFirmware::kTelemetryValues;
    read_only_[base_ + kFirmwarePointers + 8] = 0;  // This firmware has no message queues.
  } else {
    for (unsigned index = 0; index < 16; ++index) writable_[scratch_ram(index)] = 0;
    writable_[scratch_ram(2)] = kStartedAndTakingMessages;
    writable_[scratch_ram(11)] = ArcFirmware::kQueueDescriptor;
    writable_[scratch_ram(12)] = ArcFirmware::kTelemetryValues;
    writable_[scratch_ram(13)] = ArcFirmware::kTelemetryTable;
  }
}

// NOC_NODE_ID, and NIU_CFG_0, from which a driver learns whether coordinates are translated.
void ArcTile::add_noc_interface(uint64_t address, const Floorplan& floorplan, unsigned noc) {
  const GridPoint place = arc_place(floorplan.generation());
  read_only_[address + (wormhole_ ? 0x2C : 0x44)] = floorplan.node_id(noc, place);
  read_only_[address + 0x100] = NiuConfig(floorplan, place, noc).read(0);
}

uint32_t& ArcTile::writable_register(uint64_t address, size_t count) {
  const auto found = writable_.find(address & ~uint64_t{3});
  if (found == writable_.end())
    throw_not_modelled(fmt::format("this access to address {:#x} of the ARC tile", address));
  check_is_one_word(address, count);
  return found->second;
}

void ArcTile::read(uint64_t address, std::span<uint8_t> bytes) {
  const uint64_t offset = address - base_ - ArcFirmware::kMemory;
  if (offset < ArcFirmware::kMemoryBytes) return firmware_.memory.read(offset, bytes);
  const auto fixed = read_only_.find(address);
  const uint32_t word =
      fixed != read_only_.end() ? fixed->second : writable_register(address, bytes.size());
  check_is_one_word(address, bytes.size());
  std::memcpy(bytes.data(), &word, sizeof word);
}

void ArcTile::write(uint64_t address, std::span<const uint8_t> bytes) {
  const uint64_t offset = address - base_ - ArcFirmware::kMemory;
  if (offset < ArcFirmware::kMemoryBytes) return firmware_.memory.write(offset, bytes);
  if (!wormhole_ && address - kInterruptFifo < kInterruptFifoBytes) {
    check_is_one_word(address, bytes.size());
    return interrupt_firmware();
  }
  uint32_t& word = writable_register(address, bytes.size());
  word = load_as<uint32_t>(bytes.data());
  if (address == base_ + kMiscControl && (word & kInterruptFirmware) != 0) {
    word &= ~kInterruptFirmware;
    interrupt_firmware();
  }
}

void ArcTile::interrupt_firmware() {
  if (!wormhole_) return firmware_.serve_queues();
  // The code comes back without its prefix, and with an exit status of 0 above it.
  uint32_t& code = writable_[base_ + kMessageCode];
  code = bits(code, 0, 8);
  if (const std::optional<uint32_t> result = firmware_.answer(code))
    writable_[base_ + kMessageResult] = *result;
}

}  // namespace tensim
