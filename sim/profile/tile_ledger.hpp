// The accounts of one Tensix tile. They grow with the code that runs, and not with time.
#pragma once

#include <unordered_map>

#include "sim/profile/activity_tracker.hpp"
#include "sim/profile/stalls.hpp"
#include "sim/profile/zone_watch.hpp"

namespace tensim::profile {

// The cycles of one part in one state.
struct SiteCycles {
  Part part;
  PartState state;  // Its address is 0 if there were several.
  Cycle cycles = 0;
};

// What went through a tile.
struct TileWork {
  std::array<uint64_t, kParts> datums{};
  Cycle packer_cycles = 0;  // Of all its packers together.
  std::array<uint64_t, 2> flits_in{};
  std::array<uint64_t, 2> flits_out{};
};

struct TileAccounts {
  TileStalls stalls;
  std::vector<SiteCycles> sites;
  TileWork work;
};

class TileLedger final : public ActivityTracker {
 public:
  TileLedger(GridPoint place, const Agenda& agenda, Cycle start, uint32_t flit_bytes);

  // Closes the accounts, and opens new ones.
  TileAccounts take(Cycle end);

  using ActivityTracker::on;
  void on(const event::Activity& event) override;
  void on(const event::CoreLoad& event) override;
  void on(const event::CoreExecute& event) override;
  void on(const event::NocSent& event) override;
  void on(const event::NocArrival& event) override;

 private:
  struct Entry {
    SiteCycles site;
    uint16_t counter;
  };
  struct Recent {
    uint64_t key = 0;
    Entry* entry = nullptr;
  };
  struct Open {
    PartState state;
    Cycle since;
  };

  void on_change(Part part, Cycle at, const PartState& state) override;
  void charge(Part part, Cycle until);
  Entry& entry_for(Part part, const PartState& state);
  Entry& look_up(uint64_t key, Part part, const PartState& state);
  std::vector<Breakdown> breakdowns(const ZoneWatch::Counters& counters) const;
  uint64_t flits_of(const Packet& packet) const;

  GridPoint place_;
  Cycle start_;
  uint32_t flit_bytes_;
  std::array<Open, kParts> open_;
  std::unordered_map<uint64_t, Entry> entries_;
  std::array<Recent, 1024> recent_;  // Quicker to search than the map.
  // A counter for each pair of part and reason that has come up: few do, and zones copy them all.
  std::vector<std::pair<Part, StallReason>> counted_;
  ZoneWatch::Counters counters_;
  std::array<ZoneWatch, kCores> zones_;
  std::optional<uint32_t> clock_value_;  // That the instruction being announced has read.
  std::span<const uint8_t> l1_;
  TileWork work_;
};

}  // namespace tensim::profile
