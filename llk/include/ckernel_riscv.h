// How a RISC-V core waits for its Tensix thread, and for its own stores.
#pragma once

#include <cstdint>

#include "models/isa/memory_map.hpp"

namespace ckernel {

inline volatile std::uint32_t* register_at(std::uint32_t address) {
  return reinterpret_cast<volatile std::uint32_t*>(address);
}

inline std::uint32_t reg_read(std::uint32_t address) { return *register_at(address); }
inline void reg_write(std::uint32_t address, std::uint32_t value) { *register_at(address) = value; }

// A load holds the core only once its result is used, so this uses it.
inline std::uint32_t load_blocking(const volatile std::uint32_t* address) {
  std::uint32_t value;
  asm volatile("lw %0, 0(%1)\n\tand %0, %0, %0" : "=r"(value) : "r"(address) : "memory");
  return value;
}

// Returns once the store has landed.
inline void store_blocking(volatile std::uint32_t* address, std::uint32_t value) {
  *address = value;
  load_blocking(address);
}

// Waits until every instruction that this core has pushed has finished.
inline void tensix_sync() { store_blocking(register_at(tensim::map::kTensixSync), 0); }

// Waits until every pushed MOP has been expanded, after which its configuration may change.
inline void mop_sync() { store_blocking(register_at(tensim::map::kMopSync), 0); }

// Makes later loads from L1 see what other agents have written.
inline void invalidate_data_cache() { asm volatile("fence" ::: "memory"); }

inline std::uint64_t read_wall_clock() {
  const std::uint32_t low = reg_read(tensim::map::kWallClockLow);  // Latches the high half.
  return std::uint64_t{reg_read(tensim::map::kWallClockHighLatched)} << 32 | low;
}

}  // namespace ckernel
