#pragma once

#include <boost/circular_buffer.hpp>

#include "models/memory/l1_memory.hpp"
#include "models/tensix/dest/dest.hpp"
#include "models/tensix/unpack/unpack_transfer.hpp"
#include "models/tile/status.hpp"

namespace tensim {

// Moves datums from L1 to SrcA or DEST (unpacker 0) or to SrcB (unpacker 1). An UNPACR works out
// its addresses as it issues, then queues; its datums move a beat at a time, whenever the bank is
// the unpacker's.
class Unpacker final : public sc_core::sc_module, public ExecutionUnitIf, public Stepper {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  sc_core::sc_port<AddressCountersIf> adcs{"adcs"};
  sc_core::sc_port<L1If> l1{"l1"};
  sc_core::sc_port<SrcIf> src{"src"};
  sc_core::sc_port<DestIf> dest{"dest"};

  // The two unpackers of a tile share one `address_port`.
  Unpacker(const sc_core::sc_module_name& name, unsigned index, IssuePort& address_port,
           const UnpackerParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  std::optional<Wait> wait(Cycle now) const;

 private:
  struct Work {
    Instruction instruction;
    Cycle start;
    unsigned config_bank;
    // Whose bank pointer names the bank that must be free before anything happens.
    std::optional<SrcSide> waits_on = {};
    UnpackTransfer transfer = {};
    uint32_t moved = 0;
    std::optional<uint32_t> clear_to = {};
    // With the format that the bank is then said to hold.
    std::optional<FormatCode> hand_over = {};
  };

  void prepare_unpack(Work& work, const UnpackerConfig& latched);
  void prepare_nop(Work& work, const UnpackerConfig& latched) const;
  uint32_t run_beat(Work& work);
  unsigned fetch(const Work& work, SrcRow& datums);
  static void write_src(const UnpackTransfer& transfer, const SrcRow& datums, unsigned count,
                        SrcBank& bank);
  void write_dest(const Work& work, const SrcRow& datums, unsigned count);
  DestRows dest_row(const Work& work) const;

  unsigned index_;
  IssuePort& address_port_;
  UnpackerParameters parameters_;
  boost::circular_buffer<Work> queue_;
  Cycle next_beat_ = 0;
  StallReason stalled_for_ = StallReason::none;
  WaitList room_;
  InFlight in_flight_;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
