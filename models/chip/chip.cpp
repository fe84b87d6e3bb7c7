#include "models/chip/chip.hpp"

#include <fmt/format.h>

#include "models/chip/arc_tile.hpp"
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
  for (unsigned index = 0; index < floorplan_.places(); ++index) {
    const GridPoint place = floorplan_.place_of(index);
    if (floorplan_.has_cores(place) && !elaborate_) build_tile(place);
    if (floorplan_.kind_at(place) == TileKind::arc)
      add_memory("arc", {place}, description.dram, UINT64_MAX,
                 std::make_unique<ArcTile>(description));
  }
}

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
  floorplan_.modelled_kind_at(place);
  const std::shared_ptr<Node>& found = nodes_[floorplan_.index_of(place)];
  if (!found) build_tile(place);
  if (found->active_index_ == Node::kInactive) {
    found->skip_to(std::max(now_, found->now()));
    found->active_index_ = active_.size();
    active_.push_back(found.get());
    due_.push_back(kNever);
  }
  return *found;
}

void Chip::deliver(Arrival&& arrival) {
  Node* receiver = nodes_[floorplan_.index_of(arrival.place)].get();
  if (receiver == nullptr || receiver->active_index_ == Node::kInactive)
    receiver = &node(arrival.place);
  Cycle& due = due_[receiver->active_index_];
  due = std::min(due, arrival.header_at);
  receiver->expect(std::move(arrival));
}

TensixTile& Chip::tile(GridPoint place) {
  if (floorplan_.modelled_kind_at(place) != TileKind::tensix) {
    throw_not_modelled(
        fmt::format("the tile at {},{}, which is not a Tensix tile", place.x, place.y));
  }
  return static_cast<TensixTile&>(node(place));
}

void Chip::attach_host_memory(AddressSpace& host) { host_link_->attach(host); }

void Chip::attach(ChipObserver& observer) {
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
}

// Time moves in windows so short that no node can affect another within one.
void Chip::run_due_parts(Cycle end, Node* watched) {
  const Cycle start = now_;
  const Cycle lookahead = network_.lookahead();
  for (size_t index = 0; index < active_.size(); ++index) due_[index] = active_[index]->next_due();
  while (true) {
    const Cycle due = std::max(now_, std::min(retire_quiescent_nodes(), network_.next_due()));
    if (due == kNever && watched != nullptr) {
      // The last window may have reached past the last cycle in which anything happened.
      now_ = std::min(end, std::max({start, last_retired_at_, network_.idle_from()}));
      break;
    }
    now_ = std::min(due, end);
    if (now_ == end || run_window(now_ + std::min(lookahead, end - now_), watched)) break;
  }
  network_.route_until(now_);
  for (Node* active : active_) active->skip_to(now_);
}

// Returns true if the watched node ended the window.
bool Chip::run_window(Cycle end, Node* watched) {
  network_.deliver_until(end);
  bool interrupted = false;
  std::exception_ptr failure;
  const auto run = [&](Node& runner) {
    try {
      while (runner.next_due() < end) {
        runner.run_due_parts(end);
        if (runner.take_interrupt() && &runner == watched) {
          interrupted = true;
          end = runner.now();
        }
      }
    } catch (...) {
      // Nodes that run later stop short of this cycle, so the earliest fault is the one that stays.
      failure = std::current_exception();
      end = runner.now();
    }
    due_[runner.active_index_] = runner.next_due();
  };
  // The watched node goes first, because it may bring the end forward for the others.
  if (watched != nullptr && watched->active_index_ != Node::kInactive) run(*watched);
  for (size_t index = 0; index < due_.size(); ++index) {
    if (due_[index] < end) run(*active_[index]);
  }
  now_ = end;
  if (failure) std::rethrow_exception(failure);
  return interrupted;
}

// Returns the cycle in which the first of the others is due.
Cycle Chip::retire_quiescent_nodes() {
  Cycle first_due = kNever;
  for (size_t index = 0; index < due_.size();) {
    first_due = std::min(first_due, due_[index]);
    if (due_[index] != kNever || !active_[index]->quiescent()) {
      ++index;
      continue;
    }
    Node* retired = std::exchange(active_[index], active_.back());
    last_retired_at_ = std::max(last_retired_at_, retired->now());
    active_[index]->active_index_ = index;
    retired->active_index_ = Node::kInactive;
    due_[index] = due_.back();
    active_.pop_back();
    due_.pop_back();
  }
  return first_due;
}

}  // namespace tensim
