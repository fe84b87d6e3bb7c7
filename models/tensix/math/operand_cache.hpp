#pragma once

#include <type_traits>

#include "models/numeric/matrix_arithmetic.hpp"
#include "models/tensix/math/src_registers.hpp"

namespace tensim {

// A matmul reads each Src block many times, so it is decoded for the multipliers only once.
template <typename Operand>
class OperandCache {
 public:
  const Operand& get(const SrcBank& bank, unsigned first_row, SrcStyle style, bool flush = true) {
    const unsigned block = first_row % kSrcRows / kBlockRows;
    const Key key{bank.version, style, flush, true};
    if (keys_[block] != key) {
      keys_[block] = key;
      if constexpr (std::is_same_v<Operand, OperandA>) {
        decode_operand(bank.blocks[block], style, operands_[block]);
      } else {
        decode_operand(bank.blocks[block], style, flush, operands_[block]);
      }
    }
    return operands_[block];
  }

 private:
  struct Key {
    uint64_t version;
    SrcStyle style;
    bool flush;
    bool filled;
    bool operator==(const Key&) const = default;
  };

  std::array<Key, kSrcRows / kBlockRows> keys_{};
  std::array<Operand, kSrcRows / kBlockRows> operands_;
};

}  // namespace tensim
