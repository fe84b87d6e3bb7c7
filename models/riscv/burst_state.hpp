// What a core keeps while it is ahead of its tile. A burst is one run from a checkpoint.
#pragma once

#include "models/isa/memory_map.hpp"
#include "models/riscv/early_registers.hpp"
#include "models/riscv/spin_detector.hpp"
#include "models/riscv/store_queue.hpp"

namespace tensim::riscv {

// Where a burst's steps may go without asking.
struct EarlyReach {
  uint32_t local_bytes = 0;
  // The part of L1, on one side of the stores under way, that the last load was in.
  uint32_t l1_first = 0;
  uint32_t l1_bytes = 0;
  // And the top of that part, above all lines that have been read or are in the data cache.
  uint32_t fresh_from = 0;
  uint32_t fresh_end = 0;

  bool is_fresh(uint32_t address) const { return address >= fresh_from && address < fresh_end; }
  bool has_local(uint32_t address) const { return address - map::kLocalRam < local_bytes; }
  bool has_l1(uint32_t address) const { return address - l1_first < l1_bytes; }
};

// A burst's loads from L1.
struct EarlyLoads {
  AddressBounds read;
  bool are_allowed = false;
  // The rest is set as they are.
  bool are_cached = false;
  uint32_t hits_per_flush = 0;
  StoreQueue::Outlook stores;
  DataCache data_cache{0};  // As it was.

  bool used_data_cache() const { return are_allowed && are_cached; }
};

// What running ahead changes, beside what is in the fetch unit's journal.
struct Checkpoint {
  uint32_t pc = 0;
  uint32_t caller = 0;
  uint64_t instructions = 0;
  AddressBounds code;
  EarlyLoads loads;
  FetchUnit::Position fetch_position;
  IntegerRegisters x{};
  SpinDetector::Suspicion suspicion;
  BriefDelays delays;
  Cycle stage_free_at = 0;
};

// A burst's use of a NoC interface unit's registers.
struct Loan {
  EarlyRegistersIf* lender = nullptr;
  Ring<uint32_t> loaded;
  bool is_repeated = false;  // The core has been taken back, and its loads give those words again.
};

}  // namespace tensim::riscv
