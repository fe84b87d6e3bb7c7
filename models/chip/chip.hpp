#pragma once

#include "models/tile/tensix_tile.hpp"

namespace tensim {

// The grid of Tensix tiles. Nothing connects them: the NoC and DRAM are not modelled.
class Chip final : public sc_core::sc_module {
 public:
  Chip(const sc_core::sc_module_name& name, const ChipDescription& description);

  // Throws Fault if there is no Tensix tile there.
  TensixTile& tile(GridPoint place);

 private:
  sc_core::sc_vector<TensixTile> tiles_;
};

}  // namespace tensim
