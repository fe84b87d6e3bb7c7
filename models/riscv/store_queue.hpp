#pragma once

#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/common/ring.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/riscv/core_bus.hpp"
#include "models/riscv/data_cache.hpp"
#include "models/riscv/decoder.hpp"
#include "models/riscv/l1_store_ports.hpp"

namespace tensim::riscv {

// A core's stores and atomics between their instruction and their target. They leave in order,
// one a cycle, and loads overtake them.
class StoreQueue final : public Stepper, public sc_core::sc_module {
 public:
  L1Port l1{"l1"};
  sc_core::sc_port<CoreBusIf> bus{"bus"};

  StoreQueue(const sc_core::sc_module_name& name, const RiscvParameters& parameters,
             DataCache& cache, L1StorePorts& ports);

  using Stepper::next_turn;
  bool empty() const { return entries_.empty(); }
  Stall room();
  // Each of these stalls hurries the queue along.
  Stall drained();
  Stall clear_of(uint32_t address, uint32_t bytes);

  // What a core must know of its stores to load from L1 ahead of time. It must load none of their
  // lines. A store that evicts a line from the data cache must come after all such loads.
  struct Outlook {
    AddressBounds lines;
    Cycle no_eviction_before = kNever;
  };
  Outlook foresee() const;

  // A store to L1 stays `merge_cycles` for a neighbour to join it.
  void add(const BusAccess& access, uint32_t value, uint32_t merge_cycles, Cycle now);
  void add_push(const BusAccess& access, std::span<const uint32_t> words);
  void add_atomic(const BusAccess& access, Op op, uint32_t operand);
  // The old value, once, after an atomic has left.
  std::optional<uint32_t> take_atomic_result() { return std::exchange(atomic_result_, {}); }
  void discard();

  Cycle step(Cycle now) override;
  void list_state(ControlState& state);

  // The oldest store, while its target refuses it.
  struct Blocked {
    BusAccess access;
    StallReason reason;
  };
  std::optional<Blocked> blocked() const;
  // The newest value on its way to this byte of L1.
  std::optional<uint8_t> pending_byte(uint32_t address) const;
  void replace_pending_byte(uint32_t address, uint8_t value);
  // How many Tensix instructions are on their way to the first thread that the core can reach.
  uint32_t pending_pushes() const;
  // The bytes on their way to L1, oldest first. Empty if anything else is on its way.
  struct PendingByte {
    uint32_t address;
    uint8_t value;
  };
  std::optional<std::vector<PendingByte>> pending_bytes() const;

 private:
  struct Entry {
    BusAccess access;  // The newest of those merged.
    uint32_t value;
    bool in_l1;
    std::optional<Op> atomic = {};
    std::array<uint8_t, kLineBytes> line = {};
    uint32_t byte_mask = 0;
    Cycle merge_until = 0;
    uint32_t inline_words = 0;  // In `line`.
    Cycle leaves_from = 0;
    bool has_l1_turn = false;
  };

  void end_of_elaboration() override { l1_bytes_ = l1->size(); }
  Entry& open_entry(const BusAccess& access, uint32_t value, bool in_l1);
  static uint32_t byte_mask_of(uint32_t address, uint32_t bytes) {
    return ((1U << bytes) - 1) << address % kLineBytes;
  }
  static Site site_of(const Entry& entry, Cycle now);
  Stall offer_to_bus(const Entry& entry, Cycle now);
  Cycle await_l1(Entry& entry, Cycle now);
  void write_l1(const Entry& entry);
  void tape_write(const Entry& entry);
  void announce(const Entry& entry, const std::array<uint8_t, kLineBytes>& line) const;

  RiscvParameters parameters_;
  DataCache& cache_;
  L1StorePorts& ports_;
  Ring<Entry> entries_;
  uint32_t l1_bytes_ = 0;
  std::optional<uint32_t> atomic_result_;
  StallReason refused_for_ = StallReason::none;
  WaitList entry_left_;
};

}  // namespace tensim::riscv
