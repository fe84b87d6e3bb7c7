#pragma once

#include <map>

#include "models/chip/chip.hpp"

namespace tensim::debug {

// Gives each Tensix tile an observer of its own, which is made from the tile's Agenda.
template <typename Observer>
class PerTile final : public ChipObserver {
 public:
  explicit PerTile(Chip& chip) : chip_(chip) { chip.attach(*this); }

  Observer& at(GridPoint place) {
    chip_.tile(place);  // A tile is built when it is first needed.
    return observers_.at(chip_.floorplan().index_of(place));
  }
  // Row by row.
  auto begin() { return observers_.begin(); }
  auto end() { return observers_.end(); }

 private:
  NodeObserver* observe(GridPoint place, const Agenda& agenda) override {
    if (chip_.floorplan().kind_at(place) != TileKind::tensix) return nullptr;
    return &observers_.try_emplace(chip_.floorplan().index_of(place), agenda).first->second;
  }

  Chip& chip_;
  std::map<unsigned, Observer> observers_;
};

}  // namespace tensim::debug
