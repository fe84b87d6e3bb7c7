#include "sim/abi/dma_engine.hpp"

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {

// Of Blackhole's engine, only the direction from the host is known.
uint32_t* DmaEngine::register_at(uint64_t offset) {
  const bool exists = chip_ == Generation::wormhole ? offset < 0x400 : offset - 0x100 < 0x100;
  return exists ? &registers_[offset / 4] : nullptr;
}

uint64_t DmaEngine::address_at(uint32_t offset) const {
  return uint64_t{registers_[offset / 4 + 1]} << 32 | registers_[offset / 4];
}

void DmaEngine::on_write(uint64_t offset, AddressSpace& bar0) {
  constexpr Channel kBlackholeFromHost{false, 0x104, 0x11C, 0, 0};
  constexpr Channel kWormholeToHost{true, 0x10, 0x208, 0x60, 0x70};
  constexpr Channel kWormholeFromHost{false, 0x30, 0x308, 0xCC, 0xDC};
  const bool wormhole = chip_ == Generation::wormhole;
  const Channel& channel = !wormhole                            ? kBlackholeFromHost
                           : offset == kWormholeToHost.doorbell ? kWormholeToHost
                                                                : kWormholeFromHost;
  if (offset != channel.doorbell) return;
  if (registers_[offset / 4] != (wormhole ? 0 : 1))
    throw_not_modelled("any PCI Express DMA command but starting channel 0");
  copy(channel, bar0);
  registers_[channel.size / 4] = 0;
  if (wormhole)
    host_.write(address_at(channel.done_address), bytes_of(registers_[channel.done_word / 4]));
}

void DmaEngine::copy(const Channel& channel, AddressSpace& bar0) const {
  std::array<uint8_t, 4096> buffer{};
  const uint64_t size = registers_[channel.size / 4];
  const uint64_t source = address_at(channel.size + 4);
  const uint64_t destination = address_at(channel.size + 12);
  const uint64_t in_bar0 = channel.to_host ? source : destination;
  for (uint64_t done = 0; done < size;) {
    // No piece crosses from one window into the next.
    const std::span piece(buffer.data(),
                          std::min(size - done, buffer.size() - (in_bar0 + done) % buffer.size()));
    if (channel.to_host) {
      bar0.read(source + done, piece);
      host_.write(destination + done, piece);
    } else {
      host_.read(source + done, piece);
      bar0.write(destination + done, piece);
    }
    done += piece.size();
  }
}

}  // namespace tensim
