# Blackhole A0, unharvested. Times are in cycles.
#
# Each figure says where it comes from:
#   documented  Tenstorrent's ISA documentation states it, on the page named.
#   inherited   The documentation states it for Wormhole only.
#   measured    A benchmark on silicon, which is named, shows it directly.
#   assumed     Nothing public states it.
#   fitted      Chosen so that the named benchmark or kernel behaves here as on silicon.
# Where the documentation says "at least", the figure is that least value.
format: 1
name: blackhole
generation: blackhole             # Which instruction set, registers and errata the tiles have.
pci_device_id: 0xB140
clock_mhz: 1350                   # documented: BabyRISCV/README
tensix_columns: [1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16]
tensix_rows: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
dram_channels:                    # documented sizes; places and order as in tt-umd
  - {mebibytes: 4096, tiles: [[0, 0], [0, 1], [0, 11]]}
  - {mebibytes: 4096, tiles: [[0, 2], [0, 10], [0, 3]]}
  - {mebibytes: 4096, tiles: [[0, 9], [0, 4], [0, 8]]}
  - {mebibytes: 4096, tiles: [[0, 5], [0, 7], [0, 6]]}
  - {mebibytes: 4096, tiles: [[9, 0], [9, 1], [9, 11]]}
  - {mebibytes: 4096, tiles: [[9, 2], [9, 10], [9, 3]]}
  - {mebibytes: 4096, tiles: [[9, 9], [9, 4], [9, 8]]}
  - {mebibytes: 4096, tiles: [[9, 5], [9, 7], [9, 6]]}
pcie_tile: [2, 0]
l1_bytes: 0x180000                # documented: TensixTile/README
brisc_ram_bytes: 8192             # documented: BabyRISCV/README; also NCRISC's
trisc_ram_bytes: 4096             # documented: BabyRISCV/README

riscv:                            # The page is BabyRISCV/README unless another is named.
  multiply_latency: 2             # documented; pipelined
  multiply_cycles: 1              # documented: for which it holds the execute stage
  float_latency: 2                # documented; pipelined
  divide_trivial_cycles: 2        # documented: by 0, by 1, and the smallest number by -1
  divide_min_cycles: 6            # documented
  divide_max_cycles: 33           # documented; 4 more for each 4 bits is fitted: retirebench
  mispredict_bubble: 4            # documented
  serialising_cycles: 4           # measured: blackhole-py; a CSR access or fence holds the core
  retire_queue_depth: 8           # documented
  store_queue_depth: 4            # documented: MemoryOrdering
  loads_in_flight: 4              # inherited; outside local RAM
  load_latency_local: 2           # documented
  load_latency_sync: 3            # documented: mailboxes, PC buffers, semaphores, tensix_sync
  load_latency_config: 4          # documented: configuration and GPRs
  load_latency_control: 7         # documented: reset, wall clock and stream registers
  load_latency_local_alias: 8     # documented
  load_latency_l1: 8              # documented; a hit in the data cache is as fast as local RAM
  atomic_latency: 12              # documented
  l1_partial_store_interval: 5    # documented: stores that do not merge into a whole 16-byte line
  config_store_latency: 2         # assumed: from the store queue to the configuration unit
  local_ram_clear_bytes_per_cycle: 4  # assumed from "up to 2048 cycles" for 8 KiB after reset
  mailbox_depth: 4                # documented: Mailboxes; shared by a writer's four
  pc_buffer_depth: 16             # documented: PCBufs
  data_cache_lines: 4             # documented; of 16 bytes
  data_cache_hits_per_flush: 128  # documented as a chance of about 0.8%; a fixed count is assumed
  fusion_width: 4                 # documented: inline Tensix words that a TRISC pushes in a cycle
  instruction_cache_lines: 256    # measured on TRISCs: riscvbench; of 16 bytes; with 0, no misses
  small_instruction_cache_lines: 256  # measured on trisc1: riscvbench; also NCRISC's
  instruction_cache_ways: 2       # measured: riscvbench; each line too many causes three misses
  instruction_miss_cycles: 8      # assumed: L1's latency, for a miss after a misprediction
  instruction_fill_centicycles: 500  # measured: riscvbench; from line to line while they miss
  small_instruction_fill_centicycles: 500  # measured: riscvbench; the same for trisc1 and NCRISC
  wrong_path_lines: 4             # assumed, as on Wormhole: fetched before a misprediction is noticed
  branch_predictor_entries: 256   # fitted: riscvbench needs more than 128

