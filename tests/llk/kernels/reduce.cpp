// Each result reduces `steps` tiles of A, with the one tile of B as the scaler.
#include "llk_math_reduce.h"
#include "llk_unpack_AB_reduce.h"
#include "sweep.h"

void run_thread(const Arguments& job) {
  const auto choose_dimension = [&](auto body) {
    choose<REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR>(job.dimension, body);
  };
#if defined(LLK_TRISC_UNPACK)
  choose_dimension([&]<ReduceDim kDim> { _llk_unpack_AB_reduce_init_<SUM, kDim>(job.shape()); });
  for (std::uint32_t tile = 0; tile < job.sections * job.section_tiles * job.steps; ++tile) {
    _llk_unpack_AB_reduce_<SUM, REDUCE_ROW>(job.tile_a(tile), job.tile_b(0));
  }
#else
  choose<SUM, AVG, MAX>(job.operation, [&]<PoolType kType> {
    choose_fidelity(job, []<MathFidelity kFidelity> {
      _llk_math_reduce_init_<kType, REDUCE_ROW, false, kFidelity>();
    });
  });
  for_each_slot(job, [&](std::uint32_t slot) {
    for (std::uint32_t step = 0; step < job.steps; ++step) {
      choose_dimension([&]<ReduceDim kDim> {
        choose_width(job, [&]<bool kWide> {
          _llk_math_reduce_<SUM, kDim, kWide, MathFidelity::LoFi>(slot, job.shape());
        });
      });
    }
  });
#endif
}
