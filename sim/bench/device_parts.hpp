// The inside of a Tile or a Chip. device_parts.cpp has its processes, and sockets.cpp its sockets.
#pragma once

#include <functional>
#include <tensim/device.hpp>

#include "sim/bench/launch.hpp"

namespace tensim::bench {

class Device::Parts final : public sc_core::sc_module,
                            public tlm::tlm_fw_transport_if<>,
                            public tlm::tlm_bw_transport_if<>,
                            private AddressSpace {
 public:
  SC_HAS_PROCESS(Parts);
  Parts(const sc_core::sc_module_name& name, Device& device, const Options& options,
        std::optional<Place> only_tile);

  detail::PoweredChip& chip() { return *chips_[resets_]; }
  void watch(const detail::MonitorLink& monitor, Place place);
  // Throws InputError unless the device has a Tensix tile there.
  void require_tile(GridPoint place) const;
  // Does it at once if it can, and otherwise as the simulation starts.
  void when_elaborated(std::function<void(Simulator&)> work);
  void catch_up();
  // Throws detail::Refusal.
  void access(tlm::tlm_command command, uint64_t address, std::span<uint8_t> bytes);
  bool wait_until_done(uint64_t max_cycles);
  Finding explain_waits(const std::string& message);
  void write_coverage();

  const Options options;
  const ChipDescription description;
  const std::optional<GridPoint> only_tile;
  std::shared_ptr<detail::Launch> launch;  // The latest.
  uint64_t errors_since_start = 0;

 private:
  void start_of_simulation() override { catch_up(); }
  void end_of_simulation() override { write_coverage(); }
  void on_clock();
  void on_reset();
  void act();
  void step();
  void power_cycle();
  void drive_outputs();
  void report_pending();
  void run_errands();

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override;
  void respond(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  // Of host_memory, which makes only blocking calls.
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                     tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  void call_host(tlm::tlm_command command, uint64_t address, std::span<uint8_t> bytes);

  Device& device_;
  explain::Suppressions suppressions_;
  std::vector<std::unique_ptr<detail::PoweredChip>> chips_;
  size_t resets_ = 0;
  std::vector<std::pair<detail::MonitorLink, GridPoint>> monitors_;
  std::vector<std::function<void(Simulator&)>> deferred_;
  std::deque<Finding> unreported_;
  bool faulted_ = false;
  bool edge_due_ = false;
  bool reset_due_ = false;
  sc_core::sc_event due_;
  sc_core::sc_event acted_;
  std::vector<std::function<void()>> errands_;
  sc_core::sc_event errand_due_;
  sc_core::sc_event errands_done_;
};

}  // namespace tensim::bench
