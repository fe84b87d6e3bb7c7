#include "models/tensix/pack/packers.hpp"

#include "models/tensix/pack/blackhole_packer.hpp"
#include "models/tensix/pack/wormhole_packers.hpp"

namespace tensim {

std::unique_ptr<Packers> make_packers(const char* name, const ChipDescription& chip,
                                      L1Arbiter& arbiter) {
  if (chip.generation == Generation::wormhole) {
    return std::make_unique<WormholePackers>(name, chip.packer, arbiter);
  }
  return std::make_unique<BlackholePacker>(name, chip.packer, arbiter);
}

}  // namespace tensim
