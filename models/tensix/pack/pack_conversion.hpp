// The packer's pipeline for one row, from DEST's bits to the values that L1 will hold:
//   early conversion -> edge mask -> ReLU -> exponent threshold -> late conversion
#pragma once

#include <optional>

#include "models/common/noise.hpp"
#include "models/numeric/matrix_types.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

// Widened datums (see data_format.hpp) between the stages, and plain values after the last.
using PackRow = std::array<uint32_t, kColumns>;

enum class Relu : uint8_t { off, plain, above_threshold, capped };

inline constexpr uint16_t kNoEdges = 0xFFFF;  // An edge mask.

enum class DestReading : uint8_t { opaque, fp16, bf16, fp32 };

// From DEST to the intermediate format.
struct EarlyConversion {
  enum class Kind : uint8_t { none, narrow, truncate, round, integer };

  DestReading reading = DestReading::opaque;
  Kind kind = Kind::none;
  uint8_t mantissa_bits = 0;
  uint32_t limit = 0;  // Of the magnitude, before it is rounded.
  bool flushes_first = false;
};

// From there to L1's, in this order.
struct LateConversion {
  enum class Encoding : uint8_t { unchanged, bf16, tf32, fp16, e5m2, e4m3, int8 };

  uint8_t exponent_threshold = 0;
  bool narrows = false;  // The exponent, to five bits.
  bool widens = false;
  bool flushes = false;
  Encoding encoding = Encoding::unchanged;
};

struct PackConversion {
  bool dest_32b = false;
  FormatCode intermediate = FormatCode::fp32;
  FormatCode out = FormatCode::fp32;
  bool raw = false;  // Truncate rather than round, and keep denormals and NaNs.
  bool round_to_tf32 = false;
  bool int8_is_unsigned = false;
  bool fp8_is_e4m3 = false;
  bool stochastic_early = false;
  bool stochastic_blocks = false;
  uint8_t integer_shift = 0;
  bool mask_to_minus_infinity = false;
  Relu relu = Relu::off;
  uint16_t relu_threshold = 0;
  uint8_t exponent_threshold = 0;

  // Throws Fault for a combination that the hardware does not have.
  void validate() const;
  EarlyConversion early() const;
  LateConversion late() const;
  // Whether datums carry a 5-bit exponent between the early and the late conversion. FP32 on its
  // way to FP16 narrows only after ReLU.
  bool has_narrow_exponent() const {
    return traits_of(intermediate).five_bit_exponent && !traits_of(intermediate).integer &&
           !dest_32b;
  }
  uint32_t masked_value() const {
    if (!mask_to_minus_infinity) return 0;
    return datum::kSign | (has_narrow_exponent() ? datum::kLargestFp16 : datum::kExponent);
  }
  uint32_t widened_relu_threshold() const {
    return has_narrow_exponent() ? datum::from_fp16(relu_threshold)
                                 : uint32_t{relu_threshold} << 16;
  }

  // The stages up to ReLU. A clear bit of `edge_mask` replaces that column.
  // `stored` is as DestStorage::view gives it.
  PackRow from_dest(const DestRow* stored, uint16_t edge_mask, Noise& noise) const;
  // Instead of those, for a datum of the intermediate format.
  uint32_t from_l1(uint32_t raw) const;
  // The rest. For a block format the result is still widened, for share_exponent() to finish.
  void finish(PackRow& row) const;
};

// Turns the first `count` datums into `width`-bit signs and magnitudes; returns their exponent.
// Rounds to nearest, or with `noise` stochastically.
uint8_t share_exponent(PackRow& row, unsigned count, unsigned width, Noise* noise);

}  // namespace tensim
