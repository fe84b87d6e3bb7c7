// What the sweep's kernels share. They take every choice as an argument, so that one build of each
// serves all its cases.
#pragma once

#include <cstdint>
#include <cstring>

#include "llk_math_common.h"
#include "llk_unpack_common.h"

// sweep.py reads the names from here.
struct Arguments {
  std::uint32_t a, b, result;
  std::uint32_t format_a, format_b, register_a, register_b, pack_format, result_format;
  std::uint32_t wide_dest, full_sync;
  std::uint32_t sections, section_tiles, face_rows, face_columns;
  std::uint32_t operation, broadcast, fidelity, dimension, reuse, accumulate, steps, block_columns;
  std::uint32_t transpose_faces, transpose_within_faces, transpose_in_dest, tilize;
  std::uint32_t vector_mode, slope;
  std::uint32_t pack_method, relu, accumulate_in_l1, reduce_mask;
  std::uint32_t unpack_delay, math_delay, pack_delay;

  std::uint32_t faces() const { return face_rows * face_columns; }
  TensorShape shape() const {
    return {FACE_R_DIM, FACE_C_DIM, static_cast<std::uint8_t>(face_rows),
            static_cast<std::uint8_t>(face_columns)};
  }
  std::uint32_t tile_size(std::uint32_t format) const {
    return GET_L1_HEADERLESS_TILE_SIZE(format) * faces() / TILE_NUM_FACES;
  }
  std::uint32_t tile_a(std::uint32_t i) const { return L1_ADDRESS(a) + i * tile_size(format_a); }
  std::uint32_t tile_b(std::uint32_t i) const { return L1_ADDRESS(b) + i * tile_size(format_b); }
};

enum PackMethod { kEachTile, kWholeSection, kZeros, kUntilizeEachTile, kUntilizeSection };

// Calls `body` with the one of `kChoices` that equals `value` as its template argument.
template <auto... kChoices>
void choose(std::uint32_t value, auto body) {
  const bool found = ((value == static_cast<std::uint32_t>(kChoices) &&
                       (body.template operator()<kChoices>(), true)) ||
                      ...);
  LLK_ASSERT(found, "the kernel was not built with this choice");
}

void choose_width(const Arguments& job, auto body) { choose<false, true>(job.wide_dest, body); }

void choose_dest(const Arguments& job, auto body) {
  choose<SyncHalf, SyncFull>(job.full_sync, [&]<DstSync kSync> {
    choose_width(job, [&]<bool kWide> { body.template operator()<kSync, kWide>(); });
  });
}

void choose_fidelity(const Arguments& job, auto body) {
  using enum MathFidelity;
  choose<LoFi, HiFi2, HiFi3, HiFi4>(job.fidelity, body);
}

// The hand-over of DEST is all that depends on the sync mode, so other calls are given this one.
inline constexpr DstSync kAnySync = SyncHalf;

inline void start_unpack(const Arguments& job) {
  choose_width(job, [&]<bool kWide> {
    _llk_unpack_hw_configure_<kWide>(job.format_a, job.format_b, job.register_a, job.register_b,
                                     FACE_R_DIM, FACE_R_DIM, job.faces(), job.faces());
  });
}

inline void start_math(const Arguments& job) {
  choose_dest(job, []<DstSync kSync, bool kWide> { _llk_math_pack_sync_init_<kSync, kWide>(); });
  choose_width(job, [&]<bool kWide> {
    choose<false, true>(job.pack_method >= kUntilizeEachTile, [&]<bool kUntilize> {
      _llk_math_hw_configure_<kWide, kUntilize>(job.register_a, job.register_b);
    });
  });
}

void for_each_section(const Arguments& job, auto fill) {
  for (std::uint32_t section = 0; section < job.sections; ++section) {
    _llk_math_wait_for_dest_available_<kAnySync>();
    fill();
    choose_dest(job,
                []<DstSync kSync, bool kWide> { _llk_math_dest_section_done_<kSync, kWide>(); });
  }
}

void for_each_slot(const Arguments& job, auto fill) {
  for_each_section(job, [&] {
    for (std::uint32_t slot = 0; slot < job.section_tiles; ++slot) fill(slot);
  });
}

inline void wait_cycles(std::uint32_t cycles) {
  const std::uint64_t end = read_wall_clock() + cycles;
  while (read_wall_clock() < end) {
  }
}

void run_thread(const Arguments& job);

// NOLINTNEXTLINE(misc-definitions-in-headers): each kernel is one translation unit.
void run_kernel(const std::uint32_t* args) {
  Arguments job;
  std::memcpy(&job, args, sizeof job);
#if defined(LLK_TRISC_UNPACK)
  wait_cycles(job.unpack_delay);
  start_unpack(job);
#elif defined(LLK_TRISC_MATH)
  wait_cycles(job.math_delay);
  start_math(job);
#else
  wait_cycles(job.pack_delay);
#endif
  run_thread(job);
}
