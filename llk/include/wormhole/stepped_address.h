// An L1 address that a MOP can advance. Wormhole cannot add to a configuration word, so the address
// and its step are kept in Tensix registers.
#pragma once

#include <cstdint>

#include "ckernel.h"

namespace ckernel::stepped_address {

inline constexpr std::uint32_t kAddressGpr = kScratchGpr, kStepGpr = kScratchGpr + 1;

TT_ALWAYS_INLINE void set(std::uint32_t address) { write_gpr(kAddressGpr, address); }
TT_ALWAYS_INLINE void set_step(std::uint32_t step) { write_gpr(kStepGpr, step); }

inline constexpr std::uint32_t kAdvance = TT_OP_ADDDMAREG(0, kAddressGpr, kAddressGpr, kStepGpr);

// REG2FLOP reaches only THCON's words, but holds the thread until it has written.
constexpr std::uint32_t copy_to(std::uint32_t config_word) {
  constexpr std::uint32_t kOneWord = 1;
  constexpr std::uint32_t kFirst = field::layout_of(tensim::kKernelGeneration).first_thcon_word;
  return TT_OP_REG2FLOP(kOneWord, 0, 0, 0, config_word - kFirst, kAddressGpr);
}

}  // namespace ckernel::stepped_address
