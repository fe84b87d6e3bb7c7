// Turns the items of one core's prints into text.
#pragma once

#include <variant>

#include "sim/debug/tables.hpp"
#include "sim/job/print_records.hpp"

namespace tensim::debug {

// The operands of a slice of a tile.
enum SliceOperand : uint8_t {
  kRowRange = 0,
  kColumnRange = 3,
  kSliceTile = 6,
  kSliceAddress,
  kSliceTileBytes,
  kSliceFormat,
  kSliceEndsRows,
  kSliceIsUntilized,
  kMostPrintOperands
};

// An item with its operands read.
struct PrintValue {
  print::Item item;
  unsigned bytes = 0;
  std::array<uint32_t, kMostPrintOperands> operands = {};
  std::string text = {};
  Table tile = {};           // Of a slice: 32×32.
  std::string problem = {};  // If there is one, it is printed instead.
};

class PrintWriter {
 public:
  // Returns what this adds to the core's output.
  std::string write(const PrintValue& value);

 private:
  using Scalar =
      std::variant<int64_t, uint64_t, char, bool, float, double, const void*, std::string>;

  Scalar scalar_of(const PrintValue& value) const;
  std::string styled(const Scalar& scalar, unsigned bytes) const;
  std::string slice_text(const PrintValue& value) const;
  std::string formatted();

  uint32_t base_ = 10;
  uint32_t width_ = 0;  // Of the next value alone.
  std::optional<uint32_t> precision_;
  bool fixed_ = false;
  // Of a DEVICE_PRINT that is under way.
  std::string format_;
  size_t arguments_left_ = 0;
  std::vector<Scalar> arguments_;
};

}  // namespace tensim::debug
