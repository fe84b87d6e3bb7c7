// Looking into a Tensix tile between cycles, without disturbing it.
#include "models/isa/memory_map.hpp"
#include "models/tile/dest_window.hpp"
#include "models/tile/tensix_tile.hpp"

namespace tensim {

std::optional<uint32_t> TileBus::peek(CoreId core, uint32_t address, Cycle now) {
  const riscv::BusAccess access{core, 0, address, 4};
  switch (region_of(access)) {
    case Region::registers:
      if (registers_.watchpoint(address) == nullptr) return std::nullopt;
      return registers_.read_register(address, now);
    case Region::dest: return DestWindowAccess(access, tensix_.config.state()).load(tensix_.dest);
    case Region::gprs: {
      const RegisterStore gpr = gpr_addressed(access);
      return tensix_.gprs.read(gpr.owner, gpr.index);
    }
    case Region::config:
      return ConfigWindow::read(tensix_.config.state(),
                                config_window_.place_of(address - map::kConfig));
    case Region::mailbox: {
      if (!bit(address, 2)) return std::nullopt;
      const unsigned sender = (address - map::kMailboxes) / map::kMailboxStride;
      return mailboxes_.queue(sender, index_of(core)).size() > 0 ? 1 : 0;
    }
    case Region::pc_buffer:
      if (!is_trisc(core) || address == map::kPcBuffer) return std::nullopt;
      if (address < map::kSemaphores) return 0;
      return tensix_.sync_unit.semaphore_value((address - map::kSemaphores) / 4 % kSemaphoreCount);
    default: return std::nullopt;
  }
}

std::optional<uint32_t> TensixTile::peek(CoreId core, uint32_t address) {
  if (address < l1_.size()) return load_as<uint32_t>(l1_.view(address, 4).data());
  riscv::Core& reader = cores_[index_of(core)];
  if (reader.is_local(address)) return reader.read_local_word(address);
  try {
    return bus_.peek(core, address, now());
  } catch (const Fault&) {
    return std::nullopt;
  }
}

// The store queues join the agenda after every unit, and the cores after them.
bool TensixTile::only_cores_act() {
  recall_loans();
  return !agenda_.any_active_before(cores_[0].stores);
}

bool TensixTile::is_asleep(CoreId core) const {
  const riscv::Core& sleeper = cores_[index_of(core)];
  return !agenda_.is_active(sleeper) && !agenda_.is_active(sleeper.stores);
}

riscv::Core& TensixTile::core(CoreId id) {
  cores_[index_of(id)].settle();
  return cores_[index_of(id)];
}

}  // namespace tensim
