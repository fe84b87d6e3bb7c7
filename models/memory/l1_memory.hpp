#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <systemc>
#include <vector>

#include "models/common/direct_port.hpp"
#include "models/common/watchpoint.hpp"
#include "models/memory/claims.hpp"
#include "models/memory/early_reads.hpp"

namespace tensim {

class L1Memory;

class L1If : public virtual sc_core::sc_interface {
 public:
  virtual L1Memory& memory() = 0;
};

// A tile's scratchpad. An access that reaches past the end throws Fault. L1Arbiter and L1StorePorts
// have its banks and ports.
class L1Memory final : public sc_core::sc_module, public L1If {
 public:
  static constexpr uint32_t kWatchedBlockBytes = 256;

  // Told of each watch(), for a bench that writes through a pointer and so must wake the watchers.
  std::function<void(uint32_t address)> on_watch;

  L1Memory(const sc_core::sc_module_name& name, uint32_t size);
  ~L1Memory() override;

  L1Memory& memory() override { return *this; }

  uint32_t size() const { return size_; }
  std::span<const uint8_t> view(uint64_t address, size_t count) const {
    check_range(address, count);
    return {view_within(address, count), count};
  }
  // For bytes that are known to exist.
  const uint8_t* view_within(uint64_t address, size_t count) const {
    claims_.before_read(address, count);
    return bytes_ + address;
  }
  void write(uint64_t address, std::span<const uint8_t> bytes);
  // Whether these bytes exist, and a write of them would disturb nobody.
  bool is_unwatched(uint64_t address, size_t count) const {
    return !rarely(address + count > size_) &&
           !(rarely(may_be_watched(address, count)) && is_watched(address, count));
  }
  // For those, without a call: a packer's rows.
  [[gnu::always_inline]] void write_unwatched(uint64_t address, std::span<const uint8_t> lines) {
    const size_t count = lines.size();
    constexpr size_t kRow = 32;  // Of 16-bit datums. The host needs no call to copy a known size.
    if (count == kRow) [[likely]] {
      std::memcpy(bytes_ + address, lines.data(), kRow);
    } else if (count == 2 * kRow) {
      std::memcpy(bytes_ + address, lines.data(), 2 * kRow);
    } else if (count == 4 * kRow) {
      std::memcpy(bytes_ + address, lines.data(), 4 * kRow);
    } else {
      std::memcpy(bytes_ + address, lines.data(), count);
    }
  }

  // The watcher hears of the next write to this address, and perhaps of others.
  void watch(uint32_t address, Watcher& watcher);
  EarlyReads& early_reads() { return early_reads_; }
  // Whoever keeps a view must call before_read() each time that it looks.
  Claims& claims() { return claims_; }
  // Whether a write of these bytes would wake anybody.
  bool is_watched(uint64_t address, size_t count) const;
  void list_state(ControlState& state) const;

 private:
  void check_range(uint64_t address, size_t count) const {
    if (address > size_ || count > size_ - address) [[unlikely]]
      throw_past_the_end(address, count);
  }
  [[noreturn]] void throw_past_the_end(uint64_t address, size_t count) const;
  bool may_be_watched(uint64_t address, size_t count) const {
    return claims_.any() || early_reads_.may_have(address, count) ||
           watched_bounds_.overlaps(address, count);
  }
  bool has_watched_block(uint64_t address, size_t count) const;

  uint32_t size_;
  uint8_t* bytes_;
  mutable Claims claims_;
  std::vector<uint32_t> watched_blocks_;  // A few for each polling core.
  AddressBounds watched_bounds_;
  Watchpoint watchpoint_;
  EarlyReads early_reads_;
};

using L1Port = DirectPort<L1If, &L1If::memory>;

}  // namespace tensim
