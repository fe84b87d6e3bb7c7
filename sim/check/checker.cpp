#include "sim/check/checker.hpp"

#include "sim/check/node_checker.hpp"

namespace tensim::check {

struct Checker::Parts {
  Parts(const ChipDescription& description, Chip& chip)
      : chip(chip),
        floorplan(description),
        sampling(description.generation),
        nodes(floorplan.places()) {}

  // The places of a DRAM channel are one node.
  NodeId id_of(GridPoint place) const {
    if (floorplan.kind_at(place) != TileKind::dram) return floorplan.index_of(place);
    for (NodeId id = 0;; ++id) {
      const GridPoint other = floorplan.place_of(id);
      if (floorplan.kind_at(other) == TileKind::dram &&
          floorplan.channel_at(other) == floorplan.channel_at(place))
        return id;
    }
  }

  Chip& chip;
  Floorplan floorplan;
  SamplingTable sampling;
  HostOrder host;
  std::vector<std::unique_ptr<NodeChecker>> nodes;
};

Checker::Checker(const ChipDescription& description, Chip& chip)
    : parts_(std::make_unique<Parts>(description, chip)) {}
Checker::~Checker() = default;

// The host's own memory and the ARC's registers change unannounced.
NodeObserver* Checker::observe(GridPoint place, const Agenda& agenda) {
  const Floorplan& floorplan = parts_->floorplan;
  if (!floorplan.has_cores(place) && floorplan.kind_at(place) != TileKind::dram) return nullptr;
  const NodeId id = parts_->id_of(place);
  parts_->nodes[id] = std::make_unique<NodeChecker>(
      id, floorplan, agenda, parts_->host, parts_->sampling, [&parts = *parts_, place] {
        return parts.floorplan.kind_at(place) == TileKind::tensix
                   ? leftover_counters(parts.chip, place)
                   : CounterBits{};
      });
  return parts_->nodes[id].get();
}

std::vector<Finding> Checker::findings() const {
  FindingLog log(parts_->floorplan.generation(), parts_->floorplan.columns());
  for (const auto& node : parts_->nodes) {
    if (node) log.merge(node->log_with_leftovers());
  }
  return log.findings();
}

std::vector<Finding> Checker::findings_so_far() const {
  FindingLog log(parts_->floorplan.generation(), parts_->floorplan.columns());
  for (const auto& node : parts_->nodes) {
    if (node) log.merge(node->order().log);
  }
  return log.findings();
}

size_t Checker::entries_logged() const {
  size_t entries = 0;
  for (const auto& node : parts_->nodes) entries += node ? node->order().log.size() : 0;
  return entries;
}

void Checker::declare_circular_buffers(GridPoint place, const context::KernelContext& context) {
  parts_->nodes.at(parts_->id_of(place))->circular_buffers().declare(context);
}

void Checker::clear_findings() {
  for (const auto& node : parts_->nodes) {
    if (node) node->order().log.clear();
  }
}

std::vector<Access> Checker::writers(GridPoint place, uint64_t address) {
  const auto& node = parts_->nodes.at(parts_->id_of(place));
  return node ? node->writers(address) : std::vector<Access>();
}

}  // namespace tensim::check
