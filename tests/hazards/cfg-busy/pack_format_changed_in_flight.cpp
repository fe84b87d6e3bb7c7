// Pack changes its output format between two tiles, behind a wait for the wrong unit.
#include "../support/pipeline.h"

constexpr std::uint32_t kFloat32 = to_underlying(DataFormat::Float32);

void run_kernel(const std::uint32_t* /*args*/) {
  with_one_section([] {
    pack_slot(0, tile_address(output, 0));  // REPORTED
    TT_STALLWAIT(p_stall::STALL_CFG, with_bug ? p_stall::THCON : p_stall::THCON | p_stall::PACK);
    write_config(field::THCON_SEC0_REG1_Out_data_format, kFloat32);  // REPORTED
    pack_slot(1, L1_ADDRESS(extra));
  });
}
