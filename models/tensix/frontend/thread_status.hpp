// The bits by which Blackhole's status CSRs say which kinds of instruction a thread has under way.
#pragma once

#include "models/tensix/execution_unit.hpp"

namespace tensim::thread_status {

inline constexpr unsigned kBits = 11;
inline constexpr uint32_t kReplay = 1U << 0;
inline constexpr uint32_t kMop = 1U << 1;

constexpr uint32_t bits_of(isa::Unit unit) {
  constexpr uint32_t kDataMovement = 1U << 8;
  switch (unit) {
    case isa::Unit::scalar: return 1U << 2 | kDataMovement;
    case isa::Unit::mover: return 1U << 3 | kDataMovement;
    case isa::Unit::unpacker: return 1U << 4 | kDataMovement;
    case isa::Unit::packer: return 1U << 5 | kDataMovement;
    case isa::Unit::config: return 1U << 6;
    case isa::Unit::sync: return 1U << 7;
    case isa::Unit::misc: return kDataMovement;
    case isa::Unit::vector: return 1U << 9;
    case isa::Unit::matrix: return 1U << 10;
    default: return 0;
  }
}

inline uint32_t bits_of(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case isa::Opcode::NOP: return 0;
    case isa::Opcode::MOP: return kMop;
    case isa::Opcode::REPLAY: {
      const isa::REPLAY operands{instruction.word};
      return operands.load_mode() == 0 || operands.execute_while_loading() != 0 ? kReplay : 0;
    }
    default: return bits_of(isa::unit_of(instruction.word, instruction.chip));
  }
}

}  // namespace tensim::thread_status
