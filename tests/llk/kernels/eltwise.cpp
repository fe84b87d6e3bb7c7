// Element-wise operations. Each result takes `steps` pairs of tiles; with `reuse`, it starts as a
// copy of a tile of A and then meets one tile of B.
#include "llk_math_eltwise_binary.h"
#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_unpack_A.h"
#include "llk_unpack_AB.h"
#include "sweep.h"

namespace {

using Reuse = EltwiseBinaryReuseDestType;

void choose_operands(const Arguments& job, auto body) {
  choose<Reuse::NONE, Reuse::DEST_TO_SRCA, Reuse::DEST_TO_SRCB>(job.reuse, [&]<Reuse kReuse> {
    const auto with = [&]<BroadcastType kBroadcast> {
      body.template operator()<kBroadcast, kReuse>();
    };
    if constexpr (kReuse == Reuse::DEST_TO_SRCB) {
      choose<NONE>(job.broadcast, with);
    } else {
      choose<NONE, COL, ROW, SCALAR>(job.broadcast, with);
    }
  });
}

}  // namespace

#if defined(LLK_TRISC_UNPACK)

void run_thread(const Arguments& job) {
  const auto init = [&]<BroadcastType kBroadcast, Reuse kReuse> {
    if constexpr (kReuse == Reuse::NONE) {
      _llk_unpack_AB_init_<kBroadcast>(job.shape(), job.transpose_faces);
    } else {
      _llk_unpack_A_init_<kBroadcast, true, kReuse>();
    }
  };
  for (std::uint32_t tile = 0; tile < job.sections * job.section_tiles * job.steps; ++tile) {
    if (job.reuse) {
      _llk_unpack_A_init_();
      _llk_unpack_A_(job.tile_a(tile));
    }
    if (job.reuse || tile == 0) choose_operands(job, init);
    if (job.reuse) {
      _llk_unpack_A_(job.tile_b(tile));
    } else {
      _llk_unpack_AB_(job.tile_a(tile), job.tile_b(tile));
    }
  }
}

#else

namespace {

void init_operation(const Arguments& job) {
  choose_operands(job, [&]<BroadcastType kBroadcast, Reuse kReuse> {
    if (job.operation == ELWMUL) {
      choose_fidelity(job, [&]<MathFidelity kFidelity> {
        _llk_math_eltwise_binary_init_<ELWMUL, kBroadcast, kFidelity, kReuse>(job.shape(),
                                                                              job.accumulate);
      });
    } else {
      choose<ELWADD, ELWSUB>(job.operation, [&]<EltwiseBinaryType kType> {
        _llk_math_eltwise_binary_init_<kType, kBroadcast, MathFidelity::LoFi, kReuse>(
            job.shape(), job.accumulate);
      });
    }
  });
}

void compute(const Arguments& job, std::uint32_t slot) {
  choose<ELWMUL, ELWADD, ELWSUB>(job.operation, [&]<EltwiseBinaryType kType> {
    choose<Reuse::NONE, Reuse::DEST_TO_SRCA, Reuse::DEST_TO_SRCB>(job.reuse, [&]<Reuse kReuse> {
      _llk_math_eltwise_binary_<kType, NONE, kAnySync, false, MathFidelity::LoFi, kReuse>(
          job.shape(), slot);
    });
  });
}

}  // namespace

void run_thread(const Arguments& job) {
  init_operation(job);
  for_each_slot(job, [&](std::uint32_t slot) {
    if (job.reuse) {
      choose_width(job, [&]<bool kWide> {
        _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
        _llk_math_eltwise_unary_datacopy_<A2D, kAnySync, kWide>(slot, job.format_a, job.register_a);
      });
      init_operation(job);
    }
    for (std::uint32_t step = 0; step < job.steps; ++step) compute(job, slot);
  });
}

#endif