frontend:
  push_fifo_depth: 29             # documented: PushTensixInstruction; 32 only with fused pushes
  thread0_extra_depth: 0          # documented: the front end's diagram
  replay_fifo_depth: 8            # documented: the front end's diagram
  gate_fifo_depth: 2              # documented: the front end's diagram
  mop_bubble: 1                   # inherited: MOPExpander; before an instruction that is not a MOP
  wait_release_lag: 1             # documented: STALLWAIT

config_unit:                      # ConfigurationUnit
  write_latency: 2                # documented: WRCFG
  read_latency: 1                 # fitted: RDCFG is documented as 2, but the vendor's matmul
                                  # uses the result in the next instruction
  shift_mask_latency: 2           # documented: CFGSHIFTMASK, which is not pipelined
  stream_write_latency: 5         # documented: STREAMWRCFG
  store_queue_depth: 4            # assumed: RISC-V stores on their way to the unit

scalar_unit:                      # ScalarUnit
  set_cycles: 1                   # inherited: SETDMAREG and DMANOP
  arithmetic_cycles: 3            # inherited
  far_operand_cycles: 1           # inherited: more when the operands lie in different groups of 4
  arithmetic_overlap: 1           # measured: tensixbench; last cycles that leave the thread free
  memory_cycles: 3                # inherited: how long a load or store holds the unit
  memory_latency: 9               # assumed: until that load or store takes effect
  flop_cycles: 2                  # inherited: REG2FLOP and FLUSHDMA
  atomic_interval: 12             # inherited: ATINCGET and ATSWAP
  atomic_attempt_cycles: 15       # inherited: ATCAS and ATINCGETPTR

mover:                            # Mover, TDMA-RISC
  latency: 8                      # assumed: from a command to its first write
  copy_cycles_per_128_bytes: 11   # inherited
  zero_bytes_per_cycle: 16        # inherited
  queue_depth: 4                  # inherited: commands from the cores

l1:                               # As the unpackers and packers share it
  banks: 32                       # measured: the vendor's perf reports; with 0, nothing contends
  port_queue_depth: 8             # assumed, as on Wormhole: cycles of requests that may wait at a port

unpacker:                         # UNPACR_Regular
  address_cycles: 2               # documented: holds the thread and both unpackers' issue
  first_row_latency: 12           # assumed: from then to the first row; DEST is written after "some 16"
  queue_depth: 8                  # fitted: fast tilize; instructions issued and not finished
  bytes_per_cycle_x1: 16          # documented; doubles at each throttle step
  wide_bytes_per_cycle: 128       # documented: x4 with 16- and 32-bit formats
  contention_slowdown: 1          # assumed: while both read faster than x1
  clear_cycles: 1                 # assumed: UNPACR_NOP clearing a bank
  turnaround_cycles: 0            # fitted: fast tilize; idle after each UNPACR
  restart_latency: 7              # fitted: typecasts, matmul_tiles; after a wait for its Src bank
  exponent_read_cycles: 0         # assumed: more for each 256 datums of a block format

matrix_unit:                      # MatrixUnit
  arithmetic_latency: 5           # documented
  move_latency: 4                 # documented: MOVA2D, MOVB2D and MOVB2A
  control_latency: 5              # fitted: abs; until STALLWAIT sees SETRWC, ZEROACC and the like gone
  dest_write_to_read_stall: 5     # documented: Dst, for each block of 8 rows; older editions say 4
  move_to_dest_shadow: 3          # inherited: MOVA2D; holds back instructions that read DEST
  move_to_srca_shadow: 1          # inherited: MOVD2A; only another move to SrcA may follow
  move_to_srcb_shadow: 3          # inherited: MOVD2B; only another MOVD2B may follow
  shift_srcb_cycles: 2            # documented: SHIFTXB

