#pragma once

#include "models/common/ring.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/tensix/config/decoded.hpp"
#include "models/tensix/dest/dest.hpp"
#include "models/tensix/l1_arbiter.hpp"
#include "models/tensix/unpack/unpack_settings.hpp"
#include "models/tile/status.hpp"

namespace tensim {

// What the two unpackers of a tile contend for.
struct UnpackerPorts {
  IssuePort address;
  std::array<Cycle, 2>
      shared_until{};  // The end of each one's last read through L1's shared ports.
};

// Moves datums from L1 to SrcA or DEST (unpacker 0) or to SrcB (unpacker 1). An UNPACR works out
// its addresses as it issues, then queues; its datums move a beat at a time, whenever the bank is
// the unpacker's.
class Unpacker final : public Stepper, public sc_core::sc_module, public ExecutionUnitIf {
 public:
  ConfigPort config{"config"};
  AdcPort adcs{"adcs"};
  L1Port l1{"l1"};
  SrcPort src{"src"};
  DestPort dest{"dest"};

  Unpacker(const sc_core::sc_module_name& name, unsigned index, UnpackerPorts& ports,
           L1Arbiter& arbiter, const UnpackerParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  void list_state(ControlState& state);
  std::optional<Wait> wait(Cycle now) const;
  // The work that it has goes on by the reference, which can be taped.
  void stop_streaming();

 private:
  // All but `any` are for stream_beat().
  enum class Beats : uint8_t { any, unstarted, rows, blocks };
  struct Order {
    Instruction instruction;
    Cycle start = 0;
    unsigned config_bank = 0;
    // Whose bank pointer names the bank that must be free before anything happens.
    std::optional<SrcSide> waits_on = {};
    uint32_t moved = 0;
    std::optional<uint32_t> clear_to = {};
    bool clears_both_banks = false;
    // With the format that the bank is then said to hold.
    std::optional<FormatCode> hand_over = {};
    bool started = false;
    Beats beats = Beats::any;
  };
  // What stream_beat() does, if it has the shared ports to itself or has not.
  struct alignas(64) BeatShape {
    uint32_t rows = 0;
    uint32_t datums = 0;
    uint32_t bytes_per_cycle = 0;
    uint32_t bytes = 0;
    uint32_t cycles = 0;
    L1Arbiter::Pattern pattern;
  };
  struct Stream {
    unsigned width = 0;  // The shapes are for datums of this width, and for shapes[0]'s rate.
    std::array<BeatShape, 2> shapes;
    bool is_possible = false;  // Both are whole lines.
    bool takes_shared_ports = false;
  };
  struct alignas(64) Work : Order {
    UnpackTransfer transfer;
    uint32_t next_address = 0;  // Only if it streams.
  };

  // Adjoining reads of L1, which observers hear of as one.
  struct ReadRun {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  // unpacker.cpp
  StallReason between_beats() const {
    return waited_for_l1_ ? StallReason::l1_contention : StallReason::latency;
  }
  Cycle any_beat(Work& work, Cycle now);
  Cycle finish(Work& work, Cycle now);
  void announce_start(const Work& work) const;
  unsigned take_context(isa::UNPACR operands, const UnpackerConfig& latched, unsigned thread);
  unsigned context_after(unsigned context, const UnpackerConfig& latched) const;
  void prepare_unpack(Work& work, const UnpackerConfig& latched);
  void prepare_blackhole_nop(Work& work, const UnpackerConfig& latched) const;
  void prepare_wormhole_nop(Work& work);

  // unpacker_datapath.cpp. A null `target` stands for DEST.
  uint32_t run_beat(Work& work, Cycle now);
  bool is_contended(Cycle now) const { return now <= rival_reads_until_; }
  uint32_t bits_per_cycle(const UnpackTransfer& transfer, bool contended) const;
  uint32_t exponent_cycles(const UnpackTransfer& transfer, uint32_t first_index) const;
  uint32_t cycles_for(const UnpackTransfer& transfer, uint32_t first_index, uint32_t bits_read,
                      uint32_t rate, Cycle now);
  uint32_t move_datums(Work& work, uint32_t bits_per_cycle, SrcBank* target, Cycle now);
  unsigned fetch(const Work& work, SrcRow& datums);
  uint32_t shared_exponent(const Work& work, uint32_t index);
  const uint8_t* read_l1(const Work& work, ReadRun& run, uint64_t address, uint32_t bytes);
  void note_read(const Work& work, ReadRun& run, uint64_t address, uint32_t bytes);
  void announce(const Work& work, ReadRun& run);
  void decompress(Work& work, Decompression& stream, SrcBank* target);
  void scatter(Work& work, uint32_t value, SrcBank* target);
  void write(const Work& work, const SrcRow& datums, unsigned count, SrcBank* target);
  static void write_src(const UnpackTransfer& transfer, const SrcRow& datums, unsigned count,
                        SrcBank& bank);
  void write_dest(const Work& work, const SrcRow& datums, unsigned count);
  void store_in_dest(const DestRows& row, FormatCode format, unsigned column, const SrcRow& datums,
                     unsigned count);
  DestMapping dest_mapping(const Work& work) const;
  DestRows dest_row(const Work& work) const;

  // unpacker_rows.cpp
  uint32_t move_rows(Work& work, uint32_t bits_per_cycle, SrcBank* target, Cycle now);
  void place_rows(Work& work, const SrcBlock& rows, unsigned count, SrcBank* target);
  void tape_rows(const Work& work, const uint8_t* bytes, const uint8_t* exponents, unsigned count,
                 SrcBank* target);
  bool can_stream(const UnpackTransfer& transfer) const;
  void shape_beats(const UnpackTransfer& transfer);
  bool restarts(Work& work, Cycle now);
  Cycle start_stream(Work& work, Cycle now);
  template <bool kHasExponents>
  Cycle stream_beat(Work& work, Cycle now);
  Cycle stream_rows(Work& work, Cycle now);
  Cycle stream_blocks(Work& work, Cycle now);

  unsigned index_;
  UnpackerPorts& ports_;
  L1Arbiter& arbiter_;
  L1Client l1_client_ = index_ == 0 ? L1Client::unpacker0 : L1Client::unpacker1;
  const Cycle& rival_reads_until_ = ports_.shared_until[index_ ^ 1];
  UnpackerParameters parameters_;
  Ring<Work> queue_{1};
  std::array<Decoded<UnpackSettings>, 2> settings_;  // Kernels alternate between two contexts.
  std::array<unsigned, kThreads> context_counters_{};
  Stream stream_;
  Cycle next_beat_ = 0;
  bool waited_for_l1_ = false;
  ReadRun datums_read_;
  ReadRun exponents_read_;
  StallReason stalled_for_ = StallReason::none;
  WaitList room_;
  InFlight in_flight_;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
