// Streams full sections of DEST through one operation, from L1 to L1, and times the steady state.
// Arguments: the operation's index in `kOperations`, and the number of sections to time.
#include "llk_math_eltwise_binary.h"
#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_math_matmul.h"
#include "llk_math_reduce.h"
#include "llk_pack.h"
#include "llk_unpack_A.h"
#include "llk_unpack_AB.h"
#include "llk_unpack_AB_matmul.h"
#include "llk_unpack_AB_reduce.h"
#include "llk_unpack_tilize.h"
#include "profiler.h"

namespace {

#ifdef FLOAT32
constexpr bool kWide = true;
#else
constexpr bool kWide = false;
#endif

constexpr std::uint32_t kFormat =
    to_underlying(kWide ? DataFormat::Float32 : DataFormat::Float16_b);
constexpr std::uint32_t kTiles = kWide ? 4 : 8;
constexpr std::uint32_t kTileWords = kWide ? 256 : 128;
constexpr std::uint32_t kA = 0x2FFF, kB = 0x3FFF, kResult = 0x4FFF;
constexpr std::uint32_t kWarmUpSections = 4;

struct PacksTiles {
  static constexpr bool kToDest = false;
#if defined(LLK_TRISC_PACK)
  static void init() { _llk_pack_init_(kFormat); }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_pack_<SyncHalf, kWide>(tile, kResult + tile * kTileWords);
    }
  }
#endif
};

struct Copy : PacksTiles {
  static constexpr bool kToDest = kWide;
#if defined(LLK_TRISC_UNPACK)
  static constexpr auto kNoReuse = EltwiseBinaryReuseDestType::NONE;
  static void init() {
    _llk_unpack_A_init_<NONE, false, kNoReuse, kWide>(0, 0, FACE_R_DIM, 4, kFormat, kFormat);
  }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_unpack_A_<NONE, false, kNoReuse, kWide>(kA + tile * kTileWords, kFormat, kFormat);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() { _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>(4, kFormat); }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_math_eltwise_unary_datacopy_<A2D, SyncHalf, kWide, NONE, kWide>(tile, kFormat, kFormat);
    }
  }
#endif
};

struct Tilize : Copy {
#if defined(LLK_TRISC_UNPACK)
  static void init() { _llk_unpack_tilize_init_(kFormat, kFormat, kTiles); }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_unpack_tilize_(kA, tile, kFormat, kFormat);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() { _llk_math_eltwise_unary_datacopy_init_<A2D, kWide, NONE, true>(4, kFormat); }
#elif defined(LLK_TRISC_PACK)
  static void init() { _llk_pack_init_<false, false, true>(kFormat); }
#endif
};

struct Untilize : Copy {
#if defined(LLK_TRISC_MATH)
  static void init() {
    _llk_math_reconfig_remap_(true);
    Copy::init();
  }
#elif defined(LLK_TRISC_PACK)
  static void init() { _llk_pack_untilize_init_<kTiles>(kFormat, kFormat); }
  static void section() { _llk_pack_untilize_<kTiles>(kResult, kFormat); }
#endif
};

template <EltwiseBinaryType kType, MathFidelity kFidelity>
struct ElementWise : PacksTiles {
#if defined(LLK_TRISC_UNPACK)
  static void init() { _llk_unpack_AB_init_(DEFAULT_TENSOR_SHAPE); }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_unpack_AB_(kA + tile * kTileWords, kB + tile * kTileWords);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() {
    _llk_math_eltwise_binary_init_<kType, NONE, kFidelity>(DEFAULT_TENSOR_SHAPE, 0);
  }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_math_eltwise_binary_<kType, NONE, SyncHalf, kWide, kFidelity>(DEFAULT_TENSOR_SHAPE, tile,
                                                                         false);
    }
  }
#endif
};

// A block of two rows, four steps along K.
template <MathFidelity kFidelity>
struct Matmul : PacksTiles {
  static constexpr std::uint32_t kRows = 2, kAcross = kTiles / kRows, kSteps = 4;
#if defined(LLK_TRISC_UNPACK)
  static void init() { _llk_unpack_AB_matmul_init_(0, kAcross, kRows, kSteps); }
  static void section() {
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      _llk_unpack_AB_matmul_(kA, kB, step, step * kAcross, kTileWords, kTileWords, false, false,
                             kAcross, kRows, kSteps);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() {
    _llk_math_matmul_init_<kFidelity>(32, 32, 32, 32, false, 0, kAcross, kRows);
  }
  static void section() {
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      _llk_math_matmul_<kFidelity>(0, kAcross, kRows);
    }
  }
#endif
};

