#pragma once

#include <type_traits>

#include "models/numeric/matrix_arithmetic.hpp"
#include "models/tensix/math/src_registers.hpp"

namespace tensim {

// A matmul reads each Src block many times, so it is decoded for the multipliers only once.
template <typename Operand>
class OperandCache {
 public:
  // Null for a block that cannot be decoded.
  const Operand* get(const SrcBank& bank, unsigned first_row, SrcStyle style, bool flush = true) {
    const unsigned block = first_row % kSrcRows / kBlockRows;
    const uint64_t key = (bank.version + 1) << 3 | static_cast<unsigned>(style) << 1 | flush;
    if (std::exchange(keys_[block], key) != key) [[unlikely]] {
      if constexpr (std::is_same_v<Operand, OperandA>) {
        decoded_[block] = decode_a(bank.blocks[block], style, operands_[block]);
      } else {
        decoded_[block] = decode_b(bank.blocks[block], style, flush, operands_[block]);
      }
    }
    return decoded_[block] ? &operands_[block] : nullptr;
  }

 private:
  static constexpr unsigned kBlocks = kSrcRows / kBlockRows;

  std::array<uint64_t, kBlocks> keys_{};
  std::array<bool, kBlocks> decoded_{};
  std::array<Operand, kBlocks> operands_;
};

}  // namespace tensim
