#include "models/noc/atomics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/tensix/pack/l1_accumulate.hpp"

namespace tensim {
namespace {

enum Operation : uint32_t {
  kIncrement = 1,
  kSwapHalves = 3,
  kCompareAndSwap = 4,
  kSwapLowIndex = 6,
  kSwapHighIndex = 7,
  kAddLanes = 9,
  kRiscv = 10,
};

using Words = std::array<uint32_t, 4>;

[[noreturn]] void throw_unknown_atomic(uint32_t code) {
  throw_undefined(fmt::format("{:#x} is not a NoC atomic operation of this chip", code));
}

uint32_t riscv_result(uint32_t code, uint32_t held, uint32_t operand) {
  const auto less_signed = [](uint32_t a, uint32_t b) {
    return static_cast<int32_t>(a) < static_cast<int32_t>(b);
  };
  switch (bits(code, 8, 4)) {
    case 3: return operand;
    case 8: return held + operand;
    case 9: return held ^ operand;
    case 10: return held | operand;
    case 11: return held & operand;
    case 12: return std::min(held, operand, less_signed);
    case 13: return std::max(held, operand, less_signed);
    case 14: return std::min(held, operand);
    case 15: return std::max(held, operand);
    default: throw_unknown_atomic(code);
  }
}

Words lane_sums(uint32_t code, Words held, uint32_t operand) {
  const auto before = std::bit_cast<L1Line>(held);
  auto sums = std::bit_cast<L1Line>(Words{operand, operand, operand, operand});
  switch (const uint32_t format = bits(code, 0, 4)) {
    case 0:
    case 8: accumulate_in_l1(FormatCode::fp32, before, sums); break;
    case 1:
    case 9: accumulate_in_l1(FormatCode::fp16, before, sums); break;
    case 2:
    case 10: accumulate_in_l1(FormatCode::bf16, before, sums); break;
    case 4:
    case 12:
    case 13:
      for (uint32_t& word : held) word += operand;
      return held;
    case 7:
    case 15:
      for (size_t i = 0; i < sums.size(); ++i) {
        const int sum = sums[i] + before[i];
        sums[i] = format == 7 ? std::min(sum, 0xFF) : sum;
      }
      break;
    default: throw_unknown_atomic(code);
  }
  return std::bit_cast<Words>(sums);
}

}  // namespace

void apply_noc_atomic(Generation chip, uint32_t code, uint32_t operand, L1Line& line) {
  const uint32_t operation = bits(code, 12, 4);
  if (chip == Generation::wormhole && operation > kSwapHighIndex) throw_unknown_atomic(code);
  auto words = std::bit_cast<Words>(line);
  uint32_t& word = words[bits(code, 0, 2)];
  const auto replace = [](uint32_t& target, uint32_t mask, uint32_t value) {
    target ^= (target ^ value) & mask;
  };
  switch (operation) {
    case kIncrement: replace(word, ~0U >> (31 - bits(code, 2, 5)), word + operand); break;
    case kSwapHalves:
      for (unsigned half = 0; half < 8; ++half) {
        if (bit(code, 2 + half)) replace(words[half / 2], 0xFFFFU << half % 2 * 16, operand);
      }
      break;
    case kCompareAndSwap:
      if (word == bits(code, 2, 4)) word = bits(code, 6, 4);
      break;
    case kSwapLowIndex:
      if (!bit(code, 2)) throw_unknown_atomic(code);
      word = operand;
      break;
    case kSwapHighIndex: words[bits(code, 2, 2)] = operand; break;
    case kAddLanes: words = lane_sums(code, words, operand); break;
    case kRiscv: word = riscv_result(code, word, operand); break;
    default: throw_unknown_atomic(code);
  }
  line = std::bit_cast<L1Line>(words);
}

}  // namespace tensim
