// The registers of a NoC interface unit, which noc.h and dataflow_api.h both drive.
#pragma once

#include <cstdint>

#include "ckernel_riscv.h"
#include "models/isa/generation.hpp"

namespace tensim::noc {

inline constexpr bool kIsWormhole = kKernelGeneration == Generation::wormhole;
inline constexpr std::uint32_t kMaxPacketBytes = kIsWormhole ? 8192 : 16384;

// Those of NoC 0 and its first command buffer. The others lie at multiples of the strides.
enum Register : std::uint32_t {
  kTarget = map::kNocRegisters,
  kReturn = kTarget + 0x0C,
  kTag = kTarget + 0x18,
  kControl = kTarget + 0x1C,
  kLengthOrOperation = kTarget + 0x20,
  kOperand = kTarget + (kIsWormhole ? 0x24 : 0x28),
  kCommand = kTarget + (kIsWormhole ? 0x28 : 0x40),
  kNodeId = kCommand + 4,
  kConfig = kTarget + 0x100,
  kAtomicsAnswered = kTarget + 0x200,
  kWritesAcknowledged = kTarget + 0x204,
  kReadsAnswered = kTarget + 0x208,
  kWritesSent = kTarget + 0x228,
  kResponsesAwaited = kTarget + 0x240,  // For transaction ID 0.
};
inline constexpr std::uint32_t kNocStride = 0x10000;
inline constexpr std::uint32_t kCommandBufferStride = kIsWormhole ? 0x400 : 0x800;

enum Control : std::uint32_t {
  kNoFlags = 0,
  kRead = 0,
  kAtomic = 1,
  kWrite = 2,
  kAcknowledged = 1 << 4,
  kMulticast = 1 << 5,
  kLinked = 1 << 6,
  kReservePath = 1 << 8,
  kIncludeSender = 1 << 17,
};

// Packets that share a virtual channel and a route stay in order.
constexpr std::uint32_t on_channel(std::uint32_t channel) { return 1 << 7 | channel << 13; }

// A place is a pair of coordinates as the registers hold it. A multicast has its last corner's
// place, and above that its first corner's.
inline constexpr std::uint32_t kCoordinateBits = 6, kPlaceBits = 2 * kCoordinateBits;
inline constexpr std::uint32_t kCoordinateMask = (1 << kCoordinateBits) - 1;
inline constexpr std::uint32_t kPlaceMask = (1 << kPlaceBits) - 1;
constexpr std::uint32_t place_at(std::uint32_t x, std::uint32_t y) {
  return x | y << kCoordinateBits;
}
constexpr std::uint32_t x_of(std::uint32_t place) { return place & kCoordinateMask; }
constexpr std::uint32_t y_of(std::uint32_t place) { return x_of(place >> kCoordinateBits); }

constexpr std::uint32_t increment_word_at(std::uint32_t address) {
  constexpr std::uint32_t kIncrementWholeWord = 1 << 12 | 31 << 2;
  return kIncrementWholeWord | address / 4 % 4;
}

class CommandBuffer {
 public:
  constexpr CommandBuffer(std::uint32_t noc, std::uint32_t index)
      : offset_(noc * kNocStride + index * kCommandBufferStride) {}

  void set(Register field, std::uint32_t value) const {
    ckernel::reg_write(offset_ + field, value);
  }

  // `field` is kTarget or kReturn.
  void set_address(Register field, std::uint32_t place, std::uint32_t address) const {
    set(field, address);
    ckernel::reg_write(offset_ + field + 4, kIsWormhole ? place << 4 : 0);
    if constexpr (!kIsWormhole) ckernel::reg_write(offset_ + field + 8, place);
  }

  // No field may change from then until the buffer is free.
  void start(std::uint32_t control, std::uint32_t length_or_operation) const {
    set(kControl, control);
    set(kLengthOrOperation, length_or_operation);
    set(kCommand, 1);
  }

  void wait_until_free() const {
    while (ckernel::reg_read(offset_ + kCommand) != 0) continue;
  }

 private:
  std::uint32_t offset_;
};

// On Blackhole, what a NoC has written is seen only once the data cache has been emptied.
template <typename Condition>
void poll_l1(const volatile std::uint32_t* word, Condition holds) {
  do {
    ckernel::invalidate_data_cache();
  } while (!holds(*word));
}

}  // namespace tensim::noc
