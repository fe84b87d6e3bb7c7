#include <tensim/chip.hpp>
#include <tensim/monitor.hpp>
#include <tensim/tile.hpp>

#include "sim/bench/backend_parts.hpp"
#include "sim/bench/device_parts.hpp"

namespace tensim::bench {

Monitor::Monitor(const sc_core::sc_module_name& name, Tile& tile) : sc_module(name) {
  tile.parts_->watch(self_, tile.place());
}

Monitor::Monitor(const sc_core::sc_module_name& name, Chip& chip, Place place) : sc_module(name) {
  chip.parts_->watch(self_, place);
}

Monitor::Monitor(const sc_core::sc_module_name& name, Backend& backend) : sc_module(name) {
  backend.parts_->watch(self_);
}

Monitor::~Monitor() { *self_ = nullptr; }

void Monitor::trace(sc_core::sc_trace_file* file) const {
  const auto add = [file](const auto&... signals) {
    (sc_core::sc_trace(file, signals, signals.name()), ...);
  };
  for (const UnitMonitor* unit : {&unpacker0, &unpacker1, &matrix, &vector, &packer})
    add(unit->busy, unit->instruction);
  for (size_t core = 0; core < pc.size(); ++core) add(running[core], pc[core]);
  for (const auto& semaphore : semaphores) add(semaphore);
  add(srca_valid, srcb_valid, remap, swizzle);
}

}  // namespace tensim::bench
