#pragma once

#include "models/memory/remote_memory.hpp"
#include "models/tile/tensix_tile.hpp"

namespace tensim {

class HostLink;

// The grid: Tensix tiles, DRAM, the PCI Express, Ethernet and ARC tiles, and the NoCs between them.
class Chip final : public sc_core::sc_module {
 public:
  // Runs a function that constructs a tile, and elaborates the result.
  using TileElaborator = std::function<std::shared_ptr<ProcessorTile>(
      const std::function<ProcessorTile*()>& construct)>;

  // With an elaborator, each tile with cores is built when it is first needed. Without, all are
  // built now, as children of this module.
  Chip(const sc_core::sc_module_name& name, const ChipDescription& description,
       TileElaborator elaborate = nullptr);

  const ChipDescription& description() const { return description_; }
  const Floorplan& floorplan() const { return floorplan_; }

  // These make the node active. They throw Fault if no such thing is there.
  Node& node(GridPoint place);
  TensixTile& tile(GridPoint place);
  void attach_host_memory(AddressSpace& host);
  // Turns jitter on. Call it before the first cycle.
  void vary_delays(uint64_t seed);
  // Call it before the first access. The observer must outlive every run.
  void attach(ChipObserver& observer);

  // The next cycle to simulate.
  Cycle now() const { return now_; }
  // Nothing can happen any more without the host.
  bool quiescent() const;
  // The Tensix tiles in use, if nothing but their cores has work under way.
  std::optional<std::vector<TensixTile*>> tiles_if_only_cores_act() const;

  // The two ways to advance, which end in the same state. Both throw Fault.
  void step_every_part();
  // Runs until `end`. With a `watched` node it stops sooner: after a cycle in which that node is
  // interrupted, or which leaves the chip quiescent.
  void run_due_parts(Cycle end, Node* watched);

 private:
  void add_memory(const std::string& name, const std::vector<GridPoint>& places,
                  const RemoteMemoryParameters& parameters, uint64_t bytes,
                  std::unique_ptr<AddressSpace> contents);
  void build_tile(GridPoint place);
  void deliver(Arrival&& arrival);
  bool run_window(Cycle end, Node* watched);
  Cycle retire_quiescent_nodes();

  ChipDescription description_;
  Floorplan floorplan_;
  TileElaborator elaborate_;
  Network network_;
  HostLink* host_link_;
  std::vector<std::shared_ptr<Node>> nodes_;  // By place; a DRAM channel is at several.
  // Only these are simulated. The rest are quiescent, and their time lags until they are needed.
  std::vector<Node*> active_;
  std::vector<Cycle> due_;  // Of each, while run_due_parts() runs: none acts sooner.
  std::optional<uint64_t> jitter_seed_;
  std::vector<ChipObserver*> observers_;
  Cycle now_ = 0;
  Cycle last_retired_at_ = 0;
};

}  // namespace tensim