// Each tile of the result by itself, as matmul_tiles does it.
struct MatmulTiles : PacksTiles {
  static constexpr std::uint32_t kSteps = 4;
#if defined(LLK_TRISC_UNPACK)
  static void init() { _llk_unpack_AB_matmul_init_(); }
  static void section() {
    for (std::uint32_t product = 0; product < kTiles * kSteps; ++product) {
      _llk_unpack_AB_matmul_(kA, kB, product % kSteps, product % kTiles, kTileWords, kTileWords);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() { _llk_math_matmul_init_<MathFidelity::LoFi>(); }
  static void section() {
    for (std::uint32_t product = 0; product < kTiles * kSteps; ++product) {
      _llk_math_matmul_<MathFidelity::LoFi>(product / kSteps);
    }
  }
#endif
};

template <PoolType kType, ReduceDim kDim>
struct Reduce : PacksTiles {
  static constexpr MathFidelity kFidelity = MathFidelity::HiFi4;
  static constexpr bool kKeeps32Bits = kWide && kDim == REDUCE_ROW;
#if defined(LLK_TRISC_UNPACK)
  static void init() {
    _llk_unpack_AB_reduce_init_<kType, kDim, kKeeps32Bits>(DEFAULT_TENSOR_SHAPE);
  }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_unpack_AB_reduce_<kType, kDim>(kA + tile * kTileWords, kB);
    }
  }
#elif defined(LLK_TRISC_MATH)
  static void init() { _llk_math_reduce_init_<kType, kDim, kWide, kFidelity, kKeeps32Bits>(); }
  static void section() {
    for (std::uint32_t tile = 0; tile < kTiles; ++tile) {
      _llk_math_reduce_<kType, kDim, kWide, kFidelity, false, kKeeps32Bits>(tile,
                                                                            DEFAULT_TENSOR_SHAPE);
    }
  }
#endif
};

template <typename Operation>
[[gnu::noinline]] void run_sections(std::uint32_t count) {
  for (; count != 0; --count) {
#if defined(LLK_TRISC_UNPACK)
    Operation::section();
#elif defined(LLK_TRISC_MATH)
    _llk_math_wait_for_dest_available_<SyncHalf>();
    Operation::section();
    _llk_math_dest_section_done_<SyncHalf, kWide>();
#elif defined(LLK_TRISC_PACK)
    _llk_packer_wait_for_math_done_();
    Operation::section();
    _llk_pack_dest_section_done_<SyncHalf, kWide>();
#endif
  }
}

template <typename Operation>
void measure(std::uint32_t sections) {
  [[maybe_unused]] constexpr std::uint32_t kSource =
      kWide && !Operation::kToDest ? to_underlying(DataFormat::Tf32) : kFormat;
#if defined(LLK_TRISC_UNPACK)
  _llk_unpack_hw_configure_<kWide>(kFormat, kFormat, kSource, kSource, FACE_R_DIM, FACE_R_DIM, 4, 4,
                                   kTileWords, kTileWords);
  Operation::init();
  run_sections<Operation>(kWarmUpSections + sections);
#elif defined(LLK_TRISC_MATH)
  _llk_math_pack_sync_init_<SyncHalf, kWide>();
  _llk_math_hw_configure_<kWide>(kSource, kSource);
  Operation::init();
  run_sections<Operation>(kWarmUpSections + sections);
#elif defined(LLK_TRISC_PACK)
  _llk_pack_hw_configure_<kWide>(kFormat, kFormat, kTileWords);
  _llk_pack_dest_init_<SyncHalf, kWide>();
  Operation::init();
  run_sections<Operation>(kWarmUpSections);
  PROFILER_SYNC();
  ZONE_SCOPED("steady")
  run_sections<Operation>(sections);
  PROFILER_SYNC();
#endif
}

constexpr void (*kOperations[])(std::uint32_t) = {
    measure<Copy>,
    measure<ElementWise<ELWADD, MathFidelity::LoFi>>,
    measure<ElementWise<ELWMUL, MathFidelity::HiFi4>>,
    measure<Matmul<MathFidelity::LoFi>>,
    measure<Matmul<MathFidelity::HiFi4>>,
    measure<Reduce<SUM, REDUCE_ROW>>,
    measure<Reduce<MAX, REDUCE_ROW>>,
    measure<Reduce<SUM, REDUCE_COL>>,
    measure<Reduce<MAX, REDUCE_COL>>,
    measure<Reduce<SUM, REDUCE_SCALAR>>,
    measure<Tilize>,
    measure<Untilize>,
    measure<MatmulTiles>,
};

}  // namespace

void run_kernel(const std::uint32_t* args) { kOperations[args[0]](args[1]); }
