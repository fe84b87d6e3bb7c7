// The vector unit's functions, each on a sum of two tiles. Nothing is initialised a second time, so
// the matrix and vector operations must leave each other's state alone.
#include "ckernel_sfpu.h"
#include "llk_math_eltwise_binary.h"
#include "llk_unpack_AB.h"
#include "sweep.h"

#if defined(LLK_TRISC_UNPACK)

void run_thread(const Arguments& job) {
  _llk_unpack_AB_init_();
  for (std::uint32_t tile = 0; tile < job.sections * job.section_tiles; ++tile) {
    _llk_unpack_AB_(job.tile_a(tile), job.tile_b(tile));
  }
}

#else

namespace {

enum Function { kAbs, kNegative, kSquare, kLeakyRelu };

void compute_face(const Arguments* job) {
  switch (job->operation) {
    case kAbs: return sfpu::_calculate_abs_<false>();
    case kNegative: return sfpu::_calculate_negative_<false>();
    case kSquare: return sfpu::_calculate_square_<false>();
    default: return sfpu::_calculate_lrelu_<false>(sfpu::kVectorsOfFace, job->slope);
  }
}

}  // namespace

void run_thread(const Arguments& job) {
  _llk_math_eltwise_binary_init_<ELWADD, NONE>(job.shape(), false);
  _llk_math_eltwise_unary_sfpu_init_();
  for_each_slot(job, [&](std::uint32_t slot) {
    _llk_math_eltwise_binary_<ELWADD, NONE, kAnySync, false>(job.shape(), slot);
    _llk_math_eltwise_unary_sfpu_params_(compute_face, slot, static_cast<int>(job.vector_mode),
                                         &job);
  });
}

#endif
