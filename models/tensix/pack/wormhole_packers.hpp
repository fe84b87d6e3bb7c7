#pragma once

#include <boost/circular_buffer.hpp>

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
  PackerSideband* sideband() override { return &sideband_; }

 private:
  struct Work {
    Instruction instruction;
    unsigned config_bank;
    Cycle start;
    PackRun run;
    // Shared by the packers that a PACR_SETREG flushes. The last one to finish carries it out.
    std::shared_ptr<PackerSideband::RegisterWrite> register_write;
  };

  // Datums between their read from DEST and their write to L1.
  struct Beat {
    PackRow datums{};
    unsigned count = 0;
    bool ends_work = false;
    Cycle due = 0;
  };

  // Where in its output tile a packer is, which picks the edge masks.
  struct TilePosition {
    unsigned column = 0;
    unsigned row = 0;
    unsigned face = 0;
    void advance(unsigned datums, const PackRun& run);
  };

  struct Packer {
    explicit Packer(const PackPace& pace) : pace(pace) {}

    PackPace pace;
    // The oldest `read` of these have only their writes left.
    boost::circular_buffer<Work> queue;
    unsigned read = 0;
    boost::circular_buffer<Beat> beats;
    bool reads_tile = false;
    TilePosition position;
    bool tile_open = false;
    Beat block;  // The datums of a block format that wait for the rest of their sixteen.
    TileWriter writer;
    InFlight in_flight;

    Cycle read_due() const;
  };

  LivePackerConfig live_config(const Work& work) const;
  bool accumulates(const Work& work) const;
  void enqueue(unsigned index, Work work);
  void issue_runs(const Instruction& instruction, unsigned named, Cycle now);
  void issue_register_write(const Instruction& instruction, unsigned named, Cycle now);
  std::optional<PackRow> read_dest(unsigned index, unsigned count, Cycle now);
  PackRow read_l1(const PackRun& run, uint32_t address, unsigned count);
  void read(unsigned index, Cycle now);
  void write(unsigned index);
  void retire(unsigned index);

  PackerParameters parameters_;
  IssuePort port_;
  Noise noise_;
  PackerSideband sideband_;
  std::vector<Packer> packers_;
};

}  // namespace tensim
