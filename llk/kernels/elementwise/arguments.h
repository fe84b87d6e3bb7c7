// The common arguments of the element-wise kernels. The host includes this too. Each kernel's own
// arguments are the first data tile of the result that it works on, and how many.
#pragma once

#include <cstdint>

namespace tensim::elementwise {

inline constexpr std::uint32_t kFirstBuffer = 0, kSecondBuffer = 1, kResultBuffer = 16;

// The compute kernel takes this many data tiles at a time, or half as many.
inline constexpr std::uint32_t kLargestBlock = 4;

// Those from `add` on have a second operand.
enum class Operation : std::uint32_t {
  cast,
  relu,
  exp,
  reciprocal,
  sqrt,
  gelu,
  trunc,
  floor,
  add,
  subtract,
  multiply,
  divide,
  divide_by_unsigned_zero,
};

enum class Rounding : std::uint32_t { none, trunc, floor };

// What an operand has only one of, and so repeats within each data tile.
inline constexpr std::uint32_t kRepeatRow = 1, kRepeatColumn = 2;

struct ComputeArguments {
  Operation operation;
  Rounding rounding;  // Of the operation's result, before that is cut down to its format.
  std::uint32_t has_second_tensor;
  // Otherwise the second operand: a float32, or an int32 for int32 tensors. To divide, its
  // reciprocal.
  std::uint32_t scalar;
  std::uint32_t repeats[2];
  // The last two dimensions of the result.
  std::uint32_t rows;
  std::uint32_t columns;
};

inline constexpr std::uint32_t kMaxDimensions = 8;

// In data tiles. An operand's stride is zero where it is broadcast.
struct Dimension {
  std::uint32_t extent;
  std::uint32_t strides[2];
};

struct Buffer {
  std::uint32_t address;
  std::uint32_t in_dram;
};

struct PairReaderArguments {
  Buffer buffers[2];
  std::uint32_t rank;
  Dimension dimensions[kMaxDimensions];  // Of the result, innermost first.
};

}  // namespace tensim::elementwise
