#include "sim/engine/chip_parameters.hpp"

#include "models/isa/memory_map.hpp"
#include "models/riscv/scoreboard.hpp"

namespace tensim {

std::vector<ChipParameter> parameters_of(ChipDescription& chip) {
  constexpr uint32_t kMax = 1024;
  constexpr uint32_t kMaxSlots = riscv::SlotTimes::kMaxDepth;
  constexpr uint32_t kPage = 2048;
#define PARAMETER(section, name, least, greatest) \
  ChipParameter { #section, #name, &chip.section.name, least, greatest }
  return {
      {"", "pci_device_id", &chip.pci_device_id, 0, 0xFFFF},
      {"", "clock_mhz", &chip.clock_mhz, 1, 100'000},
      {"", "l1_bytes", &chip.l1_bytes, 64 * kPage, 1024 * kPage, kPage},
      {"", "brisc_ram_bytes", &chip.brisc_ram_bytes, kPage, map::kLocalRamAliasStride, kPage},
      {"", "trisc_ram_bytes", &chip.trisc_ram_bytes, kPage, map::kLocalRamAliasStride, kPage},
      PARAMETER(riscv, multiply_latency, 1, kMax),
      PARAMETER(riscv, float_latency, 1, kMax),
      PARAMETER(riscv, divide_trivial_cycles, 1, kMax),
      PARAMETER(riscv, divide_min_cycles, 1, kMax),
      PARAMETER(riscv, divide_max_cycles, 1, kMax),
      PARAMETER(riscv, mispredict_bubble, 0, kMax),
      PARAMETER(riscv, serialising_cycles, 1, kMax),
      PARAMETER(riscv, retire_queue_depth, 1, kMaxSlots),
      PARAMETER(riscv, store_queue_depth, 1, kMax),
      PARAMETER(riscv, loads_in_flight, 1, kMaxSlots),
      PARAMETER(riscv, load_latency_local, 1, kMax),
      PARAMETER(riscv, load_latency_sync, 1, kMax),
      PARAMETER(riscv, load_latency_config, 1, kMax),
      PARAMETER(riscv, load_latency_control, 1, kMax),
      PARAMETER(riscv, load_latency_local_alias, 1, kMax),
      PARAMETER(riscv, load_latency_l1, 1, kMax),
      PARAMETER(riscv, atomic_latency, 1, kMax),
      PARAMETER(riscv, l1_partial_store_interval, 1, kMax),
      PARAMETER(riscv, config_store_latency, 0, kMax),
      PARAMETER(riscv, local_ram_clear_bytes_per_cycle, 1, kMax),
      PARAMETER(riscv, mailbox_depth, 1, kMax),
      PARAMETER(riscv, pc_buffer_depth, 1, kMax),
      PARAMETER(riscv, multiply_cycles, 1, kMax),
      PARAMETER(riscv, data_cache_lines, 0, kMax),
      PARAMETER(riscv, data_cache_hits_per_flush, 1, kMax),
      PARAMETER(riscv, fusion_width, 1, 4),
      PARAMETER(frontend, thread0_extra_depth, 0, kMax),
      PARAMETER(frontend, push_fifo_depth, 1, kMax),
      PARAMETER(frontend, replay_fifo_depth, 1, kMax),
      PARAMETER(frontend, gate_fifo_depth, 1, kMax),
      PARAMETER(frontend, mop_bubble, 0, kMax),
      PARAMETER(frontend, wait_release_lag, 0, kMax),
      PARAMETER(config_unit, write_latency, 1, kMax),
      PARAMETER(config_unit, read_latency, 1, kMax),
      PARAMETER(config_unit, shift_mask_latency, 1, kMax),
      PARAMETER(config_unit, store_queue_depth, 1, kMax),
      PARAMETER(config_unit, stream_write_latency, 1, kMax),
      PARAMETER(scalar_unit, set_cycles, 1, kMax),
      PARAMETER(scalar_unit, arithmetic_cycles, 1, kMax),
      PARAMETER(scalar_unit, far_operand_cycles, 0, kMax),
      PARAMETER(scalar_unit, memory_cycles, 1, kMax),
      PARAMETER(scalar_unit, memory_latency, 1, kMax),
      PARAMETER(scalar_unit, flop_cycles, 1, kMax),
      PARAMETER(scalar_unit, atomic_interval, 1, kMax),
      PARAMETER(scalar_unit, atomic_attempt_cycles, 1, kMax),
      PARAMETER(mover, latency, 1, kMax),
      PARAMETER(mover, copy_cycles_per_128_bytes, 1, kMax),
      PARAMETER(mover, zero_bytes_per_cycle, 1, kMax),
      PARAMETER(mover, queue_depth, 1, kMax),
      PARAMETER(vector_unit, multiply_latency, 1, kMax),
      PARAMETER(vector_unit, cross_lane_latency, 1, kMax),
      PARAMETER(vector_unit, dest_hold_cycles, 0, kMax),
      PARAMETER(unpacker, address_cycles, 1, kMax),
      PARAMETER(unpacker, first_row_latency, 0, kMax),
      PARAMETER(unpacker, queue_depth, 1, kMax),
      PARAMETER(unpacker, bytes_per_cycle_x1, 1, kMax),
      PARAMETER(unpacker, wide_bytes_per_cycle, 1, kMax),
      PARAMETER(unpacker, clear_cycles, 1, kMax),
      PARAMETER(matrix_unit, arithmetic_latency, 1, kMax),
      PARAMETER(matrix_unit, move_latency, 1, kMax),
      PARAMETER(matrix_unit, dest_write_to_read_stall, 0, kMax),
      PARAMETER(matrix_unit, move_to_dest_shadow, 0, kMax),
      PARAMETER(matrix_unit, move_to_srca_shadow, 0, kMax),
      PARAMETER(matrix_unit, move_to_srcb_shadow, 0, kMax),
      PARAMETER(matrix_unit, shift_srcb_cycles, 1, kMax),
      PARAMETER(packer, queue_depth, 1, kMax),
      PARAMETER(packer, read_latency, 1, kMax),
      PARAMETER(packer, read_cycles_32b, 1, kMax),
      PARAMETER(packer, write_latency, 1, kMax),
      PARAMETER(packer, l1_bytes_per_cycle, 1, kMax),
      PARAMETER(packer, accumulate_slowdown, 1, kMax),
  };
#undef PARAMETER
}

}  // namespace tensim
