#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "models/common/types.hpp"

namespace tensim {

// The least range that holds some addresses.
struct AddressBounds {
  uint32_t first = ~0U;
  uint32_t end = 0;

  bool empty() const { return end == 0; }
  void include(uint32_t from, uint32_t to) {
    first = std::min(first, from);
    end = std::max(end, to);
  }
  AddressBounds rounded_to(uint32_t power_of_two) const {
    return {first & -power_of_two, (end + power_of_two - 1) & -power_of_two};
  }
  bool overlaps(uint64_t address, size_t count) const {
    return rarely(address < end) && address + count > first;
  }
};

class EarlyReader {
 public:
  // Goes back to the present, and removes itself from the EarlyReads.
  virtual void take_back() = 0;

 protected:
  ~EarlyReader() = default;
};

// What cores have read of L1 ahead of their tile's time, trusting that nobody writes it meanwhile.
class EarlyReads {
 public:
  void add(CoreId core, EarlyReader& reader, AddressBounds code, AddressBounds data) {
    reads_[index_of(core)] = {code, data, &reader};
    if (cores_ == 0) all_ = {};
    all_.include(std::min(code.first, data.first), std::max(code.end, data.end));
    cores_ |= 1U << index_of(core);
  }
  void remove(CoreId core) { cores_ &= ~(1U << index_of(core)); }

  bool may_have(uint64_t address, size_t count) const { return all_.overlaps(address, count); }
  // A bit for each core that may have read some of these bytes.
  uint32_t readers_of(uint64_t address, size_t count) const {
    if (!may_have(address, count)) return 0;
    // Without a branch, since the host cannot predict which cores are ahead.
    uint32_t readers = 0;
#pragma GCC unroll 5
    for (unsigned core = 0; core < kCores; ++core) {
      const auto meets = [=](AddressBounds bounds) {
        return static_cast<uint32_t>(address < bounds.end) &
               static_cast<uint32_t>(address + count > bounds.first);
      };
      readers |= (meets(reads_[core].code) | meets(reads_[core].data)) << core;
    }
    return readers & cores_;
  }

  void before_write(uint64_t address, size_t count) {
    for (uint32_t left = readers_of(address, count); left != 0; left &= left - 1)
      reads_[std::countr_zero(left)].reader->take_back();
  }

 private:
  struct Reads {
    AddressBounds code;
    AddressBounds data;
    EarlyReader* reader = nullptr;
  };

  uint32_t cores_ = 0;
  AddressBounds all_;  // At least all of reads_.
  std::array<Reads, kCores> reads_;
};

}  // namespace tensim
