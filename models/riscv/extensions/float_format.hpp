// The cores' floating-point operations, on the bit patterns of FP32, FP16 and BF16.
#pragma once

#include <cstdint>

namespace tensim::riscv {

enum class Rounding : uint8_t { nearest_even, toward_zero, to_odd };

// What scalar and vector instructions have in common, named after the scalar ones.
enum class FloatOperation : uint8_t {
  madd,
  msub,
  nmsub,
  nmadd,
  add,
  sub,
  mul,
  sgnj,
  sgnjn,
  sgnjx,
  min,
  max,
  le,
  lt,
  eq,
  ne,
  classify
};

// Rounds and saturates; a NaN becomes the greatest integer.
int64_t to_integer(double value, unsigned width, bool is_signed, Rounding rounding);

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  Rounding rounding = Rounding::nearest_even;

  // FP32 for 32 bits. For 16, the cfg0 CSR chooses FP16 or BF16, and how BF16 rounds.
  static FloatFormat of_width(unsigned width, uint32_t cfg0);

  unsigned width() const { return 1 + exponent_bits + fraction_bits; }

  // A 16-bit value sits in an f register under 16 ones. Without them it reads as a NaN.
  uint32_t box(uint32_t bits) const;
  uint32_t unbox(uint32_t register_value) const;

  // Conversions follow IEEE 754, denormals included.
  double value(uint32_t bits) const;
  uint32_t encode(double value) const;

  // Sums and products all go through the FP32 multiply-add, and know no denormals.
  uint32_t compute(FloatOperation operation, uint32_t a, uint32_t b, uint32_t c) const;
  // An operand as the FP32 multiply-add sees it.
  uint32_t widen(uint32_t bits) const;

 private:
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  uint32_t sign_bit() const { return 1U << (width() - 1); }
  uint32_t one() const { return bias() << fraction_bits; }
  uint32_t smallest_normal() const { return 1U << fraction_bits; }
  uint32_t infinity() const { return sign_bit() - smallest_normal(); }
  uint32_t quiet_nan() const { return infinity() + smallest_normal() / 2; }
  uint32_t magnitude(uint32_t bits) const { return bits & (sign_bit() - 1); }
  uint32_t flush_denormal(uint32_t bits) const;
  uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) const;
  uint32_t class_bit(uint32_t bits) const;
  uint32_t choose(uint32_t a, uint32_t b, bool greater) const;
};

}  // namespace tensim::riscv
