#include "models/tile/processor_tile.hpp"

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

ProcessorTile::ProcessorTile(const sc_core::sc_module_name& name, GridPoint place,
                             const ChipDescription& chip, uint32_t l1_bytes)
    : sc_module(name),
      l1_("l1", l1_bytes),
      registers_("registers",
                 [this](CoreId core, bool held) {
                   on_reset(core, held);
                   if (held) agenda_.wake_timed_parts();
                   if (listener_ != nullptr) listener_->on(event::CoreReset{core, held});
                 }),
      cores_("cores"),
      place_(place),
      chip_(chip.generation),
      nius_("nius"),
      streams_("streams", chip.generation) {
  nius_.init(kNocs, [&](const char*, size_t noc) {
    return new Niu(fmt::format("niu{}", noc).c_str(), chip, place, noc, *this, l1_);
  });
  for (unsigned noc = 0; Niu & niu : nius_) {
    niu.network(network);
    niu.on_command = [this] { note_wish_to_send(); };
    registers_.nius(niu);
    shared_by_cores_.nius.at(noc++) = &niu;
    agenda_.add(niu);
  }
  registers_.streams(streams_);
}

void ProcessorTile::add_cores(std::span<const CoreId> ids, const ChipDescription& chip,
                              riscv::CoreBusIf& bus) {
  cores_.init(ids.size(), [&](const char*, size_t index) {
    return new riscv::Core(std::string(name_of(ids[index])).c_str(), ids[index], chip,
                           shared_by_cores_);
  });
  for (riscv::Core& core : cores_) {
    core.l1(l1_);
    core.bus(bus);
    agenda_.add(core.stores);
  }
  for (riscv::Core& core : cores_) agenda_.add(core);
}

template <typename Work>
void ProcessorTile::run_parts(Work work) {
  shared_by_cores_.code = &riscv::CodeCaches::of_this_thread(chip_);
  try {
    work();
  } catch (Fault& fault) {
    if (fault.site) fault.site->tile = place_;
    throw;
  }
}

void ProcessorTile::step_every_part() {
  run_parts([this] { agenda_.run_all(); });
}

void ProcessorTile::run_due_parts(Cycle end) {
  constexpr Cycle kShortestLongWindow = 256;
  run_parts([this, end] {
    rarely(end >= now() + kShortestLongWindow && next_due() <= end - kShortestLongWindow)
        ? run_long_window(end)
        : agenda_.run_due(end);
  });
}

void ProcessorTile::expect(Arrival arrival) {
  Niu& niu = nius_[arrival.packet->noc];
  niu.expect(std::move(arrival));
}

void ProcessorTile::recall_loans() {
  for (Niu& niu : nius_) niu.recall_loan();
}

bool ProcessorTile::is_off_network() const {
  return !agenda_.is_active(nius_[0]) && !agenda_.is_active(nius_[1]);
}

void ProcessorTile::write(uint64_t address, std::span<const uint8_t> bytes) {
  if (address < l1_.size()) return l1_.write(address, bytes);
  for (size_t at = 0; at < bytes.size();) {
    if (riscv::Core* core = aliased_core(address + at)) {
      at += core->write_local_ram(static_cast<uint32_t>(address + at), bytes.subspan(at));
    } else {
      const uint32_t target = register_address(address + at, bytes.size() - at);
      outer_registers().write_register(target, load_as<uint32_t>(&bytes[at]));
      at += 4;
    }
  }
}

void ProcessorTile::read(uint64_t address, std::span<uint8_t> bytes) {
  if (address < l1_.size()) {
    std::ranges::copy(l1_.view(address, bytes.size()), bytes.begin());
    return;
  }
  for (size_t at = 0; at < bytes.size();) {
    if (riscv::Core* core = aliased_core(address + at)) {
      at += core->read_local_ram(static_cast<uint32_t>(address + at), bytes.subspan(at));
    } else {
      const uint32_t word =
          outer_registers().read_register(register_address(address + at, bytes.size() - at), now());
      std::memcpy(&bytes[at], &word, sizeof word);
      at += 4;
    }
  }
}

}  // namespace tensim
