#include "models/memory/l1_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "models/common/fault.hpp"
#include "models/steady/control_state.hpp"

namespace tensim {
namespace {

// Anonymous pages read as zero and cost nothing until they are written.
uint8_t* map_zeroed(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<uint8_t*>(pages);
}

}  // namespace

L1Memory::L1Memory(const sc_core::sc_module_name& name, uint32_t size)
    : sc_module(name), size_(size), bytes_(map_zeroed(size)) {}

L1Memory::~L1Memory() { munmap(bytes_, size_); }

void L1Memory::write(uint64_t address, std::span<const uint8_t> bytes) {
  check_range(address, bytes.size());
  if (bytes.empty()) return;
  claims_.before_write(address, bytes.size());
  early_reads_.before_write(address, bytes.size());
  if (has_watched_block(address, bytes.size())) {
    watched_blocks_.clear();
    watched_bounds_ = {};
    watchpoint_.notify();
  }
  std::memcpy(bytes_ + address, bytes.data(), bytes.size());
}

void L1Memory::watch(uint32_t address, Watcher& watcher) {
  check_range(address, 1);
  const uint32_t block = address & -kWatchedBlockBytes;
  claims_.before_read(block, kWatchedBlockBytes);
  if (std::ranges::find(watched_blocks_, block) == watched_blocks_.end()) {
    watched_blocks_.push_back(block);
    watched_bounds_.include(block, block + kWatchedBlockBytes);
  }
  watchpoint_.add(watcher);
  if (on_watch) on_watch(address);
}

void L1Memory::list_state(ControlState& state) const {
  state.same(watched_blocks_, watchpoint_.watchers());
}

void L1Memory::throw_past_the_end(uint64_t address, size_t count) const {
  throw_undefined(fmt::format("access of {} bytes at {:#x} runs past the end of L1 ({:#x})", count,
                              address, size_));
}

bool L1Memory::has_watched_block(uint64_t address, size_t count) const {
  return watched_bounds_.overlaps(address, count) &&
         std::ranges::any_of(watched_blocks_, [=](uint32_t block) {
           return AddressBounds{block, block + kWatchedBlockBytes}.overlaps(address, count);
         });
}

bool L1Memory::is_watched(uint64_t address, size_t count) const {
  return has_watched_block(address, count) || early_reads_.readers_of(address, count) != 0 ||
         claims_.cover(address, count);
}

}  // namespace tensim
