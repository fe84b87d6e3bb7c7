#pragma once

#include <functional>
#include <span>
#include <systemc>
#include <vector>

#include "models/common/watchpoint.hpp"
#include "models/memory/claims.hpp"
#include "models/memory/early_reads.hpp"

namespace tensim {

// An access that reaches past the end throws Fault.
class L1If : public virtual sc_core::sc_interface {
 public:
  virtual uint32_t size() const = 0;
  virtual std::span<const uint8_t> view(uint64_t address, size_t count) const = 0;
  virtual void write(uint64_t address, std::span<const uint8_t> bytes) = 0;
  // The watcher hears of the next write to this address, and perhaps of others.
  virtual void watch(uint32_t address, Watcher& watcher) = 0;
  virtual EarlyReads& early_reads() = 0;
  // Whoever keeps a view must call before_read() each time that it looks.
  virtual Claims& claims() = 0;
};

// A tile's scratchpad. Banks and ports are not modelled: clients are limited only by their own
// rates.
class L1Memory final : public sc_core::sc_module, public L1If {
 public:
  // Told of each watch(), for a bench that writes through a pointer and so must wake the watchers.
  std::function<void(uint32_t address)> on_watch;

  L1Memory(const sc_core::sc_module_name& name, uint32_t size);
  ~L1Memory() override;

  uint32_t size() const override { return size_; }
  std::span<const uint8_t> view(uint64_t address, size_t count) const override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  void watch(uint32_t address, Watcher& watcher) override;
  EarlyReads& early_reads() override { return early_reads_; }
  Claims& claims() override { return claims_; }
  // Whether a write of these bytes would wake anybody.
  bool is_watched(uint64_t address, size_t count) const;

 private:
  static constexpr unsigned kWatchedBlockBytes = 256;

  void check_range(uint64_t address, size_t count) const {
    if (address > size_ || count > size_ - address) [[unlikely]]
      throw_past_the_end(address, count);
  }
  [[noreturn]] void throw_past_the_end(uint64_t address, size_t count) const;
  bool has_watched_block(uint64_t address, size_t count) const;

  uint32_t size_;
  uint8_t* bytes_;
  mutable Claims claims_;
  std::vector<uint32_t> watched_blocks_;  // A few for each polling core.
  AddressBounds watched_bounds_;
  Watchpoint watchpoint_;
  EarlyReads early_reads_;
};

}  // namespace tensim
