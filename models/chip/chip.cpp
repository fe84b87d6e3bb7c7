#include "models/chip/chip.hpp"

#include <fmt/format.h>

#include "models/chip/arc_tile.hpp"
#include "models/chip/crew.hpp"
#include "models/chip/host_history.hpp"
#include "models/chip/host_link.hpp"
#include "models/memory/sparse_memory.hpp"
#include "models/tile/ethernet_tile.hpp"

namespace tensim {

Chip::Chip(const sc_core::sc_module_name& name, const ChipDescription& description,
           TileElaborator elaborate)
    : sc_module(name),
      description_(description),
      floorplan_(description),
      elaborate_(std::move(elaborate)),
      network_("network", description, [this](Arrival&& arrival) { deliver(std::move(arrival)); }),
      nodes_(floorplan_.places()) {
  for (size_t index = 0; const DramChannel& channel : description.dram_channels) {
    add_memory(fmt::format("dram{}", index++), channel.tiles, description.dram, channel.bytes,
               std::make_unique<SparseMemory>("DRAM", channel.bytes));
  }
  auto host_link = std::make_unique<HostLink>();
  host_link_ = host_link.get();
  add_memory("pcie", {description.pcie_tile}, description.pcie, UINT64_MAX, std::move(host_link));
  host_node_ = nodes_[floorplan_.index_of(description.pcie_tile)].get();
  for (unsigned index = 0; index < floorplan_.places(); ++index) {
    const GridPoint place = floorplan_.place_of(index);
    if (floorplan_.has_cores(place) && !elaborate_) build_tile(place);
    if (floorplan_.kind_at(place) == TileKind::arc)
      add_memory("arc", {place}, description.dram, UINT64_MAX,
                 std::make_unique<ArcTile>(description));
  }
}

Chip::~Chip() = default;

void Chip::add_memory(const std::string& name, const std::vector<GridPoint>& places,
                      const RemoteMemoryParameters& parameters, uint64_t bytes,
                      std::unique_ptr<AddressSpace> contents) {
  const auto memory = std::make_shared<RemoteMemory>(name.c_str(), description_, parameters, bytes,
                                                     std::move(contents));
  memory->network(network_);
  for (const GridPoint place : places) nodes_[floorplan_.index_of(place)] = memory;
}

void Chip::build_tile(GridPoint place) {
  const auto construct = [&] {
    const std::string name = fmt::format("tile_{}_{}", place.x, place.y);
    ProcessorTile* tile = nullptr;
    if (floorplan_.kind_at(place) == TileKind::tensix) {
      tile = new TensixTile(name.c_str(), place, description_);
    } else {
      tile = new EthernetTile(name.c_str(), place, description_);
    }
    tile->network(network_);
    return tile;
  };
  nodes_[floorplan_.index_of(place)] =
      elaborate_ ? elaborate_(construct) : std::shared_ptr<ProcessorTile>(construct());
  const unsigned index = floorplan_.index_of(place);
  if (jitter_seed_) nodes_[index]->vary_delays(*jitter_seed_, index);
  for (ChipObserver* observer : observers_) nodes_[index]->attach(*observer, place);
}

Node& Chip::node(GridPoint place) {
  if (history_) history_.reset();
  return activate(place);
}

Node& Chip::activate(GridPoint place) {
  floorplan_.modelled_kind_at(place);
  const std::shared_ptr<Node>& found = nodes_[floorplan_.index_of(place)];
  if (!found) build_tile(place);
  if (found->active_index_ == Node::kInactive) {
    found->skip_to(std::max(now_, found->now()));
    found->active_index_ = active_.size();
    if (found->rank_ == 0) found->rank_ = ++nodes_used_;
    active_.push_back(found.get());
    due_.push_back(kNever);
  }
  return *found;
}

void Chip::deliver(Arrival&& arrival) {
  Node* receiver = nodes_[floorplan_.index_of(arrival.place)].get();
  if (receiver == nullptr || receiver->active_index_ == Node::kInactive)
    receiver = &activate(arrival.place);
  receiver->expect(std::move(arrival));
  due_[receiver->active_index_] = receiver->next_due();
}

TensixTile& Chip::tile(GridPoint place) {
  if (floorplan_.modelled_kind_at(place) != TileKind::tensix) {
    throw_not_modelled(
        fmt::format("the tile at {},{}, which is not a Tensix tile", place.x, place.y));
  }
  return static_cast<TensixTile&>(node(place));
}

// An access that faults half-way leaves no history.
void Chip::write(GridPoint place, uint64_t address, std::span<const uint8_t> bytes) {
  Node& target = activate(place);
  std::unique_ptr<HostHistory> history = std::move(history_);
  target.announce({address, bytes.size(), true});
  target.write(address, bytes);
  if (!history || history->is_full()) return;
  if (floorplan_.has_cores(place))
    history->add_write(floorplan_.index_of(place), now_, address, bytes);
  history_ = std::move(history);
}

void Chip::read(GridPoint place, uint64_t address, std::span<uint8_t> bytes) {
  Node& target = activate(place);
  std::unique_ptr<HostHistory> history = std::move(history_);
  target.read(address, bytes);
  target.announce({address, bytes.size(), false});
  if (!history || history->is_full()) return;
  // Reading a register can have an effect.
  if (floorplan_.has_cores(place) && address >= kFirstRegisterAddress)
    history->add_read(floorplan_.index_of(place), now_, address, bytes.size());
  history_ = std::move(history);
}

Node& Chip::watch(GridPoint place, uint32_t address) {
  Node& watched = activate(place);
  watched.take_interrupt();
  watched.interrupt_on_write(address);
  return watched;
}

std::vector<UnitActivity> Chip::activity(GridPoint place) {
  std::unique_ptr<HostHistory> history = std::move(history_);
  std::vector<UnitActivity> activity = tile(place).activity();
  history_ = std::move(history);
  return activity;
}

uint64_t Chip::tensix_instructions() const {
  uint64_t count = 0;
  for (const std::shared_ptr<Node>& node : nodes_) {
    if (const auto* tile = dynamic_cast<const TensixTile*>(node.get())) {
      for (const TensixThread& thread : tile->coprocessor().threads) count += thread.busy_cycles();
    }
  }
  return count;
}

void Chip::use_threads(unsigned threads) {
  crew_ = threads > 1 ? std::make_unique<Crew>(threads) : nullptr;
  network_.allow_concurrent_senders(threads > 1);
}

void Chip::let_tiles_run_ahead() { history_ = std::make_unique<HostHistory>(); }

void Chip::attach_host_memory(AddressSpace& host) { host_link_->attach(host); }

void Chip::attach(ChipObserver& observer, Hearing hearing) {
  history_.reset();  // What it has heard cannot be taken back.
  if (hearing == Hearing::on_one_thread) crew_.reset();
  observers_.push_back(&observer);
  for (auto node = nodes_.begin(); node != nodes_.end(); ++node) {
    if (*node && std::find(nodes_.begin(), node, *node) == node)
      (*node)->attach(observer, floorplan_.place_of(node - nodes_.begin()));
  }
}

void Chip::vary_delays(uint64_t seed) {
  jitter_seed_ = seed;
  for (unsigned index = 0; index < nodes_.size(); ++index) {
    if (nodes_[index]) nodes_[index]->vary_delays(seed, index);
  }
}

std::optional<std::vector<TensixTile*>> Chip::tiles_if_only_cores_act() const {
  if (network_.idle_from() > now_) return std::nullopt;
  std::vector<TensixTile*> tiles;
  for (const std::shared_ptr<Node>& node : nodes_) {
    if (auto* tile = dynamic_cast<TensixTile*>(node.get())) {
      if (!tile->only_cores_act()) return std::nullopt;
      tiles.push_back(tile);
    } else if (node && !node->quiescent()) {
      return std::nullopt;
    }
  }
  return tiles;
}

bool Chip::quiescent() const {
  return network_.idle_from() <= now_ && std::ranges::all_of(active_, &Node::quiescent);
}

void Chip::step_every_part() {
  network_.route_until(now_ + 1);
  for (Node* active : active_) active->step_every_part();
  ++now_;
  if (on_progress) on_progress();
}

}  // namespace tensim
