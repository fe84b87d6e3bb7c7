#include "sim/abi/pcie_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/chip/arc_tile.hpp"

namespace tensim {
namespace {

constexpr uint64_t kWindowRegisters = 0x1FC00000;

// Wormhole's BAR0 ends with the ARC tile's memory and then its registers.
std::optional<uint64_t> arc_address(Generation chip, unsigned bar, uint64_t offset) {
  constexpr uint64_t kMemoryAperture = 0x1FE80000;
  constexpr uint64_t kRegisterAperture = kMemoryAperture + ArcFirmware::kMemoryBytes;
  if (chip != Generation::wormhole || bar != 0 || offset < kMemoryAperture) return std::nullopt;
  return ArcTile::kWormholeBase + (offset < kRegisterAperture
                                       ? ArcFirmware::kMemory + offset - kMemoryAperture
                                       : ArcTile::kRegisters + offset - kRegisterAperture);
}

}  // namespace

PcieDevice::PcieDevice(const ChipDescription& chip, Simulator& simulator, DmaCallbacks callbacks)
    : config(chip),
      floorplan_(chip),
      simulator_(simulator),
      windows_(chip),
      host_memory_(chip.generation, callbacks),
      dma_(chip.generation, callbacks) {
  simulator.attach_host_memory(host_memory_);
}

PcieDevice::BarOffset PcieDevice::decode(uint64_t address, size_t count) const {
  if (count == 0) throw_undefined("a host access of no bytes");
  for (unsigned number = 0; const PciConfig::Bar& bar : config.bars()) {
    const uint64_t offset = address - bar.base;
    if (offset < bar.bytes && count <= bar.bytes - offset) {
      // Wormhole's BAR4 is the top of BAR0 again.
      if (number == 4 && floorplan_.generation() == Generation::wormhole)
        return {0, config.bars()[0].bytes - bar.bytes + offset};
      return {number, offset};
    }
    number += 2;
  }
  throw_undefined(fmt::format("no BAR holds {} bytes at PCI address {:#x}", count, address));
}

void PcieDevice::read_bus(uint64_t address, std::span<uint8_t> bytes) {
  read_bar(decode(address, bytes.size()), bytes);
}

void PcieDevice::write_bus(uint64_t address, std::span<const uint8_t> bytes) {
  write_bar(decode(address, bytes.size()), bytes);
}

void PcieDevice::read_bar(BarOffset at, std::span<uint8_t> bytes) {
  if (const auto target = windows_.resolve(at.bar, at.offset, bytes.size())) {
    if (target->multicast) throw_undefined("a host read through a multicast TLB window");
    read_place(target->tiles.front(), target->address, bytes);
  } else if (const auto address = arc_address(floorplan_.generation(), at.bar, at.offset)) {
    simulator_.read(arc_place(floorplan_.generation()), *address, bytes);
  } else {
    std::ranges::copy(registers_at(at, bytes.size()), bytes.begin());
  }
}

void PcieDevice::write_bar(BarOffset at, std::span<const uint8_t> bytes) {
  if (const auto target = windows_.resolve(at.bar, at.offset, bytes.size())) {
    for (const GridPoint place : target->tiles) write_place(place, target->address, bytes);
  } else if (const auto address = arc_address(floorplan_.generation(), at.bar, at.offset)) {
    simulator_.write(arc_place(floorplan_.generation()), *address, bytes);
  } else {
    std::ranges::copy(bytes, registers_at(at, bytes.size()).begin());
    if (at.bar == 2) dma_.on_write(at.offset, *this);
  }
}

std::span<uint8_t> PcieDevice::registers_at(BarOffset at, size_t count) {
  std::span<uint8_t> rest;
  if (at.bar == 0 && at.offset - kWindowRegisters < windows_.registers().size()) {
    rest = windows_.registers().subspan(at.offset - kWindowRegisters);
  } else if (at.bar == 2) {
    for (uint32_t* word : {dma_.register_at(at.offset), host_memory_.register_at(at.offset)}) {
      if (word != nullptr) rest = {reinterpret_cast<uint8_t*>(word), sizeof *word};
    }
  }
  if (rest.empty()) throw_not_modelled(fmt::format("offset {:#x} of BAR{}", at.offset, at.bar));
  if (at.offset % 4 != 0 || count % 4 != 0 || count > rest.size()) {
    throw_undefined(
        fmt::format("the host accessed {} bytes at offset {:#x} of BAR{}, which are not "
                    "whole registers",
                    count, at.offset, at.bar));
  }
  return rest.first(count);
}

void PcieDevice::read_tile(GridPoint given, uint64_t address, std::span<uint8_t> bytes) {
  read_place(windows_.place_of(0, given), address, bytes);
}

void PcieDevice::write_tile(GridPoint given, uint64_t address, std::span<const uint8_t> bytes) {
  write_place(windows_.place_of(0, given), address, bytes);
}

void PcieDevice::read_place(GridPoint place, uint64_t address, std::span<uint8_t> bytes) {
  simulator_.read(place, address, bytes);
  patience_.on_read(place, address, bytes, simulator_.now());
}

void PcieDevice::write_place(GridPoint place, uint64_t address, std::span<const uint8_t> bytes) {
  simulator_.write(place, address, bytes);
  patience_.on_write();
  if (floorplan_.kind_at(place) == TileKind::tensix &&
      std::ranges::find(tiles_in_use_, place) == tiles_in_use_.end()) {
    tiles_in_use_.push_back(place);
  }
}

}  // namespace tensim
