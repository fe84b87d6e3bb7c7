#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <string_view>
#include <unordered_map>

#include "models/memory/address_space.hpp"

namespace tensim {

// Throws Fault unless the access lies within a memory of this size.
void check_within(std::string_view memory, uint64_t size, uint64_t address, uint64_t count);

struct MemoryPage : boost::intrusive_ref_counter<MemoryPage> {
  static constexpr uint64_t kBytes = 16 << 10;

  std::array<uint8_t, kBytes> bytes{};
};

// Memory that reads as zero, and is allocated when it is written.
class SparseMemory final : public AddressSpace {
 public:
  SparseMemory(std::string_view name, uint64_t size) : name_(name), size_(size) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  // The page that holds these bytes, as it is now: later writes go to a copy. Null unless one page
  // holds them all.
  boost::intrusive_ptr<const MemoryPage> snapshot(uint64_t address, uint64_t count) const;

 private:
  std::string_view name_;
  uint64_t size_;
  std::unordered_map<uint64_t, boost::intrusive_ptr<MemoryPage>> pages_;
};

}  // namespace tensim
