// Address modes: how an instruction moves the row counters once it has used them. For each counter
// `clr` zeroes it, `cr` adds `incr` to a saved copy and returns to that, and otherwise it advances.
#pragma once

#include <cstdint>

#include "ckernel_config.h"

namespace ckernel {

inline constexpr std::uint8_t ADDR_MOD_0 = 0, ADDR_MOD_1 = 1, ADDR_MOD_2 = 2, ADDR_MOD_3 = 3,
                              ADDR_MOD_4 = 4, ADDR_MOD_5 = 5, ADDR_MOD_6 = 6, ADDR_MOD_7 = 7;

struct CounterStep {
  int incr = 0;
  bool clr = false;
  bool cr = false;
  bool c_to_cr = false;  // DEST only: advance, and save the result.
};

struct addr_mod_t {
  CounterStep srca = {}, srcb = {}, dest = {}, fidelity = {}, bias = {};

  TT_ALWAYS_INLINE void set(std::uint32_t index) const {
    using namespace field;
    constexpr std::uint32_t kStride =
        ADDR_MOD_AB_SEC1_SrcAIncr.word - ADDR_MOD_AB_SEC0_SrcAIncr.word;
    TTI_SETC16(ADDR_MOD_AB_SEC0_SrcAIncr.word + index * kStride,
               ADDR_MOD_AB_SEC0_SrcAIncr.place(srca.incr) | ADDR_MOD_AB_SEC0_SrcACR.place(srca.cr) |
                   ADDR_MOD_AB_SEC0_SrcAClear.place(srca.clr) |
                   ADDR_MOD_AB_SEC0_SrcBIncr.place(srcb.incr) |
                   ADDR_MOD_AB_SEC0_SrcBCR.place(srcb.cr) |
                   ADDR_MOD_AB_SEC0_SrcBClear.place(srcb.clr));
    TTI_SETC16(ADDR_MOD_DST_SEC0_DestIncr.word + index,
               ADDR_MOD_DST_SEC0_DestIncr.place(dest.incr) |
                   ADDR_MOD_DST_SEC0_DestCR.place(dest.cr) |
                   ADDR_MOD_DST_SEC0_DestClear.place(dest.clr) |
                   ADDR_MOD_DST_SEC0_DestCToCR.place(dest.c_to_cr) |
                   ADDR_MOD_DST_SEC0_FidelityIncr.place(fidelity.incr) |
                   ADDR_MOD_DST_SEC0_FidelityClear.place(fidelity.clr));
    TTI_SETC16(ADDR_MOD_BIAS_SEC0_BiasIncr.word + index,
               ADDR_MOD_BIAS_SEC0_BiasIncr.place(bias.incr) |
                   ADDR_MOD_BIAS_SEC0_BiasClear.place(bias.clr));
  }
};

struct addr_mod_pack_t {
  CounterStep y_src = {}, y_dst = {}, z_src = {}, z_dst = {};

  TT_ALWAYS_INLINE void set(std::uint32_t index) const {
    using namespace field;
    const std::uint32_t source = ADDR_MOD_PACK_SEC0_YsrcIncr.place(y_src.incr) |
                                 ADDR_MOD_PACK_SEC0_YsrcCR.place(y_src.cr) |
                                 ADDR_MOD_PACK_SEC0_YsrcClear.place(y_src.clr) |
                                 ADDR_MOD_PACK_SEC0_ZsrcIncr.place(z_src.incr) |
                                 ADDR_MOD_PACK_SEC0_ZsrcClear.place(z_src.clr);
    const std::uint32_t target = ADDR_MOD_PACK_SEC0_YdstIncr.place(y_dst.incr) |
                                 ADDR_MOD_PACK_SEC0_YdstCR.place(y_dst.cr) |
                                 ADDR_MOD_PACK_SEC0_YdstClear.place(y_dst.clr) |
                                 ADDR_MOD_PACK_SEC0_ZdstIncr.place(z_dst.incr) |
                                 ADDR_MOD_PACK_SEC0_ZdstClear.place(z_dst.clr);
    TTI_SETC16(ADDR_MOD_PACK_SEC0_YsrcIncr.word + index, source | target);
  }
};

}  // namespace ckernel
