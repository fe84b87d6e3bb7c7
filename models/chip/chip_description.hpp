// Sizes, depths and latencies of a chip. configs/blackhole.yaml explains each and gives its source.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/common/types.hpp"
#include "models/isa/generation.hpp"

namespace tensim {

// The NoC's multicast masks have a bit for each column and each row.
inline constexpr unsigned kMaxGridSide = 32;

struct RiscvParameters {
  uint32_t multiply_latency;
  uint32_t multiply_cycles;
  uint32_t float_latency;
  uint32_t divide_trivial_cycles;
  uint32_t divide_min_cycles;
  uint32_t divide_max_cycles;
  uint32_t mispredict_bubble;
  uint32_t serialising_cycles;
  uint32_t retire_queue_depth;
  uint32_t store_queue_depth;
  uint32_t loads_in_flight;
  uint32_t load_latency_local;
  uint32_t load_latency_sync;
  uint32_t load_latency_config;
  uint32_t load_latency_control;
  uint32_t load_latency_local_alias;
  uint32_t load_latency_l1;
  uint32_t atomic_latency;
  uint32_t l1_partial_store_interval;
  uint32_t config_store_latency;
  uint32_t local_ram_clear_bytes_per_cycle;
  uint32_t mailbox_depth;
  uint32_t pc_buffer_depth;
  uint32_t data_cache_lines;
  uint32_t data_cache_hits_per_flush;
  uint32_t fusion_width;
  uint32_t instruction_cache_lines;
  uint32_t small_instruction_cache_lines;
  uint32_t instruction_cache_ways;
  uint32_t instruction_miss_cycles;
  uint32_t instruction_fill_centicycles;
  uint32_t small_instruction_fill_centicycles;
  uint32_t wrong_path_lines;
  uint32_t branch_predictor_entries;

  bool operator==(const RiscvParameters&) const = default;
};

struct FrontendParameters {
  uint32_t push_fifo_depth;
  uint32_t thread0_extra_depth;
  uint32_t replay_fifo_depth;
  uint32_t gate_fifo_depth;
  uint32_t mop_bubble;
  uint32_t wait_release_lag;
};

struct ConfigUnitParameters {
  uint32_t write_latency;
  uint32_t read_latency;
  uint32_t shift_mask_latency;
  uint32_t stream_write_latency;
  uint32_t store_queue_depth;
};

struct ScalarUnitParameters {
  uint32_t set_cycles;
  uint32_t arithmetic_cycles;
  uint32_t far_operand_cycles;
  uint32_t arithmetic_overlap;
  uint32_t memory_cycles;
  uint32_t memory_latency;
  uint32_t flop_cycles;
  uint32_t atomic_interval;
  uint32_t atomic_attempt_cycles;
};

struct MoverParameters {
  uint32_t latency;
  uint32_t copy_cycles_per_128_bytes;
  uint32_t zero_bytes_per_cycle;
  uint32_t queue_depth;
};

struct VectorUnitParameters {
  uint32_t multiply_latency;
  uint32_t cross_lane_latency;
  uint32_t dest_hold_cycles;
};

struct L1Parameters {
  uint32_t banks;
  uint32_t port_queue_depth;
};

struct UnpackerParameters {
  uint32_t address_cycles;
  uint32_t first_row_latency;
  uint32_t queue_depth;
  uint32_t bytes_per_cycle_x1;
  uint32_t wide_bytes_per_cycle;
  uint32_t contention_slowdown;
  uint32_t clear_cycles;
  uint32_t turnaround_cycles;
  uint32_t restart_latency;
  uint32_t exponent_read_cycles;
};

struct MatrixUnitParameters {
  uint32_t arithmetic_latency;
  uint32_t move_latency;
  uint32_t control_latency;
  uint32_t dest_write_to_read_stall;
  uint32_t move_to_dest_shadow;
  uint32_t move_to_srca_shadow;
  uint32_t move_to_srcb_shadow;
  uint32_t shift_srcb_cycles;
};

struct PackerParameters {
  uint32_t queue_depth;
  uint32_t read_latency;
  uint32_t read_cycles_32b;
  uint32_t write_latency;
  uint32_t l1_bytes_per_cycle;
  uint32_t accumulate_slowdown;
  uint32_t convert_cycles;
  uint32_t convert_cycles_32b;
  uint32_t convert_cycles_from_block;
  uint32_t restart_cycles;
};

struct NocParameters {
  uint32_t columns;  // The torus grows beyond these if a tile lies outside.
  uint32_t rows;
  uint32_t flit_bytes;
  uint32_t injection_latency;
  uint32_t hop_latency;
  uint32_t ejection_latency;
  uint32_t request_latency;
  uint32_t response_latency;
  uint32_t path_reservation_latency;
  uint32_t path_reservation_hop_latency;
  uint32_t command_latency;
  uint32_t buffer_flits;
  uint32_t shared_buffer_flits;
  uint32_t handover_latency;
  uint32_t read_slots;
  uint32_t noc0_read_percent;
  uint32_t noc1_read_percent;
  uint32_t loopback_read_percent;
};

// Memory behind a NoC tile: DRAM, or the host's through PCI Express.
struct RemoteMemoryParameters {
  uint32_t latency;
  uint32_t megabytes_per_second;
  uint32_t efficiency_percent;
  uint32_t controllers = 1;  // Each has that bandwidth, for an equal share of the addresses.
  uint32_t request_cycles = 0;
  uint32_t extra_read_latency = 0;
  uint32_t extra_write_latency = 0;
  uint32_t write_buffer_bytes = 0;
  uint32_t row_bytes = 2048;
  uint32_t short_write_bytes = 0;
  uint32_t rewrite_cycles = 0;
};

// One address space of DRAM, which each of its tiles shows in full.
struct DramChannel {
  std::vector<GridPoint> tiles;
  uint64_t bytes;
};

struct ChipDescription {
  std::string name;
  Generation generation;
  uint32_t pci_device_id;
  uint32_t clock_mhz;
  // Every pairing of a column and a row holds a Tensix tile.
  std::vector<unsigned> tensix_columns;
  std::vector<unsigned> tensix_rows;
  std::vector<DramChannel> dram_channels;
  GridPoint pcie_tile;
  uint32_t l1_bytes;
  uint32_t brisc_ram_bytes;  // Also NCRISC's.
  uint32_t trisc_ram_bytes;

  RiscvParameters riscv;
  FrontendParameters frontend;
  ConfigUnitParameters config_unit;
  ScalarUnitParameters scalar_unit;
  L1Parameters l1;
  UnpackerParameters unpacker;
  MatrixUnitParameters matrix_unit;
  VectorUnitParameters vector_unit;
  PackerParameters packer;
  MoverParameters mover;
  NocParameters noc;
  RemoteMemoryParameters dram;
  RemoteMemoryParameters pcie;
};

}  // namespace tensim
