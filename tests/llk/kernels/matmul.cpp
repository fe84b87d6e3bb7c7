// Each section is one block of rows of the product. The "a" operand of the arguments goes to SrcA,
// so it is the right-hand matrix.
#include "llk_math_matmul.h"
#include "llk_unpack_AB_matmul.h"
#include "sweep.h"

void run_thread(const Arguments& job) {
  const std::uint32_t columns = job.block_columns, rows = job.section_tiles / columns;
#if defined(LLK_TRISC_UNPACK)
  _llk_unpack_AB_matmul_init_(job.transpose_faces, columns, rows, job.steps);
  for (std::uint32_t section = 0; section < job.sections; ++section) {
    for (std::uint32_t step = 0; step < job.steps; ++step) {
      _llk_unpack_AB_matmul_(job.tile_b(0), job.tile_a(0), section * rows * job.steps + step,
                             step * columns, job.tile_size(job.format_b),
                             job.tile_size(job.format_a), false, false, columns, rows, job.steps);
    }
  }
#else
  choose_fidelity(job, [&]<MathFidelity kFidelity> {
    _llk_math_matmul_init_<kFidelity>(32, 32, 32, 32, false, job.transpose_faces, columns, rows);
  });
  for_each_section(job, [&] {
    for (std::uint32_t step = 0; step < job.steps; ++step) {
      _llk_math_matmul_<MathFidelity::LoFi>(0, columns, rows);
    }
  });
#endif
}
