# Wormhole B0, unharvested. Times are in cycles; blackhole.yaml says how figures are labelled.
# Figures for hardware that Wormhole does not have come from there, and have no effect.
format: 1
name: wormhole
generation: wormhole              # Which instruction set, registers and errata the tiles have.
pci_device_id: 0x401E
clock_mhz: 1000                   # documented: BabyRISCV/README
tensix_columns: [1, 2, 3, 4, 6, 7, 8, 9]
tensix_rows: [1, 2, 3, 4, 5, 7, 8, 9, 10, 11]
dram_channels:                    # documented sizes; places and order as in tt-umd
  - {mebibytes: 2048, tiles: [[0, 0], [0, 1], [0, 11]]}
  - {mebibytes: 2048, tiles: [[0, 5], [0, 6], [0, 7]]}
  - {mebibytes: 2048, tiles: [[5, 0], [5, 1], [5, 11]]}
  - {mebibytes: 2048, tiles: [[5, 2], [5, 9], [5, 10]]}
  - {mebibytes: 2048, tiles: [[5, 3], [5, 4], [5, 8]]}
  - {mebibytes: 2048, tiles: [[5, 5], [5, 6], [5, 7]]}
pcie_tile: [0, 3]
l1_bytes: 0x16E000                # documented: TensixTile/README
brisc_ram_bytes: 4096             # documented: BabyRISCV/README; also NCRISC's
trisc_ram_bytes: 2048             # documented: BabyRISCV/README

riscv:                            # The page is BabyRISCV/README unless another is named.
  multiply_latency: 2             # documented
  multiply_cycles: 2              # documented: for which it holds the execute stage
  divide_trivial_cycles: 2        # documented: by 0, by 1, and the smallest number by -1
  divide_min_cycles: 6            # documented
  divide_max_cycles: 33           # documented; 4 more for each 4 bits is as on Blackhole
  mispredict_bubble: 2            # documented
  retire_queue_depth: 8           # documented as the depth of the load/store unit
  store_queue_depth: 4            # documented: MemoryOrdering
  loads_in_flight: 4              # documented; outside local RAM
  load_latency_local: 2           # documented
  load_latency_sync: 3            # documented: mailboxes, PC buffers, semaphores, tensix_sync
  load_latency_config: 4          # documented: configuration and GPRs
  load_latency_control: 7         # documented: reset, wall clock and stream registers
  load_latency_l1: 8              # documented
  l1_partial_store_interval: 5    # documented: every store, as none merge
  config_store_latency: 2         # assumed: from the store queue to the configuration unit
  mailbox_depth: 4                # documented: Mailboxes; shared by a writer's four
  pc_buffer_depth: 16             # documented: PCBufs
  data_cache_lines: 0             # documented: there is no data cache
  fusion_width: 1                 # documented: there is no fusion
  instruction_cache_lines: 128    # documented: InstructionCache; lines of 16 bytes
  small_instruction_cache_lines: 32  # documented: trisc1 and NCRISC
  instruction_cache_ways: 2       # documented: the vendor's notes on its RTL, WH-08
  instruction_miss_cycles: 8      # assumed: L1's latency, for a miss after a misprediction
  instruction_fill_centicycles: 460  # measured: riscvbench; from line to line while they miss
  small_instruction_fill_centicycles: 560  # measured on trisc1: riscvbench
  wrong_path_lines: 4             # fitted: riscvbench; fetched before a misprediction is noticed
  branch_predictor_entries: 16    # documented: the vendor's notes on its RTL, WH-06

frontend:
  push_fifo_depth: 16             # documented: the front end's diagram
  thread0_extra_depth: 16         # documented: the front end's diagram
  replay_fifo_depth: 8            # documented: the front end's diagram
  gate_fifo_depth: 2              # documented: the front end's diagram
  mop_bubble: 1                   # documented: MOPExpander; before an instruction that is not a MOP
  wait_release_lag: 1             # documented: STALLWAIT

config_unit:                      # ConfigurationUnit
  write_latency: 2                # documented: WRCFG
  read_latency: 2                 # documented: RDCFG
  store_queue_depth: 4            # assumed: RISC-V stores on their way to the unit

scalar_unit:                      # ScalarUnit
  set_cycles: 1                   # documented: SETDMAREG and DMANOP
  arithmetic_cycles: 3            # documented
  far_operand_cycles: 1           # documented: more when the operands lie in different groups of 4
  arithmetic_overlap: 0           # documented: the thread is held throughout
  memory_cycles: 3                # documented: how long a load or store holds the unit
  memory_latency: 9               # assumed: until that load or store takes effect
  flop_cycles: 2                  # documented: REG2FLOP and FLUSHDMA
  atomic_interval: 12             # documented: ATINCGET and ATSWAP
  atomic_attempt_cycles: 15       # documented: ATCAS and ATINCGETPTR

mover:                            # Mover, TDMA-RISC
  latency: 8                      # assumed: from a command to its first write
  copy_cycles_per_128_bytes: 11   # documented
  zero_bytes_per_cycle: 16        # documented
  queue_depth: 4                  # documented: commands from the cores

l1:                               # As the unpackers and packers share it
  banks: 16                       # documented: L1
  port_queue_depth: 8             # fitted: perf_matmul; cycles of requests that may wait at a port

