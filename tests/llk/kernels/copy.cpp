// Every way of getting one operand into DEST, and of transposing it there.
#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_math_transpose_dest.h"
#include "llk_unpack_A.h"
#include "llk_unpack_tilize.h"
#include "sweep.h"

#if defined(LLK_TRISC_UNPACK)

// With `tilize`, a row of the matrix is one section long.
void run_thread(const Arguments& job) {
  constexpr auto kNoReuse = EltwiseBinaryReuseDestType::NONE;
  if (job.tilize) {
    _llk_unpack_tilize_init_(job.format_a, job.register_a, job.section_tiles);
  } else {
    choose<NONE, COL, ROW, SCALAR>(job.broadcast, [&]<BroadcastType kBroadcast> {
      _llk_unpack_A_init_<kBroadcast, false, kNoReuse, UnpackToDestEn>(
          job.transpose_faces, job.transpose_within_faces, FACE_R_DIM, job.faces(), job.format_a,
          job.register_a);
    });
  }
  for (std::uint32_t tile = 0; tile < job.sections * job.section_tiles; ++tile) {
    const std::uint32_t slot = tile % job.section_tiles;
    if (job.tilize) {
      _llk_unpack_tilize_(job.tile_a(tile - slot), slot, job.format_a, job.register_a);
    } else {
      _llk_unpack_A_<NONE, false, kNoReuse, UnpackToDestEn>(job.tile_a(tile), job.format_a,
                                                            job.register_a);
    }
    if (job.transpose_in_dest) _llk_unpack_set_srcb_dummy_valid_();
  }
}

#else

namespace {

template <bool kWide>
void init_copy(const Arguments& job) {
  if (job.tilize) {
    _llk_math_eltwise_unary_datacopy_init_<A2D, kWide, NONE, true>();
    return;
  }
  choose<NONE, COL, ROW, SCALAR>(job.broadcast, [&]<BroadcastType kBroadcast> {
    _llk_math_eltwise_unary_datacopy_init_<kBroadcast == NONE ? A2D : B2D, kWide, kBroadcast>(
        job.faces());
  });
}

// If the unpacker has already exchanged the faces, math only transposes each.
template <bool kWide>
void transpose(const Arguments& job, std::uint32_t slot) {
  choose<false, true>(!job.transpose_faces, [slot]<bool kExchangeFaces> {
    _llk_math_transpose_dest_init_<kExchangeFaces, kWide>();
    _llk_math_transpose_dest_<kWide, kExchangeFaces, kWide>(slot);
  });
  init_copy<kWide>(job);
}

}  // namespace

void run_thread(const Arguments& job) {
  choose_width(job, [&]<bool kWide> {
    init_copy<kWide>(job);
    for_each_slot(job, [&](std::uint32_t slot) {
      _llk_math_eltwise_unary_datacopy_<A2D, kAnySync, kWide, NONE, UnpackToDestEn>(
          slot, job.format_a, job.register_a, job.faces());
      if (job.transpose_in_dest) transpose<kWide>(job, slot);
    });
  });
}

#endif
