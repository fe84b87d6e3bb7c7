// Blackhole's FP32 multiply-add, the same in the RISC-V cores and the Tensix vector unit.
#pragma once

#include <cstdint>

namespace tensim::riscv {

// a * b + c on FP32 bit patterns. Unlike IEEE 754's fused operation, it treats denormals as zero,
// keeps only three extra bits of the product, and lets the product overflow or underflow alone.
uint32_t blackhole_multiply_add(uint32_t a, uint32_t b, uint32_t c);

}  // namespace tensim::riscv
