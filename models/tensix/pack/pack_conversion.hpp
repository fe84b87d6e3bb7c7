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
  // The stages up to ReLU. A clear bit of `edge_mask` replaces that column.
  PackRow from_dest(const DestRow& high, const DestRow& low, uint16_t edge_mask,
                    Noise& noise) const;
  // Instead of those, for a datum of the intermediate format.
  uint32_t from_l1(uint32_t raw) const;
  // The rest. For a block format the result is still widened, for share_exponent() to finish.
  void finish(PackRow& row) const;
};

// Turns the first `count` datums into `width`-bit signs and magnitudes; returns their exponent.
// Rounds to nearest, or with `noise` stochastically.
uint8_t share_exponent(PackRow& row, unsigned count, unsigned width, Noise* noise);

}  // namespace tensim
