// The backend's units, each driven by the bench alone. docs/benches.md is the reference.
#pragma once

#include <memory>
#include <span>
#include <systemc>
#include <tensim/options.hpp>
#include <tensim/transactions.hpp>

#include "models/isa/config_fields.hpp"  // cfg::NAME
#include "models/isa/instructions.hpp"   // isa::encode::NAME(operands...)

namespace tensim::bench {

namespace detail {
class BackendParts;
}

// Stands in for the threads in front of one unit. It takes that unit's instructions, and those that
// set counters, GPRs or the configuration.
class UnitDriver {
 public:
  // Queues a word, which is offered at each edge until it issues. By default the thread is 0 for
  // the unpackers, 1 for the matrix and vector units, and 2 for the packer.
  void push(uint32_t instruction, std::optional<unsigned> thread = {});
  // A word is queued, or the unit has yet to finish one.
  bool busy() const;

  // From a thread. These return at the edge at which the word issues, or the unit finishes; or at
  // a fault.
  void issue(uint32_t instruction, std::optional<unsigned> thread = {});
  void drain();

 private:
  friend class Backend;
  UnitDriver(detail::BackendParts& parts, Unit unit) : parts_(parts), unit_(unit) {}

  detail::BackendParts& parts_;
  Unit unit_;
};

// DEST's own port. It goes through the configured mapping, and takes no time.
class DestDriver {
 public:
  void write(unsigned row, const Row& datums, bool wide = false);
  Row read(unsigned row, bool wide = false);  // A cleared row reads as zeros.
  void clear(unsigned row, bool wide = false);

 private:
  friend class Backend;
  explicit DestDriver(detail::BackendParts& parts) : parts_(parts) {}

  detail::BackendParts& parts_;
};

// The units around their registers and L1, with no core and no front end: only what the bench
// drives does anything. Members throw std::runtime_error for bad input, and faults go to sc_report.
class Backend : public sc_core::sc_module {
  friend class Monitor;
  SC_HAS_PROCESS(Backend);
  void on_clock();
  std::unique_ptr<detail::BackendParts> parts_;

 public:
  sc_core::sc_in<bool> clock{"clock"};
  sc_core::sc_signal<uint64_t> cycle{"cycle"};  // How many have been simulated.
  sc_core::sc_signal<bool> faulted{"faulted"};  // It has stopped for good.

  UnitDriver unpacker0{*parts_, Unit::unpacker0};
  UnitDriver unpacker1{*parts_, Unit::unpacker1};
  UnitDriver matrix{*parts_, Unit::matrix};
  UnitDriver vector{*parts_, Unit::vector};
  UnitDriver packer{*parts_, Unit::packer};
  DestDriver dest{*parts_};

  explicit Backend(const sc_core::sc_module_name& name, const Options& options = {});
  ~Backend() override;

  Generation generation() const;

  // At once, in both banks or for all threads. `words` leads from the named field to a later one of
  // its group: section_stride() from unpacker 0's THCON_SEC0 fields to unpacker 1's.
  void set(cfg::Name field, uint32_t value, unsigned words = 0);
  void set(cfg::Name field, Format format, unsigned words = 0) {
    set(field, static_cast<uint32_t>(format), words);
  }
  void set(cfg::ThreadName field, uint32_t value, unsigned words = 0);
  uint32_t get(cfg::Name field, unsigned words = 0) const;  // In bank 0.
  unsigned section_stride() const { return cfg::layout_of(generation()).section_stride; }

  void write_l1(uint32_t address, std::span<const uint8_t> bytes);
  void read_l1(uint32_t address, std::span<uint8_t> bytes) const;

  // In an unpacker's place: to the bank that it would fill.
  void write_src(Src src, unsigned row, const Row& datums);
  void hand_over(Src src, Format format);
  // In the matrix unit's place.
  void release(Src src);
  Row read_src(Src src, unsigned bank, unsigned row) const;
  Lanes lreg(unsigned index) const;

  // To Options::coverage. So do sc_stop and the destructor.
  void write_coverage();
  void trace(sc_core::sc_trace_file* file) const override;
};

}  // namespace tensim::bench
