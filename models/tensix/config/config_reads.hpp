#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace tensim {

// The fields that an instruction consults as it issues, or will consult later. For observers.
struct ConfigReads {
  struct Bits {
    uint32_t word;
    uint32_t mask;
    bool operator==(const Bits&) const = default;
  };

  // In the order of reading, with repeats.
  class List {
   public:
    [[gnu::noinline]] void add(uint32_t word, uint32_t mask) {
      if (mask != 0 && count_ < bits_.size()) bits_[count_++] = {word, mask};
    }
    void add(std::span<const Bits> more) {
      const size_t count = std::min(more.size(), bits_.size() - count_);
      std::copy_n(more.begin(), count, bits_.begin() + static_cast<ptrdiff_t>(count_));
      count_ += count;
    }
    void clear() { count_ = 0; }
    std::span<const Bits> all() const { return {bits_.data(), count_}; }

   private:
    size_t count_ = 0;
    std::array<Bits, 320> bits_;  // Four packers' worth.
  };

  List shared;
  List own;  // Of the thread's configuration.
};

}  // namespace tensim
