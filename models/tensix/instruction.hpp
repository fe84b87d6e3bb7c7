#pragma once

#include "models/common/fault.hpp"
#include "models/isa/disassembler.hpp"
#include "models/isa/instructions.hpp"

namespace tensim {

struct Instruction {
  uint32_t word = 0;
  // Where it was pushed; for an expanded instruction, where its MOP or REPLAY was.
  uint32_t pc = 0;
  CoreId core = CoreId::trisc0;
  uint8_t thread = 0;
  Generation chip = Generation::blackhole;
  // Still counted against the depth of the thread's first FIFO.
  bool holds_fifo_slot = false;
  uint32_t caller = 0;  // As in Site.
  // Only for observers: the thread's count of pushes, and of issues, up to and with this one.
  uint32_t push_number = 0;
  uint32_t issue_number = 0;

  isa::Opcode opcode() const { return isa::opcode_of(word); }
  Site site(Cycle now) const { return {{}, core, pc, now, isa::disassemble(word, chip), caller}; }
  [[gnu::cold, gnu::noinline]] void take_blame(Fault& fault, Cycle now) const {
    if (!fault.site) fault.site = site(now);
  }
};

}  // namespace tensim
