#include "models/tile/tensix_tile.hpp"

#include <fmt/format.h>

namespace tensim {
namespace {

uint32_t register_address(uint64_t address, size_t count) {
  if (address % 4 != 0 || count % 4 != 0 || address + count - 1 > UINT32_MAX) {
    throw_undefined(fmt::format(
        "an access from outside the tile to {} bytes at {:#x}, which are not whole registers",
        count, address));
  }
  return static_cast<uint32_t>(address);
}

}  // namespace

TensixTile::TensixTile(const sc_core::sc_module_name& name, GridPoint place,
                       const ChipDescription& chip)
    : sc_module(name),
      place_(place),
      l1_("l1", chip.l1_bytes),
      nius_("nius"),
      streams_("streams", chip.generation),
      registers_("registers", [this](CoreId core, bool held) { on_reset(core, held); }),
      tensix_("tensix", chip),
      cores_("cores"),
      bus_("bus", chip.riscv, tensix_, registers_, cores_) {
  cores_.init(kCores, [&](const char*, size_t index) {
    return new riscv::Core(std::string(kCoreNames[index]).c_str(), static_cast<CoreId>(index),
                           chip);
  });
  nius_.init(kNocs, [&](const char*, size_t noc) {
    return new Niu(fmt::format("niu{}", noc).c_str(), chip, place, noc, *this);
  });
  for (Niu& niu : nius_) {
    niu.network(network);
    registers_.nius(niu);
  }
  registers_.streams(streams_);
  registers_.config(tensix_.config);
  registers_.tdma(tensix_.mover);
  tensix_.l1(l1_);
  tensix_.registers(registers_);
  for (riscv::Core& core : cores_) {
    core.l1(l1_);
    core.bus(bus_);
  }

  for (Niu& niu : nius_) agenda_.add(niu);
  tensix_.join(agenda_);
  for (riscv::Core& core : cores_) agenda_.add(core.stores);
  for (riscv::Core& core : cores_) agenda_.add(core);
}

void TensixTile::on_reset(CoreId core, bool held) {
  if (held) {
    cores_[index_of(core)].enter_reset();
  } else {
    cores_[index_of(core)].leave_reset(registers_.reset_pc(core),
                                       !registers_.keeps_local_ram(core));
  }
  bus_.on_core_reset(core, held);
}

template <typename Work>
void TensixTile::locating_faults(Work work) {
  try {
    work();
  } catch (Fault& fault) {
    if (fault.site) fault.site->tile = place_;
    throw;
  }
}

void TensixTile::step_every_part() {
  locating_faults([this] { agenda_.run_all(); });
}

void TensixTile::run_due_parts(Cycle end) {
  locating_faults([this, end] { agenda_.run_due(end); });
}

void TensixTile::expect(Arrival arrival) {
  Niu& niu = nius_[arrival.packet->noc];
  niu.expect(std::move(arrival));
}

void TensixTile::write(uint64_t address, std::span<const uint8_t> bytes) {
  if (address < l1_.size()) return l1_.write(address, bytes);
  for (size_t at = 0; at < bytes.size();) {
    if (riscv::Core* core = bus_.aliased_core(address + at)) {
      core->write_local_ram(static_cast<uint32_t>(address + at), bytes[at]);
      ++at;
    } else {
      const uint32_t target = register_address(address + at, bytes.size() - at);
      registers_.write_register(target, load_as<uint32_t>(&bytes[at]));
      at += 4;
    }
  }
}

void TensixTile::read(uint64_t address, std::span<uint8_t> bytes) {
  if (address < l1_.size()) {
    std::ranges::copy(l1_.view(address, bytes.size()), bytes.begin());
    return;
  }
  for (size_t at = 0; at < bytes.size();) {
    if (const riscv::Core* core = bus_.aliased_core(address + at)) {
      bytes[at] = core->read_local_ram(static_cast<uint32_t>(address + at));
      ++at;
    } else {
      const uint32_t word =
          registers_.read_register(register_address(address + at, bytes.size() - at), now());
      std::memcpy(&bytes[at], &word, sizeof word);
      at += 4;
    }
  }
}

std::vector<UnitActivity> TensixTile::activity() {
  std::vector<UnitActivity> activity;
  for (riscv::Core& core : cores_) {
    core.settle();
    activity.push_back({core.basename(), core.busy_cycles()});
  }
  tensix_.report_activity(activity);
  return activity;
}

std::vector<Wait> TensixTile::waits() {
  std::vector<Wait> waits;
  for (riscv::Core& core : cores_) {
    core.settle();
    if (std::optional<Wait> wait = core.wait(now())) waits.push_back(std::move(*wait));
  }
  tensix_.report_waits(now(), waits);
  for (Wait& wait : waits) wait.site.tile = place_;
  return waits;
}

}  // namespace tensim
