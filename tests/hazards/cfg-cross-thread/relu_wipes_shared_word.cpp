// Pack turns ReLU on by writing a whole word, in which math keeps a zero flag.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_MATH)
  start_math();
  cfg_reg_rmw_tensix<ALU_ACC_CTRL_Zero_Flag_disabled_src_RMW>(1);  // REPORTED
  copy_tiles(tile_count);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  _llk_pack_init_(kFormat);
  drain_sections(tile_count, [](std::uint32_t first) {
    constexpr field::Field kRelu = field::STACC_RELU_ApplyRelu;
    if (with_bug) {
      drain_before_config(p_stall::PACK);
      write_config_word(kRelu, kRelu.place(ZERO_RELU));  // REPORTED
    } else {
      _llk_pack_relu_config_(ZERO_RELU);
    }
    pack_slot(0, tile_address(output, first));
    pack_slot(1, tile_address(output, first + 1));
  });
#endif
}
