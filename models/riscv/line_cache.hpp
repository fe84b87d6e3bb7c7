#pragma once

#include <array>

#include "models/common/bits.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// An instruction, as a core needs it to run ahead.
struct EarlyStep {
  // These stand for any instruction that has to wait for its own cycle, and for a line's end.
  static constexpr Op kStop = Op::tensix;
  static constexpr Op kEndOfLine = Op::illegal;

  Op op = kStop;
  uint8_t rd = 0;
  uint8_t rs1 = 0;
  uint8_t rs2 = 0;
  uint32_t immediate = 0;
  uint32_t sources = 0;  // A bit for each register that it reads, except x0.
  uint32_t offset = 0;   // In its line.
};

// Decoded lines of code, found by their contents. So no write to memory can leave one stale, and
// all cores can share the cache, wherever each has the code.
class LineCache {
 public:
  // The line's first step. They last until the next call.
  const EarlyStep* decoded(const uint8_t* bytes, Generation chip) {
    const auto words = load_as<Words>(bytes);
    Line& line = lines_[(words.low * kScatter + words.high) * kScatter >> (64 - kIndexBits)];
    if (line.words == words) [[likely]]
      return line.steps.data();
    return find_or_decode(line, bytes, chip);
  }

 private:
  static constexpr unsigned kIndexBits = 11;
  static constexpr uint64_t kScatter = 0x9E3779B97F4A7C15;

  struct Words {
    uint64_t low = 0;
    uint64_t high = 0;
    bool operator==(const Words&) const = default;
  };
  struct Line {
    Words words;
    std::array<EarlyStep, kLineBytes / 4 + 1> steps;
  };

  // A line that loses its place gets a second chance in the neighbouring one.
  [[gnu::noinline]] const EarlyStep* find_or_decode(Line& line, const uint8_t* bytes,
                                                    Generation chip) {
    Line& neighbour = lines_[(&line - lines_.data()) ^ 1];
    if (neighbour.words == load_as<Words>(bytes)) return neighbour.steps.data();
    neighbour = line;
    line.words = load_as<Words>(bytes);
    for (uint32_t offset = 0; offset < kLineBytes; offset += 4)
      line.steps[offset / 4] = step_of(decode(load_as<uint32_t>(bytes + offset), chip), offset);
    line.steps.back() = {.op = EarlyStep::kEndOfLine, .offset = kLineBytes};
    return line.steps.data();
  }

  static EarlyStep step_of(const Decoded& from, uint32_t offset) {
    if (from.kind == Kind::other) return {};
    const uint32_t sources = (1U << from.rs1 | 1U << from.rs2) & ~1U;
    return {from.op, from.rd, from.rs1, from.rs2, from.immediate, sources, offset};
  }

  std::array<Line, size_t{1} << kIndexBits> lines_;
};

}  // namespace tensim::riscv
