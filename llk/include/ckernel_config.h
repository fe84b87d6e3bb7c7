// Writing configuration from the instruction stream, which keeps it in order with the thread's
// other instructions. The caller first drains the unit that reads the field. Writing a field
// that the chip does not have does nothing.
#pragma once

#include <cstdint>

#include "cfg_defines.h"
#include "ckernel_instr_params.h"
#include "ckernel_ops.h"

namespace ckernel {

namespace field = tensim::cfg;

// The Tensix register of each thread that this library overwrites. On Wormhole it also uses the
// next.
inline constexpr std::uint32_t kScratchGpr = 12;

// For stores from the core, which are not in order with the instruction stream.
inline volatile std::uint32_t* get_cfg_pointer() { return register_at(tensim::map::kConfig); }

// Holds back configuration writes until this thread's work in `units` is complete.
TT_ALWAYS_INLINE void drain_before_config(std::uint32_t units) {
  TTI_STALLWAIT(p_stall::STALL_CFG, units);
}

// Atomic for each byte, so threads may own different fields of one word.
TT_ALWAYS_INLINE void write_config_bits(std::uint32_t word, std::uint32_t mask,
                                        std::uint32_t bits) {
  const auto byte = [](std::uint32_t value, unsigned index) { return value >> 8 * index & 0xFF; };
  bits &= mask;
  if (byte(mask, 0) != 0) TTI_RMWCIB0(byte(mask, 0), byte(bits, 0), word);
  if (byte(mask, 1) != 0) TTI_RMWCIB1(byte(mask, 1), byte(bits, 1), word);
  if (byte(mask, 2) != 0) TTI_RMWCIB2(byte(mask, 2), byte(bits, 2), word);
  if (byte(mask, 3) != 0) TTI_RMWCIB3(byte(mask, 3), byte(bits, 3), word);
}

TT_ALWAYS_INLINE void write_config(field::Field target, std::uint32_t value) {
  write_config_bits(target.word, target.mask(), target.place(value));
}

// Also zeroes the other fields of the word.
TT_ALWAYS_INLINE void write_config(field::ThreadField target, std::uint32_t value) {
  if (target.exists()) TTI_SETC16(target.word, target.place(value));
}

TT_ALWAYS_INLINE void write_gpr(std::uint32_t gpr, std::uint32_t value) {
  TTI_SETDMAREG(0, LOWER_HALFWORD(value), 0, LO_16(gpr));
  TTI_SETDMAREG(0, UPPER_HALFWORD(value), 0, HI_16(gpr));
}

// Replaces the whole word in which `member` lies.
TT_ALWAYS_INLINE void write_config_word(field::Field member, std::uint32_t value) {
  if (!member.exists()) return;
  write_gpr(kScratchGpr, value);
  drain_before_config(p_stall::THCON);
  TTI_WRCFG(kScratchGpr, p_cfg::WRCFG_32b, member.word);
  TTI_NOP;  // WRCFG takes two cycles, and nothing interlocks its readers.
}

template <field::Field kField>
TT_ALWAYS_INLINE void cfg_reg_rmw_tensix(std::uint32_t value) {
  write_config(kField, value);
}

template <std::uint32_t kWord, std::uint32_t kShift, std::uint32_t kMask>
TT_ALWAYS_INLINE void cfg_reg_rmw_tensix(std::uint32_t value) {
  write_config_bits(kWord, kMask, value << kShift);
}

}  // namespace ckernel