unpacker:                         # UNPACR_Regular
  address_cycles: 2               # documented: holds the thread and both unpackers' issue
  first_row_latency: 12           # assumed: from then to the first row; DEST is written after "some 16"
  queue_depth: 4                  # assumed: instructions issued and not finished
  bytes_per_cycle_x1: 16          # documented; doubles at each throttle step
  wide_bytes_per_cycle: 64        # documented: x4 is the same for every format
  contention_slowdown: 2          # documented: while both read faster than x1
  clear_cycles: 1                 # assumed: UNPACR_NOP clearing a bank
  turnaround_cycles: 1            # fitted: perf_matmul; idle after each UNPACR
  restart_latency: 0              # assumed: after a wait for its Src bank
  exponent_read_cycles: 1         # fitted: perf_matmul; more for each 256 datums of a block format

matrix_unit:                      # MatrixUnit
  arithmetic_latency: 5           # documented
  move_latency: 4                 # documented: MOVA2D, MOVB2D and MOVB2A
  control_latency: 1              # assumed: until STALLWAIT sees SETRWC, ZEROACC and the like gone
  dest_write_to_read_stall: 5     # measured: tensixbench; for each block of 8 rows; Dst says 4
  move_to_dest_shadow: 3          # documented: MOVA2D; holds back instructions that read DEST
  move_to_srca_shadow: 1          # documented: MOVD2A; only another move to SrcA may follow
  move_to_srcb_shadow: 3          # documented: MOVD2B; only another MOVD2B may follow
  shift_srcb_cycles: 2            # documented: SHIFTXB

vector_unit:                      # VectorUnit
  multiply_latency: 2             # documented
  cross_lane_latency: 2           # documented: SFPSWAP, and SFPSHFT2 across lanes
  dest_hold_cycles: 0             # assumed: no client waits for the vector unit

packer:
  queue_depth: 4                  # assumed: instructions issued that have not read DEST
  read_latency: 3                 # assumed: as on Blackhole
  read_cycles_32b: 1              # assumed
  write_latency: 8                # assumed: from the read of DEST to the write of L1
  l1_bytes_per_cycle: 16          # documented: L1; for each of the four packers
  accumulate_slowdown: 2          # documented: L1; accumulating that is not atomic
  convert_cycles: 2               # fitted: perf_matmul to BFP8; the least for a row
  convert_cycles_32b: 5           # fitted: perf_matmul; the same from or to a 32-bit format
  convert_cycles_from_block: 2    # assumed: the same from a block format to another kind
  restart_cycles: 2               # fitted: perf_matmul; after a PACR that ends a run of output

noc:                              # NoC/README
  columns: 10                     # documented: the torus, which grows if a tile lies outside
  rows: 12                        # documented
  flit_bytes: 32                  # documented: what a link carries in a cycle
  injection_latency: 5            # documented: from an interface unit to its router
  hop_latency: 9                  # documented: from router to router
  ejection_latency: 5             # documented: from a router to its interface unit
  buffer_flits: 16                # documented: DRAMTile/README; one virtual channel's, at each router input
  shared_buffer_flits: 48         # documented: DRAMTile/README; the pool that all but one of those come from
  # What follows is fitted to the sweeps of tt-low-level-documentation that are named.
  command_latency: 0              # fitted (one from one): NOC_CMD_CTRL stays set at least this long
  request_latency: 12             # fitted (one to one, loopback): from a command to its first flit
  response_latency: 11            # fitted (likewise): from receiving a request to its answer's first flit
  path_reservation_latency: 5     # fitted (multicast): before a multicast that reserves its path
  path_reservation_hop_latency: 16  # fitted (multicast): and for each hop to its farthest receiver
  handover_latency: 3             # fitted (all to all): for a virtual channel to pass to data that waits
  read_slots: 4                   # fitted (all from all), loosely: the reads that a tile works on at once
  noc0_read_percent: 98           # fitted (one to one): the cycles in which L1 has a flit for NoC 0
  noc1_read_percent: 90           # fitted (one from one): and for NoC 1
  loopback_read_percent: 93       # fitted (loopback): and at most, when the data returns to the same L1

dram:                             # DRAMTile/README; fitted to DRAM packet sizes and interleaved pages
  latency: 88                     # fitted: beyond the NoC's response latency
  extra_read_latency: 0           # fitted: and beyond that, for a read
  extra_write_latency: 34         # fitted: or for a write
  megabytes_per_second: 24000     # documented: for each controller; reads and writes together
  efficiency_percent: 93          # measured: DRAMTile/README's tables, which the sweeps agree with
  request_cycles: 0               # fitted: what each request costs the controller besides its data
  write_buffer_bytes: 0           # fitted: a write is acknowledged when no more than this is left to do
  row_bytes: 2048                 # fitted: a write of 512 bytes that ends 32 into a row is short
  short_write_bytes: 64           # fitted: a write's part in one row is short if it has no more
  rewrite_cycles: 65              # fitted: from a short part to the next at the same address
  controllers: 2                  # documented: one for each GiB

pcie:                             # A tile's accesses to the host's memory
  latency: 670                    # assumed
  megabytes_per_second: 32000     # assumed from PCI Express 4.0 x16
  efficiency_percent: 75          # assumed from PCIExpressTile/README, which measures 24 GB/s
