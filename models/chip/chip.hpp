#pragma once

#include "models/memory/remote_memory.hpp"
#include "models/tile/tensix_tile.hpp"

namespace tensim {

class Crew;
class HostHistory;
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
  ~Chip() override;

  const ChipDescription& description() const { return description_; }
  const Floorplan& floorplan() const { return floorplan_; }

  // These make the node active. They throw Fault if no such thing is there. The caller may do
  // anything with it, so tiles no longer run ahead.
  Node& node(GridPoint place);
  TensixTile& tile(GridPoint place);
  // The host's accesses, between cycles. They throw Fault.
  void write(GridPoint place, uint64_t address, std::span<const uint8_t> bytes);
  void read(GridPoint place, uint64_t address, std::span<uint8_t> bytes);
  // Has a write to this word interrupt the node. The result is good for one run_due_parts().
  Node& watch(GridPoint place, uint32_t address);
  std::vector<UnitActivity> activity(GridPoint place);
  // How many all tiles have issued.
  uint64_t tensix_instructions() const;

  void attach_host_memory(AddressSpace& host);
  // Turns jitter on. Call it before the first cycle.
  void vary_delays(uint64_t seed);
  // Call these two before the first access or observer. They only make run_due_parts() faster.
  void use_threads(unsigned threads);
  // Until the first packet. It needs an elaborator.
  void let_tiles_run_ahead();

  // Whether an observer can hear of different nodes at the same time.
  enum class Hearing { on_one_thread, on_any_thread };
  // Call it before the first access. The observer must outlive every run.
  void attach(ChipObserver& observer, Hearing hearing = Hearing::on_one_thread);

  // Called often during a run, on its caller's thread and while no node runs.
  std::function<void()> on_progress;

  // The next cycle to simulate.
  Cycle now() const { return now_; }
  // Nothing can happen any more without the host.
  bool quiescent() const;
  // The Tensix tiles in use, if nothing but their cores has work under way.
  std::optional<std::vector<TensixTile*>> tiles_if_only_cores_act() const;

  // The two ways to advance, which end in the same state. Both throw Fault.
  void step_every_part();
  // Runs until `end`. With a `watched` node it stops sooner: after a cycle in which that node is
  // interrupted, or which leaves the chip quiescent; and now and then for no reason of the
  // caller's.
  void run_due_parts(Cycle end, Node* watched);

 private:
  struct Window;

  void add_memory(const std::string& name, const std::vector<GridPoint>& places,
                  const RemoteMemoryParameters& parameters, uint64_t bytes,
                  std::unique_ptr<AddressSpace> contents);
  void build_tile(GridPoint place);
  void deliver(Arrival&& arrival);
  Node& activate(GridPoint place);

  void lengthen(Window& window, Cycle end) const;
  bool run_window(Window& window, Node* watched);
  void share_window(const Window& window, const std::function<void(uint32_t)>& run);
  void take_back_tiles_ahead(Window& window);
  void retire_quiescent_nodes();

  ChipDescription description_;
  Floorplan floorplan_;
  TileElaborator elaborate_;
  Network network_;
  HostLink* host_link_;
  Node* host_node_;
  std::vector<std::shared_ptr<Node>> nodes_;  // By place; a DRAM channel is at several.
  // Only these are simulated. The rest are quiescent, and their time lags until they are needed.
  std::vector<Node*> active_;
  std::vector<Cycle> due_;         // Of each, while run_due_parts() runs: none acts sooner.
  std::vector<uint32_t> runners_;  // Those of them that run in a shared window.
  unsigned nodes_used_ = 0;
  std::optional<uint64_t> jitter_seed_;
  std::vector<ChipObserver*> observers_;
  Cycle now_ = 0;
  Cycle last_retired_at_ = 0;
  std::unique_ptr<HostHistory> history_;  // Null unless tiles may run ahead.
  std::unique_ptr<Crew> crew_;            // Null for one thread.
};

}  // namespace tensim
