// SFPLOADMACRO sequences that load a vector, add one to it and store it back.
#pragma once

#include "pipeline.h"

// LoadMacroConfig.Misc: the store's delay counts issued instructions, not cycles.
inline constexpr std::uint32_t kStoreCountsInstructions = 1 << 11;

TT_ALWAYS_INLINE void set_macro_options(std::uint32_t options) {
  constexpr std::uint32_t kMisc = 8, kFromImmediate = 1;
  TT_SFPCONFIG(options, kMisc, kFromImmediate);
}

// With `staged`, the sum waits for its store in L16, and otherwise in the loaded register.
TT_ALWAYS_INLINE void program_increment(std::uint32_t macro, bool staged) {
  constexpr std::uint32_t kFirstTemplateRegister = 12, kFirstSequence = 4;
  constexpr std::uint32_t kLowHalfAlone = 2, kHighHalf = 8;
  constexpr std::uint32_t kStore = 3, kFirstTemplate = 4, kLoadedIsVb = 0x80, kTwoLater = 2 << 3;
  const std::uint32_t in_l16 = staged ? 0x40 : 0;
  TTI_SFPMAD(p_sfpu::LCONST_1, 0, p_sfpu::LCONST_1, kFirstTemplateRegister, 0);
  TTI_SFPNOP;
  TT_SFPLOADI(p_sfpu::LREG0, kLowHalfAlone, (kFirstTemplate | kLoadedIsVb | in_l16) << 8);
  TT_SFPLOADI(p_sfpu::LREG0, kHighHalf, (kStore | kTwoLater | in_l16) << 8);
  TTI_SFPCONFIG(0, kFirstSequence + macro, 0);
}

// Each macro loads into the register of its own number.
TT_ALWAYS_INLINE void increment_vector(std::uint32_t macro, std::uint32_t vector) {
  TTI_SFPLOADMACRO(macro << 2 | macro, kAsConfigured, kVectorStay, 2 * vector);
}
