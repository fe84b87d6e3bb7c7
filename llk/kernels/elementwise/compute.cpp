// Every element-wise operation: copies the operands into DEST, where the vector unit does the rest.
// It calls the functions behind exp_tile and its kin, which can take several tiles at once.
#include <algorithm>

#include "arguments.h"
#include "compute_kernel_api/eltwise_unary/eltwise_unary.h"
#include "compute_kernel_api/eltwise_unary/fill.h"
#include "sfpu/arithmetic.h"
#include "sfpu/conversions.h"
#include "sfpu/divide.h"
#include "sfpu/gelu.h"
#include "sfpu/sqrt.h"

namespace {

using namespace tensim::elementwise;
using namespace vector_unit;
using compute::kWideDest;
using enum tensim::elementwise::Operation;

// The result replaces the first operand, at the start of the section.
constexpr uint32_t kSecondTile = compute::kSectionTiles / 2;

// Follows the result's data tiles, to tell how much of each is not padding.
class Place {
 public:
  Place(const ComputeArguments& job, uint32_t page) : rows_(job.rows), columns_(job.columns) {
    const uint32_t across = (columns_ + TILE_C_DIM - 1) / TILE_C_DIM;
    const uint32_t down = (rows_ + TILE_R_DIM - 1) / TILE_R_DIM;
    rows_left_ = rows_ - page / across % down * TILE_R_DIM;
    columns_left_ = columns_ - page % across * TILE_C_DIM;
  }

  void clear_padding_and_advance(uint32_t tile) {
    if (rows_left_ < TILE_R_DIM || columns_left_ < TILE_C_DIM) {
      fill_tile_padding(tile, rows_left_, columns_left_, 0);
    }
    if (columns_left_ > TILE_C_DIM) {
      columns_left_ -= TILE_C_DIM;
      return;
    }
    columns_left_ = columns_;
    rows_left_ = rows_left_ > TILE_R_DIM ? rows_left_ - TILE_R_DIM : rows_;
  }

 private:
  uint32_t rows_, columns_, rows_left_, columns_left_;
};

void load_operand(uint32_t cb, Tiles tiles, bool changes_format, uint32_t repeats) {
  if (changes_format) {
    reconfig_data_format_srca(cb);
    copy_tile_init(cb);
  }
  cb_wait_front(cb, tiles.count);
  copy_block_matmul_partials(cb, 0, tiles.first, tiles.count);
  cb_pop_front(cb, tiles.count);
  for (uint32_t tile = 0; repeats != 0 && tile < tiles.count; ++tile) {
    if ((repeats & kRepeatColumn) != 0) broadcast_column_tile(tiles.first + tile);
    if ((repeats & kRepeatRow) != 0) broadcast_row_tile(tiles.first + tile);
  }
}

template <template <bool> class F>
void with_second_operand(const ComputeArguments& job, Tiles tiles) {
  if (job.has_second_tensor != 0) return combine<F, kWideDest>(tiles, kSecondTile, 0);
  combine_with_scalar<F, kWideDest>(tiles, job.scalar);
}

void compute_integers(const ComputeArguments& job, Tiles tiles) {
  switch (job.operation) {
    case Operation::relu: return apply<ReluOfInteger, kWideDest>(tiles);
    case Operation::add: return with_second_operand<AddIntegers>(job, tiles);
    case Operation::subtract: return with_second_operand<SubtractIntegers>(job, tiles);
    case Operation::multiply: return with_second_operand<MultiplyIntegers>(job, tiles);
    default: return;
  }
}

void compute_floats(const ComputeArguments& job, Tiles tiles) {
  switch (job.operation) {
    case Operation::cast: return;
    case Operation::relu: return apply<Relu, kWideDest>(tiles);
    case Operation::exp: return apply<Exp, kWideDest>(tiles);
    case Operation::reciprocal: return apply<Reciprocal, kWideDest>(tiles);
    case Operation::sqrt: return apply<Sqrt, kWideDest>(tiles);
    case Operation::gelu: return apply<Gelu, kWideDest>(tiles);
    case Operation::trunc: return apply<Trunc, kWideDest>(tiles);
    case Operation::floor: return apply<Floor, kWideDest>(tiles);
    case Operation::add: return with_second_operand<Add>(job, tiles);
    case Operation::subtract: return with_second_operand<Subtract>(job, tiles);
    case Operation::multiply: return with_second_operand<Multiply>(job, tiles);
    case Operation::divide:
      if (job.has_second_tensor == 0) return with_second_operand<Multiply>(job, tiles);
      return combine<Divide, kWideDest>(tiles, kSecondTile, 0);
    case Operation::divide_by_unsigned_zero:
      return combine<DivideByUnsignedZero, kWideDest>(tiles, kSecondTile, 0);
  }
}

// In 32-bit DEST, results have all the bits of an int32 or a float32 until this casts them.
void compute_result(const ComputeArguments& job, Tiles tiles) {
  if constexpr (!kWideDest) return compute_floats(job, tiles);
  const uint32_t input_format = compute::l1_format(kFirstBuffer);
  const bool integers = is_integer_format(input_format);
  integers ? compute_integers(job, tiles) : compute_floats(job, tiles);
  if (job.rounding == Rounding::trunc) apply<Trunc, kWideDest>(tiles);
  if (job.rounding == Rounding::floor) apply<Floor, kWideDest>(tiles);
  typecast<kWideDest>(tiles, integers ? input_format : to_underlying(DataFormat::Float32),
                      compute::l1_format(kResultBuffer));
}

}  // namespace

void kernel_main() {
  const auto& job = *reinterpret_cast<const ComputeArguments*>(get_common_arg_addr(0));
  const bool pair = job.has_second_tensor != 0;
  const bool mixed = pair && !compute::unpacked_alike(kFirstBuffer, kSecondBuffer);
  const uint32_t block = std::min(kLargestBlock, pair ? kSecondTile : compute::kSectionTiles);
  init_sfpu(kFirstBuffer, kResultBuffer);
  pack_reconfig_truncating(kResultBuffer);
  Place place(job, get_arg_val<uint32_t>(0));

  for (uint32_t left = get_arg_val<uint32_t>(1), count = 0; left != 0; left -= count) {
    count = std::min(block, left);
    tile_regs_acquire();
    load_operand(kFirstBuffer, {0, count}, mixed, job.repeats[0]);
    if (pair) load_operand(kSecondBuffer, {kSecondTile, count}, mixed, job.repeats[1]);
    if constexpr (compute::kOnMath) {
      compute_result(job, {0, count});
      for (uint32_t tile = 0; tile < count; ++tile) place.clear_padding_and_advance(tile);
    }
    tile_regs_commit();

    cb_reserve_back(kResultBuffer, count);
    tile_regs_wait();
    pack_tile_block(0, kResultBuffer, count);
    tile_regs_release();
    cb_push_back(kResultBuffer, count);
  }
}
