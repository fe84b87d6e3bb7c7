// What a Tile and a Chip have in common. docs/benches.md is the reference.
#pragma once

#include <memory>
#include <span>
#include <systemc>
#include <tensim/options.hpp>
#include <tensim/transactions.hpp>
#include <tlm>

#include "sim/job/share_folder.hpp"

namespace tensim::bench {

// The socket address of a byte of any tile, or of the DRAM channel behind a DRAM tile.
constexpr uint64_t address_at(Place place, uint64_t offset) {
  return uint64_t{1} << 63 | uint64_t{place.x} << 56 | uint64_t{place.y} << 48 | offset;
}

// Its members throw std::runtime_error for bad input. What goes wrong in the simulated chip goes to
// sc_report, with the message type "tensim/KIND".
class Device : public sc_core::sc_module {
  using Protocol = tlm::tlm_base_protocol_types;

 public:
  sc_core::sc_in<bool> clock{"clock"};  // A rising edge is one cycle.
  sc_core::sc_in<bool> reset{"reset"};  // While it is high, all is as at power-on.
  // The host's view of memory and registers.
  tlm::tlm_target_socket<32, Protocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND> socket{"socket"};
  // What kernels reach through the PCI Express tile. The target must not wait.
  tlm::tlm_initiator_socket<32, Protocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND> host_memory{
      "host_memory"};

  // Outputs.
  sc_core::sc_signal<uint64_t> cycle{"cycle"};  // How many have been simulated since reset.
  sc_core::sc_signal<bool> done{"done"};        // What start() started has finished.
  sc_core::sc_signal<bool> idle{"idle"};        // Nothing more can happen without the bench.
  sc_core::sc_signal<bool> faulted{"faulted"};  // It has stopped, until it is reset.

  ~Device() override;

  // Builds a job's kernels, and loads them and its buffers. The job's own `chip` is ignored.
  void load_job(const std::filesystem::path& file);
  // Releases the cores that have been loaded since the last start().
  void start();
  // From a thread, for kernels that need nothing more from the bench. Reports a deadlock or the
  // limit as a hang. Returns whether they finished, and no error was reported since start().
  bool wait_until_done(uint64_t max_cycles = 100'000'000);
  // From start() until `done`, or so far.
  uint64_t cycles() const;
  // Who waits for what, as in a hang report.
  std::string describe_waits();

  // By the job's name for it. Of several copies, the first.
  uint64_t address_of_buffer(const std::string& name) const;
  std::vector<uint8_t> read_buffer(const std::string& name);

  // At socket addresses, in no time. Writes before sc_start take effect as it begins.
  void write(uint64_t address, std::span<const uint8_t> bytes);
  void read(uint64_t address, std::span<uint8_t> bytes);
  void write_word(uint64_t address, uint32_t value);
  uint32_t read_word(uint64_t address);

  // To Options::coverage. So do sc_stop and the destructor.
  void write_coverage();
  void trace(sc_core::sc_trace_file* file) const override;

 protected:
  Device(const sc_core::sc_module_name& name, const Options& options,
         std::optional<Place> only_tile);

  // Holds the core in reset, and loads its code and data.
  void load_elf(Place place, Core core, const std::filesystem::path& file);
  // The socket address of a symbol of the core's ELF.
  uint64_t address_of(Place place, Core core, const std::string& symbol) const;

 private:
  friend class Monitor;
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim::bench
