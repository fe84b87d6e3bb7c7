#pragma once

#include "models/common/ring.hpp"
#include "models/tensix/pack/pack_pace.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/pack/tile_writer.hpp"
#include "models/tensix/pack/wormhole_request.hpp"

namespace tensim {

// Wormhole's four packers. A PACR gives a run of datums to each one that it names, and each then
// goes through DEST at its own pace, a row or less at a time.
class WormholePackers final : public Packers {
 public:
  WormholePackers(const sc_core::sc_module_name& name, const PackerParameters& parameters,
                  L1Arbiter& arbiter);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Stall packer_drained(unsigned index, unsigned thread) override;
  Cycle step(Cycle now) override;

  // Of the busiest packer.
  Cycle busy_cycles() const override;
  bool is_between_tiles() const override;
  void list_state(ControlState& state) override;
  PackerSideband* sideband() override { return &sideband_; }

 private:
  static constexpr cfg::Field kAccumulation = cfg::THCON_SEC0_REG1_Pack_L1_Acc.wormhole;
  static_assert(sampling_of(cfg::THCON_SEC0_REG1_Pack_L1_Acc, Reader::packer) == Sampling::live);

  struct Work {
    Instruction instruction;
    unsigned config_bank = 0;
    Cycle start = 0;
    const uint32_t* accumulation_word = nullptr;  // Of the configuration, with Pack_L1_Acc.
    bool in_rows = false;  // Its beats are whole rows of DEST, which the RowPacker can take.
    PackRun run;
    // Shared by the packers that a PACR_SETREG flushes. The last one to finish carries it out.
    std::shared_ptr<PackerSideband::RegisterWrite> register_write;
  };

  // Datums between their read from DEST and their write to L1.
  struct Beat {
    Cycle due = 0;
    uint8_t count = 0;
    bool ends_work = false;
    // If so, `datums` holds the bytes that a RowPacker has made of a whole row.
    bool packed = false;
    uint8_t passing_bytes = 0;  // Its size, if it is packed, has no exponent and ends no tile.
    uint8_t exponent = 0;
    alignas(16) PackRow datums{};

    uint8_t* bytes() { return reinterpret_cast<uint8_t*>(&datums); }
  };

  // Where in its output tile a packer is, which picks the edge masks.
  struct TilePosition {
    unsigned column = 0;
    unsigned row = 0;
    unsigned face = 0;
    void advance(unsigned datums, const WormholePackSettings& settings);
    void advance_row(const WormholePackSettings& settings);
  };

  struct Packer {
    Packer(unsigned index, const PackPace& pace) : index(index), pace(pace) {}

    Cycle read_due = kNever;
    Cycle write_due = kNever;
    unsigned index;
    // The oldest `read` of the queue have only their writes left.
    unsigned read = 0;
    Ring<Work> queue{1};
    Ring<Beat> beats{1};
    PackPace pace;
    TilePosition position;
    // Whether each stage is in the middle of a tile.
    bool plans_tile = false;
    bool reads_tile = false;
    bool writes_tile = false;
    bool in_step = false;        // is_in_step() has held since the last read_any().
    unsigned read_of_block = 0;  // What `block` will hold once every beat has been written.
    InFlight in_flight;
    Decoded<std::shared_ptr<const WormholePackSettings>> settings;
    TileWriter writer;
    Beat block;  // The datums of a block format that wait for the rest of their sixteen.
  };

  // wormhole_packers.cpp
  Work& enqueue(Packer& packer, const Instruction& instruction, unsigned config_bank, Cycle start);
  void issue_runs(const Instruction& instruction, unsigned named, Cycle now);
  // Its twin for packers in the middle of a tile, whose settings have been decoded already, while
  // nobody observes and nothing jitters. Returns false if they are not.
  bool issue_rows(const Instruction& instruction, unsigned named, Cycle now);
  void note_rows(Work& work) const;
  const uint32_t* accumulation_word(unsigned bank, uint32_t context_words) const;
  void issue_register_write(const Instruction& instruction, unsigned named, Cycle now);
  bool has_room_for_beat(const Packer& packer) const {
    return packer.beats.size() <= parameters_.write_latency;
  }
  void schedule_read(Packer& packer) const;
  Cycle step_with_care(Cycle now);
  void announce_state(Cycle next, Cycle now);
  void retire(Packer& packer);
  void release(Packer& packer, unsigned thread);
  void drop_beat(Packer& packer) const;

  // wormhole_datapath.cpp
  LivePackerConfig live_config(const Work& work) const;
  static bool accumulates(const Work& work) {
    return (*work.accumulation_word & kAccumulation.mask()) != 0;
  }
  bool keeps_histograms() const;
  DestRows dest_row(const Work& work) const;
  PackRow read_l1(const Work& work, unsigned count);
  void convert(Packer& packer, const DestRow* stored, unsigned count, Beat& beat);
  void read(Packer& packer, Cycle now);
  void append(Packer& packer, const Beat& beat, const PackConversion& conversion);
  void write(Packer& packer, Cycle now);
  void read_any(Packer& packer, Cycle now);
  void tape_read(const Packer& packer, const Work& work, Beat& beat);
  void finish_read(Packer& packer, PackRun& run, Beat& beat, unsigned count) const;
  void write_any(Packer& packer);
  // The twins of read() and write() for a whole row, while nobody observes and nothing jitters.
  static bool is_in_step(const Packer& packer, const Work& work);
  void read_row(Packer& packer, Cycle now);
  void write_row(Packer& packer, Cycle now);

  PackerParameters parameters_;
  IssuePort port_;
  std::array<Packer, kWormholePackers> packers_;
  Noise noise_;
  PackerSideband sideband_;
};

}  // namespace tensim
