#pragma once

#include "models/memory/early_reads.hpp"

namespace tensim {

class Claimant {
 public:
  // Brings the bytes, or its own copy of them, up to the present and releases the claim.
  virtual void give_up_claim(bool writes) = 0;

 protected:
  ~Claimant() = default;
};

// The parts of L1 that NoC interface units move in one copy instead of a flit in each cycle. One
// that writes is late with its bytes, and one that reads has them early. Nobody can tell, because
// any other access that could ends the claim first.
class Claims {
 public:
  void add(unsigned noc, bool writes, Claimant& claimant, uint32_t address, uint32_t count) {
    bounds_[slot_of(noc, writes)] = {address, address + count};
    claimants_[noc] = &claimant;
    held_ |= 1U << slot_of(noc, writes);
  }
  void release(unsigned noc, bool writes) { held_ &= ~(1U << slot_of(noc, writes)); }

  bool any() const { return rarely(held_ != 0); }
  bool cover(uint64_t address, size_t count) const { return among(held_, address, count) != 0; }
  // Whether some of these bytes may be out of date.
  bool are_late(AddressBounds bytes) const {
    return !bytes.empty() && among(held_ & kWriters, bytes.first, bytes.end - bytes.first) != 0;
  }

  void before_read(uint64_t address, size_t count) {
    if (rarely((held_ & kWriters) != 0)) recall(held_ & kWriters, address, count);
  }
  void before_write(uint64_t address, size_t count) {
    if (any()) recall(held_, address, count);
  }

 private:
  static constexpr uint32_t kWriters = 0b1010;

  static unsigned slot_of(unsigned noc, bool writes) { return 2 * noc + (writes ? 1 : 0); }

  uint32_t among(uint32_t slots, uint64_t address, size_t count) const {
    uint32_t overlapping = 0;
    for (; slots != 0; slots &= slots - 1) {
      if (bounds_[std::countr_zero(slots)].overlaps(address, count)) overlapping |= slots & -slots;
    }
    return overlapping;
  }

  // Claims never overlap, so one that is given up leaves the others as they are.
  [[gnu::noinline]] void recall(uint32_t slots, uint64_t address, size_t count) {
    for (slots = among(slots, address, count); slots != 0; slots &= slots - 1) {
      const unsigned slot = std::countr_zero(slots);
      claimants_[slot / 2]->give_up_claim(slot % 2 == 1);
    }
  }

  uint32_t held_ = 0;  // A bit for each of bounds_.
  std::array<AddressBounds, 4> bounds_;
  std::array<Claimant*, 2> claimants_{};
};

}  // namespace tensim
