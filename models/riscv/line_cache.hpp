#pragma once

#include <array>

#include "models/common/bits.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// Decoded lines of code, found by their contents. So no write to memory can leave one stale, and
// all cores can share the cache, wherever each has the code.
class LineCache {
 public:
  using Instructions = std::array<Decoded, kLineBytes / 4>;

  // The calling host thread's.
  static LineCache& shared_by(Generation chip);

  // They last until the next call.
  const Instructions& decoded(const uint8_t* bytes, Generation chip) {
    const auto words = load_as<Words>(bytes);
    const size_t place = (words.low * kScatter + words.high) * kScatter >> (64 - kIndexBits);
    if (lines_[place].words == words) [[likely]]
      return lines_[place].instructions;
    return find_or_decode(place, bytes, chip);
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
    Instructions instructions;
  };

  // A line that loses its place gets a second chance in the neighbouring one.
  [[gnu::noinline]] const Instructions& find_or_decode(size_t place, const uint8_t* bytes,
                                                       Generation chip) {
    Line& line = lines_[place];
    Line& neighbour = lines_[place ^ 1];
    if (neighbour.words == load_as<Words>(bytes)) return neighbour.instructions;
    neighbour = line;
    line.words = load_as<Words>(bytes);
    for (Decoded& instruction : line.instructions) {
      instruction = decode(load_as<uint32_t>(bytes), chip);
      bytes += 4;
    }
    return line.instructions;
  }

  std::array<Line, size_t{1} << kIndexBits> lines_;
};

inline LineCache& LineCache::shared_by(Generation chip) {
  static thread_local constinit std::array<LineCache, 2> caches{};
  return caches[static_cast<unsigned>(chip)];
}

}  // namespace tensim::riscv
