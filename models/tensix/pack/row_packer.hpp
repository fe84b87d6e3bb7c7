#pragma once

#include "models/numeric/simd.hpp"
#include "models/tensix/pack/pack_conversion.hpp"

namespace tensim {

// The fast twin of a PackConversion, which takes a whole row from DEST to the bytes that L1 will
// hold.
struct RowPacker {
  // Returns the shared exponent of a block format. `row` is as DestStorage::view gives it. Unless
  // it is null, `largest` rises to each column's exponent after ReLU.
  using Function = uint8_t(const RowPacker& packer, const DestRow* row, uint16_t edge_mask,
                           uint8_t* bytes, DestRow* largest);

  // The same for `count` rows with no edge mask, whose bytes follow one another.
  using SeveralRows = void(const RowPacker& packer, const DestRow* const* rows, unsigned count,
                           uint8_t* bytes, uint8_t* exponents);
  struct Functions {
    Function* one = nullptr;
    SeveralRows* several = nullptr;
  };

  RowPacker() = default;
  explicit RowPacker(const PackConversion& conversion);

  // False if there is no twin: for stochastic rounding, or when the references are in use.
  explicit operator bool() const { return functions.one != nullptr; }
  uint8_t operator()(const DestRow* row, uint16_t edge_mask, uint8_t* bytes,
                     DestRow* largest = nullptr) const {
    return functions.one(*this, row, edge_mask, bytes, largest);
  }

  Functions functions;
  uint32_t row_bytes = 0;
  bool shares_exponent = false;
  PackConversion conversion;
  EarlyConversion early;
  LateConversion late;
};

}  // namespace tensim
