// What STALLWAIT, SEMWAIT and STREAMWAIT block, and what STALLWAIT waits for.
#pragma once

#include <bit>

#include "models/tensix/instruction.hpp"

namespace tensim::waiting {

using isa::Opcode;
using isa::Unit;

enum BlockBit : uint32_t {
  kBlockDataMovement = 1U << 0,
  kBlockSync = 1U << 1,
  kBlockPacker = 1U << 2,
  kBlockUnpackers = 1U << 3,
  kBlockMover = 1U << 4,
  kBlockScalar = 1U << 5,
  kBlockMatrix = 1U << 6,
  kBlockConfig = 1U << 7,
  kBlockVector = 1U << 8,
  kBlockAll = 0x1FF,
};

// STALLWAIT's condition bits.
enum Condition : unsigned {
  kScalarDone,
  kUnpacker0Done,
  kUnpacker1Done,
  kPackerDone,
  kMatrixDone,
  kSrcaFree,
  kSrcbFree,
  kSrcaValid,
  kSrcbValid,
  kMoverDone,
  kCoreStoresLanded,
  kVectorDone,
  kConfigDone,
};

constexpr uint32_t block_bits_of(Unit unit) {
  switch (unit) {
    case Unit::misc: return kBlockDataMovement;
    case Unit::sync: return kBlockSync;
    case Unit::packer: return kBlockDataMovement | kBlockPacker;
    case Unit::unpacker: return kBlockDataMovement | kBlockUnpackers;
    case Unit::mover: return kBlockDataMovement | kBlockMover;
    case Unit::scalar: return kBlockDataMovement | kBlockScalar;
    case Unit::matrix: return kBlockMatrix;
    case Unit::config: return kBlockConfig;
    case Unit::vector: return kBlockVector;
    default: return 0;
  }
}

constexpr bool is_wait(Opcode opcode) {
  return opcode == Opcode::STALLWAIT || opcode == Opcode::SEMWAIT || opcode == Opcode::STREAMWAIT;
}

constexpr bool blocks(uint32_t wait_word, Opcode opcode, Unit unit) {
  uint32_t mask = isa::STALLWAIT{wait_word}.block_mask();
  if (mask == 0) mask = kBlockMatrix;
  if (is_wait(opcode)) return true;  // There is one latch.
  if (opcode == Opcode::NOP) return mask == kBlockAll;
  return (mask & block_bits_of(unit)) != 0;
}

// Wormhole has a bit for each of four packers, which moves the later conditions up.
constexpr unsigned extra_packer_bits(Generation chip) {
  return chip == Generation::wormhole ? 3 : 0;
}

// None for a wait on a semaphore or a stream. Naming no condition stands for a default.
inline uint32_t conditions_of(const Instruction& wait) {
  if (wait.opcode() == Opcode::STREAMWAIT) return 0;
  const uint32_t defaults = (1U << (kMatrixDone + extra_packer_bits(wait.chip))) - 1;
  if (wait.opcode() == Opcode::SEMWAIT)
    return isa::SEMWAIT{wait.word}.conditions() != 0 ? 0 : defaults;
  const uint32_t named = wait.chip == Generation::wormhole
                             ? isa::wormhole::STALLWAIT{wait.word}.conditions()
                             : isa::STALLWAIT{wait.word}.conditions();
  return named != 0 ? named : defaults;
}

// Calls visit(condition, packer) for each bit.
template <typename Visit>
void for_each_condition(uint32_t conditions, Generation chip, Visit visit) {
  const unsigned extra_bits = extra_packer_bits(chip);
  for (; conditions != 0; conditions &= conditions - 1) {
    const unsigned index = std::countr_zero(conditions);
    if (index < kPackerDone) {
      visit(index, 0U);
    } else if (index <= kPackerDone + extra_bits) {
      visit(unsigned{kPackerDone}, index - kPackerDone);
    } else {
      visit(index - extra_bits, 0U);
    }
  }
}

}  // namespace tensim::waiting
