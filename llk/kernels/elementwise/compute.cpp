// Every element-wise operation: copies the operands into DEST, where the vector unit does the rest.
// That takes far longer than handing a section over, so each result goes to pack by itself.
#include "arguments.h"
#include "compute_kernel_api/eltwise_binary_sfpu.h"
#include "compute_kernel_api/eltwise_unary/binop_with_scalar.h"
#include "compute_kernel_api/eltwise_unary/eltwise_unary.h"
#include "compute_kernel_api/eltwise_unary/exp.h"
#include "compute_kernel_api/eltwise_unary/fill.h"
#include "compute_kernel_api/eltwise_unary/gelu.h"
#include "compute_kernel_api/eltwise_unary/recip.h"
#include "compute_kernel_api/eltwise_unary/relu.h"
#include "compute_kernel_api/eltwise_unary/rounding.h"
#include "compute_kernel_api/eltwise_unary/sqrt.h"
#include "compute_kernel_api/eltwise_unary/typecast.h"

namespace {

using namespace tensim::elementwise;
using enum Function;

// An operand goes to the tile of DEST that has the number of its circular buffer.
constexpr uint32_t kResult = kFirstBuffer, kOther = kSecondBuffer;

// Follows the result's data tiles, to tell how much of each is not padding.
class Place {
 public:
  Place(const ComputeArguments& job, uint32_t page) : rows_(job.rows), columns_(job.columns) {
    const uint32_t across = (columns_ + TILE_C_DIM - 1) / TILE_C_DIM;
    const uint32_t down = (rows_ + TILE_R_DIM - 1) / TILE_R_DIM;
    rows_left_ = rows_ - page / across % down * TILE_R_DIM;
    columns_left_ = columns_ - page % across * TILE_C_DIM;
  }

  void clear_padding_and_advance() {
    if (rows_left_ < TILE_R_DIM || columns_left_ < TILE_C_DIM) {
      fill_tile_padding(kResult, rows_left_, columns_left_, 0);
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

void load_operand(uint32_t cb, bool changes_format, uint32_t repeats) {
  if (changes_format) {
    reconfig_data_format_srca(cb);
    copy_tile_init(cb);
  }
  cb_wait_front(cb, 1);
  copy_tile(cb, 0, cb);
  cb_pop_front(cb, 1);
  if (repeats & kRepeatColumn) broadcast_column_tile(cb);
  if (repeats & kRepeatRow) broadcast_row_tile(cb);
}

void compute_integers(const ComputeArguments& job) {
  const bool pair = job.has_second_tensor;
  switch (job.function) {
    case relu: return relu_tile_int32(kResult);
    case add:
      return pair ? add_int_tile(kResult, kOther, kResult)
                  : add_unary_tile_int32(kResult, job.scalar);
    case subtract:
      return pair ? sub_int_tile(kResult, kOther, kResult)
                  : sub_unary_tile_int32(kResult, job.scalar);
    case multiply:
      return pair ? mul_int_tile(kResult, kOther, kResult)
                  : mul_unary_tile_int32(kResult, job.scalar);
    default: return;
  }
}

void compute_floats(const ComputeArguments& job) {
  const bool pair = job.has_second_tensor;
  switch (job.function) {
    case typecast: return;
    case relu: return relu_tile(kResult);
    case exp: return exp_tile(kResult);
    case reciprocal: return recip_tile(kResult);
    case sqrt: return sqrt_tile(kResult);
    case gelu: return gelu_tile(kResult);
    case trunc: return trunc_tile(kResult);
    case floor: return floor_tile(kResult);
    case add:
      return pair ? add_binary_tile(kResult, kOther, kResult) : add_unary_tile(kResult, job.scalar);
    case subtract:
      return pair ? sub_binary_tile(kResult, kOther, kResult) : sub_unary_tile(kResult, job.scalar);
    case multiply:
      return pair ? mul_binary_tile(kResult, kOther, kResult) : mul_unary_tile(kResult, job.scalar);
    case divide: return div_binary_tile(kResult, kOther, kResult);
    case divide_by_unsigned_zero:
      return compute::combine<vector_unit::DivideByUnsignedZero>(kResult, kOther, kResult);
  }
}

// In 32-bit DEST, results have all the bits of an int32 or a float32 until this casts them.
void compute_result(const ComputeArguments& job, uint32_t input_format, uint32_t output_format) {
  if constexpr (!compute::kWideDest) return compute_floats(job);
  const bool integers = is_integer_format(input_format);
  integers ? compute_integers(job) : compute_floats(job);
  if (job.rounding == Rounding::trunc) trunc_tile(kResult);
  if (job.rounding == Rounding::floor) floor_tile(kResult);
  typecast_tile(kResult, integers ? input_format : to_underlying(DataFormat::Float32),
                output_format);
}

}  // namespace

void kernel_main() {
  const auto& job = *reinterpret_cast<const ComputeArguments*>(get_common_arg_addr(0));
  const bool pair = job.has_second_tensor;
  const bool mixed = pair && !compute::unpacked_alike(kFirstBuffer, kSecondBuffer);
  const uint32_t input_format = compute::l1_format(kFirstBuffer);
  const uint32_t output_format = compute::l1_format(kResultBuffer);
  init_sfpu(kFirstBuffer, kResultBuffer);
  pack_reconfig_truncating(kResultBuffer);
  Place place(job, get_arg_val<uint32_t>(0));

  for (uint32_t left = get_arg_val<uint32_t>(1); left != 0; --left) {
    tile_regs_acquire();
    load_operand(kFirstBuffer, mixed, job.repeats[0]);
    if (pair) load_operand(kSecondBuffer, mixed, job.repeats[1]);
    if constexpr (compute::kOnMath) {
      compute_result(job, input_format, output_format);
      place.clear_padding_and_advance();
    }
    tile_regs_commit();

    cb_reserve_back(kResultBuffer, 1);
    tile_regs_wait();
    pack_tile(kResult, kResultBuffer);
    tile_regs_release();
    cb_push_back(kResultBuffer, 1);
  }
}
