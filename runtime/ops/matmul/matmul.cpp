#include "runtime/ops/matmul/matmul.hpp"

#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/matmul/matmul_program.hpp"
#include "runtime/ops/on_tiles.hpp"

namespace tensim::runtime {
namespace {

struct Matmul {
  static constexpr std::string_view name = "matmul";

  using operation_attributes_t = detail::MatmulAttributes;
  using tensor_args_t = detail::MatmulOperands;
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;
  using program_factory_t = std::variant<detail::MatmulProgram>;

  static void validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                             const tensor_args_t& operands) {
    const Shape &a = operands.a.shape(), &b = operands.b.shape();
    for (const DataType dtype : {operands.a.dtype(), operands.b.dtype(), attributes.dtype}) {
      require(dtype != DataType::int32, "the operands and the result must be floats, not int32");
    }
    require(b.rank() >= 2 && (a.rank() >= 2 || (a.rank() == 1 && b.rank() == 2)),
            "cannot multiply {} by {}: both need two dimensions, but for a vector times one matrix",
            a, b);
    const uint32_t b_rows = b[attributes.transpose_b ? -1 : -2];
    require(a[-1] == b_rows, "cannot multiply {} by {}{}: {} columns, but {} rows", a, b,
            attributes.transpose_b ? " transposed" : "", a[-1], b_rows);
    for (int axis = -3; axis >= -static_cast<int>(Shape::kMaxRank); --axis) {
      require(a[axis] == b[axis] || a[axis] == 1 || b[axis] == 1,
              "cannot multiply {} by {}: the batches do not broadcast", a, b);
    }
  }

  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& operands) {
    const Shape &a = operands.a.shape(), &b = operands.b.shape();
    Shape shape = a.rank() == 1 || a.rank() >= b.rank() ? a : b.with(-2, a[-2]);
    for (int axis = -3; axis >= -static_cast<int>(shape.rank()); --axis) {
      shape = shape.with(axis, std::max(a[axis], b[axis]));
    }
    return {shape.with(-1, b[attributes.transpose_b ? -2 : -1]), attributes.dtype};
  }
};

}  // namespace

Tensor matmul(const Tensor& a, const Tensor& b, const MatmulConfig& config,
              const OpOptions& options) {
  const detail::MatmulAttributes attributes{config.transpose_b, config.dtype.value_or(a.dtype()),
                                            config.math_fidelity, config.fp32_dest_acc_en};
  const auto multiply = [&](const OpOptions& last, const Tensor& left, const Tensor& right) {
    if (!config.transpose_a) return run_operation<Matmul>(attributes, {left, right}, last);
    // The unpacker can transpose only what goes to SrcA, which is B.
    return run_operation<Matmul>(attributes, {transpose(left, -2, -1, {last.queue_id}), right},
                                 last);
  };
  return run_on_tiles(Matmul::name, options, multiply, a, b);
}

std::vector<detail::NamedOperation> detail::matmul_operations() {
  return {{"matmul",
           "The matrix product. Dimensions before the last two are batches, and broadcast.\n\n"
           "dtype: that of the result. By default, the first operand's.\n"
           "math_fidelity: LoFi, HiFi2, HiFi3 or HiFi4.\n"
           "fp32_dest_acc_en: whether sums are float32 and not bfloat16.",
           {{"input_tensor_a"},
            {"input_tensor_b"},
            {"transpose_a", Parameter::flag, false},
            {"transpose_b", Parameter::flag, false},
            {"dtype", Parameter::dtype, None{}},
            {"math_fidelity", Parameter::math_fidelity, MathFidelity::HiFi4},
            {"fp32_dest_acc_en", Parameter::flag, true}},
           [](const Arguments& given, const OpOptions& options) {
             return matmul(given.tensor(0), given.tensor(1),
                           {given.get<bool>(2), given.get<bool>(3), given.get_if<DataType>(4),
                            given.get<MathFidelity>(5), given.get<bool>(6)},
                           options);
           }}};
}

}  // namespace tensim::runtime
