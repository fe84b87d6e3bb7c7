#include "models/tile/address_names.hpp"

#include <fmt/format.h>

#include "models/common/types.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim {

std::string name_of_address(uint32_t address) {
  if (address < map::kLocalRam) return fmt::format("the L1 word at {:#x}", address);
  if (const uint32_t index = (address - map::kSemaphores) / 4; index < 8) {
    return fmt::format("semaphore {}", index);
  }
  if (const uint32_t peer = (address - map::kMailboxes) / map::kMailboxStride; peer < 4) {
    return fmt::format("the mailbox shared with {}", kCoreNames[peer]);
  }
  return fmt::format("the register at {:#x}", address);
}

}  // namespace tensim
