// Softmax in three passes over a line: its maximum m, the sum s of e^(x - m), and e^(x - m) / s.
//
// A line that fits in L1 is read once, and its exponentials are kept. A longer one is read for each
// pass, and they are computed twice.
#include "../reduction/fold.h"
//
#include "../common/plan_argument.h"
#include "compute_kernel_api/eltwise_unary/recip.h"
#include "sfpu/arithmetic.h"
#include "sfpu/conversions.h"
#include "sfpu/exp.h"

namespace tensim::kernels::reduction {
namespace {

using vector_unit::Assembler, vector_unit::L0, vector_unit::L1;

// Tiles of DEST.
constexpr uint32_t kMaximum = 0, kScale = 1, kFirstFree = 2;

// It may miss a NaN, which reaches the sum anyway.
template <bool>
struct Greater : vector_unit::Function {
  static void compute(Assembler& v) { v.at_least(L0, L1); }
};

template <bool kWide>
struct ExpOfDifference : vector_unit::Exp<kWide> {
  static void compute(Assembler& v) {
    v.subtract(L0, L0, L1);
    vector_unit::Exp<kWide>::compute(v);
  }
};

// No factor is negative.
template <bool>
struct Product : vector_unit::ShortFunction {
  static void compute(Assembler& v) { v.multiply(L0, L0, L1); }
};

template <bool kWide>
struct Bfloat16Product : vector_unit::FloatToBfloat16<kWide> {
  static void compute(Assembler& v) {
    Product<kWide>::compute(v);
    vector_unit::FloatToBfloat16<kWide>::compute(v);
  }
};

// Hands DEST to pack and takes it back uncleared, since the line's maximum and scale must stay.
void push_tiles(uint32_t first, uint32_t count, uint32_t cb) {
  tile_regs_commit();
  tile_regs_wait();
  for (uint32_t tile = 0; tile < count; ++tile) push_tile(first + tile, cb);
  if constexpr (compute::kOnPack) t6_semaphore_get<p_stall::PACK>(semaphore::MATH_PACK);
  tile_regs_acquire();
}

class Softmax {
 public:
  Softmax(const Lines& lines, uint32_t line)
      : lines_(lines), start_(lines.start_of(line)), fits_(lines.passes == 1) {}

  void find_maximum() const {
    if (fits_) start_copying_from(kCbIn);
    fold(folder_of<Greater>(kMinusInfinity), kMaximum, [this](uint32_t tile, uint32_t slot) {
      const uint32_t index = fits_ ? tile : 0;
      cb_wait_front(kCbIn, index + 1);
      copy_tile(kCbIn, index, slot);
      if (!fits_) cb_pop_front(kCbIn, 1);
      hide_padding(lines_, start_, tile, slot, kMinusInfinity);
    });
  }

  void find_scale() const {
    if (fits_) pack_reconfig_data_format(kCbWide);
    fold(folder_of<vector_unit::Add>(0), kScale, [this](uint32_t tile, uint32_t slot) {
      exponentiate(slot);
      hide_padding(lines_, start_, tile, slot, 0);
      if (fits_) push_tiles(slot, 1, kCbWide);
    });
    recip_tile(kScale);
  }

  void normalise() const {
    if (fits_) start_copying_from(kCbWide);
    pack_reconfig_truncating(kCbOut);
    for (uint32_t tile = 0; tile < lines_.tiles;) {
      uint32_t slot = kFirstFree;
      for (; slot < compute::kSectionTiles && tile < lines_.tiles; ++slot, ++tile) {
        if (fits_) {
          take_tile(kCbWide, slot);
        } else {
          exponentiate(slot);
        }
        if constexpr (compute::kOnMath) scale(tile, slot);
      }
      push_tiles(kFirstFree, slot - kFirstFree, kCbOut);
    }
  }

 private:
  void fold(const Folder& folder, uint32_t result, auto load) const {
    fold_line(folder, result, lines_.tiles, load);
    fold_within(folder, lines_, result);
    if (lines_.reduces_width) transpose_wh_dest(result);
  }

  static void exponentiate(uint32_t slot) {
    take_tile(kCbIn, slot);
    compute::combine<ExpOfDifference>(slot, kMaximum, slot);
  }

  void scale(uint32_t tile, uint32_t slot) const {
    if (get_dataformat(kCbOut) == DataFormat::Float16_b) {
      compute::combine<Bfloat16Product>(slot, kScale, slot);
    } else {
      compute::combine<Product>(slot, kScale, slot);
    }
    const Extent extent = extent_of(lines_, lines_.page_at(start_, tile));
    fill_tile_padding(slot, extent.rows, extent.columns, 0);
  }

  const Lines& lines_;
  uint32_t start_;
  bool fits_;
};

}  // namespace
}  // namespace tensim::kernels::reduction

void kernel_main() {
  using namespace tensim::kernels::reduction;
  const Lines& lines = tensim::kernels::plan_argument<Lines>();
  compute_kernel_hw_startup(kCbIn, kCbOut);
  copy_tile_init(kCbIn);
  tile_regs_acquire();
  for (uint32_t line = 0; line < lines.count; ++line) {
    const Softmax softmax(lines, line);
    softmax.find_maximum();
    softmax.find_scale();
    softmax.normalise();
  }
}