vector_unit:                      # VectorUnit
  multiply_latency: 2             # documented: the multiply-add family and the lookup tables
  cross_lane_latency: 2           # documented: SFPSWAP, and SFPSHFT2 across lanes
  dest_hold_cycles: 7             # documented: Dst; other clients wait for the half that it accessed

packer:
  queue_depth: 4                  # assumed: instructions issued that have not read DEST
  read_latency: 3                 # assumed from Dst: a write up to 2 instructions later is packed
  read_cycles_32b: 2              # documented: Packers/EdgeMasking; 16-bit rows take 1
  write_latency: 15               # fitted: perf_eltwise_bcast_col_custom; from DEST to L1
  l1_bytes_per_cycle: 128         # measured: perf_pack_dest_bank packs a tile in 16 cycles
  accumulate_slowdown: 1          # measured: perf_pack_dest_bank, in the faster of its two states
  convert_cycles: 1               # measured, with l1_bytes_per_cycle: the least for a whole beat
  convert_cycles_32b: 1           # assumed: the same from or to a 32-bit format
  convert_cycles_from_block: 2    # fitted: perf_fast_untilize; from a block format to another kind
  restart_cycles: 2               # fitted: perf_fast_untilize; after a PACR that ends a run of output

noc:                              # NoC/README
  columns: 17                     # documented: the torus, which grows if a tile lies outside
  rows: 12                        # documented
  flit_bytes: 64                  # documented: what a link carries in a cycle
  injection_latency: 5            # documented: from an interface unit to its router
  hop_latency: 9                  # documented: from router to router
  ejection_latency: 5             # documented: from a router to its interface unit
  buffer_flits: 16                # inherited: DRAMTile/README; one virtual channel's, at each router input
  shared_buffer_flits: 48         # inherited: DRAMTile/README; the pool that all but one of those come from
  # What follows is fitted to the sweeps of tt-low-level-documentation that are named.
  command_latency: 7              # fitted (one from one): NOC_CMD_CTRL stays set at least this long
  request_latency: 10             # fitted (one to one, loopback): from a command to its first flit
  response_latency: 9             # fitted (likewise): from receiving a request to its answer's first flit
  path_reservation_latency: 6     # fitted (multicast): before a multicast that reserves its path
  path_reservation_hop_latency: 16  # fitted (multicast): and for each hop to its farthest receiver
  handover_latency: 3             # fitted (all to all): for a virtual channel to pass to data that waits
  read_slots: 4                   # fitted (all from all), loosely: the reads that a tile works on at once
  noc0_read_percent: 98           # fitted (one to one): the cycles in which L1 has a flit for NoC 0
  noc1_read_percent: 97           # fitted (one from one): and for NoC 1
  loopback_read_percent: 93       # fitted (loopback): and at most, when the data returns to the same L1

dram:                             # For each channel; fitted to DRAM packet sizes and interleaved pages
  latency: 48                     # fitted: beyond the NoC's response latency
  extra_read_latency: 79          # fitted: and beyond that, for a read
  extra_write_latency: 0          # fitted: or for a write
  megabytes_per_second: 64000     # assumed: 32 bits at 16 GT/s; reads and writes together
  efficiency_percent: 97          # fitted
  request_cycles: 7               # fitted: what each request costs the controller besides its data
  write_buffer_bytes: 12288       # fitted: a write is acknowledged when no more than this is left to do
  row_bytes: 2048                 # assumed, as on Wormhole
  short_write_bytes: 0            # measured: no write is slower when it is repeated
  rewrite_cycles: 0               # measured: likewise
  controllers: 1                  # assumed

pcie:                             # A tile's accesses to the host's memory
  latency: 900                    # assumed
  megabytes_per_second: 64000     # assumed from PCI Express 5.0 x16
  efficiency_percent: 75          # assumed: as on Wormhole
