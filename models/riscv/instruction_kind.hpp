#pragma once

#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

constexpr Kind kind_of(Op op, Format format) {
  if (op >= Op::mul && op <= Op::remu) return Kind::multiply_divide;
  switch (format) {
    case Format::registers:
    case Format::immediate:
    case Format::shift:
    case Format::unary: return Kind::arithmetic;
    case Format::upper: return op == Op::auipc ? Kind::upper_pc : Kind::arithmetic;
    case Format::branch: return Kind::branch;
    case Format::jump: return Kind::jump;
    case Format::load: return op == Op::jalr ? Kind::jump_register : Kind::load;
    case Format::store: return Kind::store;
    default: return Kind::other;
  }
}

}  // namespace tensim::riscv
