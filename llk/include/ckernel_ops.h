// For every Tensix instruction X: TT_OP_X(...) is its word, TT_X(...) pushes it with a store, and
// TTI_X(...) embeds it in the RISC-V code if its operands are constants.
#pragma once

#include <cstdint>

#include "ckernel_chip.h"
#include "ckernel_riscv.h"
#include "models/isa/instructions.hpp"

#define TT_ALWAYS_INLINE [[gnu::always_inline]] inline
// Put before a short loop of instructions, this makes their operands constants.
#define TT_UNROLL _Pragma("GCC unroll 16")

namespace ckernel {

TT_ALWAYS_INLINE void push_instruction(std::uint32_t word) {
  *register_at(tensim::map::kInstructionPush) = word;
}

TT_ALWAYS_INLINE void issue_instruction(std::uint32_t word) {
  const std::uint32_t embedded = tensim::isa::to_inline_word(word);
  if (__builtin_constant_p(embedded)) {
    asm volatile(".word %0" : : "i"(embedded));
  } else {
    push_instruction(word);
  }
}

}  // namespace ckernel

#define INSTRUCTION(mnemonic, opcode, unit, operands)                       \
  inline constexpr auto TT_OP_##mnemonic = ckernel::chip::encode::mnemonic; \
  TT_ALWAYS_INLINE void TT_##mnemonic(auto... values) {                     \
    ckernel::push_instruction(ckernel::chip::encode::mnemonic(values...));  \
  }                                                                         \
  TT_ALWAYS_INLINE void TTI_##mnemonic(auto... values) {                    \
    ckernel::issue_instruction(ckernel::chip::encode::mnemonic(values...)); \
  }
#include "models/isa/instructions.def"
#undef INSTRUCTION

// Kernels write the instructions that have no operands without parentheses.
#define TT_OP_NOP TT_OP_NOP()
#define TTI_NOP TTI_NOP()
#define TT_OP_DMANOP TT_OP_DMANOP()
#define TTI_DMANOP TTI_DMANOP()
#define TT_OP_SFPNOP TT_OP_SFPNOP()
#define TTI_SFPNOP TTI_SFPNOP()
#define TT_OP_TRNSPSRCA TT_OP_TRNSPSRCA()
#define TTI_TRNSPSRCA TTI_TRNSPSRCA()
#define TT_OP_TRNSPSRCB TT_OP_TRNSPSRCB()
#define TTI_TRNSPSRCB TTI_TRNSPSRCB()
#define TT_OP_RAREB TT_OP_RAREB()
#define TTI_RAREB TTI_RAREB()
#define TT_OP_CLREXPHIST TT_OP_CLREXPHIST()
#define TTI_CLREXPHIST TTI_CLREXPHIST()
#define TT_OP_RSTDMA TT_OP_RSTDMA()
#define TTI_RSTDMA TTI_RSTDMA()
#define TT_OP_TBUFCMD TT_OP_TBUFCMD()
#define TTI_TBUFCMD TTI_TBUFCMD()
