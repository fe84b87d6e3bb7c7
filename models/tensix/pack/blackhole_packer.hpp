#pragma once

#include <cstddef>

#include "models/common/ring.hpp"
#include "models/tensix/pack/blackhole_request.hpp"
#include "models/tensix/pack/pack_pace.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/pack/tile_writer.hpp"

namespace tensim {

// Blackhole's packer. A PACR latches its addresses and formats as it issues, then queues.
// Its rows are read in a later cycle, through the DEST mapping of that cycle, and land in L1 later
// still. Nothing but a STALLWAIT or a semaphore orders those moments against other work.
class BlackholePacker final : public Packers {
 public:
  BlackholePacker(const sc_core::sc_module_name& name, const PackerParameters& parameters,
                  L1Arbiter& arbiter);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Stall packer_drained(unsigned /*index*/, unsigned thread) override { return drained(thread, 0); }
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const override { return pace_.busy_cycles(); }
  bool is_between_tiles() const override { return pipeline_.empty() && !planner_.has_open_tile(); }
  void list_state(ControlState& state) override;

 private:
  struct Work {
    Instruction instruction;
    unsigned config_bank = 0;
    Cycle due = 0;  // Of the read, and then of the write.
    PackRequest request;
    // If so, `rows` holds the bytes that a RowPacker has made, end to end.
    bool packed = false;
    std::array<uint8_t, kReadInterfaces> exponents{};
    alignas(32) std::array<PackRow, kReadInterfaces> rows{};

    uint8_t* bytes() { return reinterpret_cast<uint8_t*>(&rows); }
  };

  LivePackerConfig live_config(const Work& work) const;
  bool accumulates(const Work& work) const;
  DestRows rows_to_read(const Work& work) const;
  Admission issue_any(const Instruction& instruction, Cycle now);
  void enqueue(Work& work, const Instruction& instruction, unsigned config_bank, Cycle due);
  void schedule_read();
  void finish_read(Work& work, Cycle lands_at);
  void read_next(Cycle now);
  void write_oldest(Cycle now);
  void read(Work& work, Cycle now);
  bool read_plain(Work& work, Cycle now);
  void tape_read(Work& work, const DestRows& rows);
  void convert(Work& work, const DestRows& rows);
  void write(Work& work);
  void write_any(Work& work);
  void announce_state(Cycle next, Cycle now);

  PackerParameters parameters_;
  IssuePort port_;
  PackPlanner planner_;
  // The oldest `read_` of these have been read, and wait to be written.
  Ring<Work> pipeline_{1};
  unsigned read_ = 0;
  Cycle read_due_ = kNever;
  Cycle write_due_ = kNever;
  PackPace pace_;
  Noise noise_;
  TileWriter writer_;
  InFlight in_flight_;
};

}  // namespace tensim
