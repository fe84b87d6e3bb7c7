#include "sim/debug/debugger.hpp"

#include <fmt/format.h>

#include "sim/debug/inventory.hpp"
#include "sim/debug/monitor.hpp"

namespace tensim::debug {

Debugger::Debugger(const job::Plan& plan, Simulator& simulator, SlicedRun& run,
                   PerTile<MemoryUsers>& tiles)
    : plan_(plan), simulator_(simulator), run_(run), tiles_(tiles), inventory_(inventory_of(plan)) {
  for (const job::TilePlan& tile : plan.tiles) {
    for (const job::CoreImage& image : tile.images.cores) {
      cores_.emplace_back(simulator.chip(), tile.place, image.core, tiles.at(tile.place));
      places_.push_back(tile.place);
      entries_.push_back(image.elf->entry());
    }
  }
}

std::string Debugger::status_of(gdb::ThreadId thread) {
  CoreHistory& core = cores_[thread];
  if (!core.steps.empty())
    return fmt::format("as at cycle {}", run_.cycle_of(core.steps.front().cycle));
  const std::optional<Wait> wait = core.view().core->wait(simulator_.now());
  return wait ? wait->what : "is in reset";
}

uint32_t Debugger::read_register(gdb::ThreadId thread, unsigned number) {
  const std::optional<CoreRegisters> registers = cores_[thread].registers();
  if (number == gdb::kPc) return registers ? registers->pc : entries_[thread];
  if (number < gdb::kPc) return registers ? registers->x[number] : 0;
  riscv::Core& core = *cores_[thread].view().core;
  if (!core.registers()) return 0;
  const riscv::FloatUnit& floats = core.debug_floats();
  return number == gdb::kFcsr ? floats.fcsr : floats.f[number - gdb::kFirstFloat];
}

// A core that is shown as it was can still take a value that its later steps have not used.
bool Debugger::write_register(gdb::ThreadId thread, unsigned number, uint32_t value) {
  CoreHistory& history = cores_[thread];
  riscv::Core& core = *history.view().core;
  const auto is_in_the_way = [number](const Step& step) {
    const riscv::Decoded& used = step.instruction;
    return !step.before || number >= gdb::kPc ||
           std::ranges::count(std::array{used.rd, used.rs1, used.rs2}, number) != 0;
  };
  if (number == 0) return true;
  if (!core.registers() || std::ranges::any_of(history.steps, is_in_the_way)) return false;
  core.before_edit();
  if (number < gdb::kPc) {
    core.debug_integers()[number] = value;
    for (Step& step : history.steps) step.before->x[number] = value;
  } else if (number == gdb::kPc) {
    core.debug_pc() = value;
  } else if (number == gdb::kFcsr) {
    core.debug_floats().fcsr = value & 0xFF;
  } else {
    core.debug_floats().f[number - gdb::kFirstFloat] = value;
  }
  note_edit();
  return true;
}

std::string Debugger::read_memory(gdb::ThreadId thread, uint32_t address, uint32_t count) {
  std::string bytes;
  while (bytes.size() < count) {
    const std::optional<uint8_t> byte = cores_[thread].byte(address + bytes.size());
    if (!byte) break;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

bool Debugger::write_memory(gdb::ThreadId thread, uint32_t address, std::string_view bytes) {
  CoreHistory& history = cores_[thread];
  const CoreView& view = history.view();
  const auto is_in_the_way = [&](const Step& step) {
    return step.use.overlaps(address, bytes.size());
  };
  const bool is_local = job::host_address(view.id, address) != address;
  if (std::ranges::any_of(history.steps, is_in_the_way) ||
      (is_local && !view.core->is_local(address + bytes.size() - 1)))
    return false;
  try {
    simulator_.write(place_of(thread), job::host_address(view.id, address),
                     {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  } catch (const Fault&) {
    return false;
  }
  for (unsigned index = 0; index < kCores && address < plan_.chip.l1_bytes; ++index) {
    riscv::Core& core = view.tile->core(static_cast<CoreId>(index));
    for (size_t at = 0; at < bytes.size(); ++at) core.data_cache.evict(address + at);
  }
  for (size_t at = 0; at < bytes.size(); ++at)
    view.core->stores.replace_pending_byte(address + at, bytes[at]);
  note_edit();
  return true;
}

void Debugger::note_edit() {
  run_.reconsider();
  has_told_of_end_ &= run_.has_ended();
}

std::string Debugger::monitor(std::string_view command, gdb::ThreadId selected) {
  const MonitorContext context{plan_,
                               simulator_,
                               cores_[selected].view(),
                               read_register(selected, gdb::kPc),
                               run_.cycle(),
                               [&] { return drain(selected); },
                               [&] { return move_watches_to(selected); }};
  return run_monitor_command(command, context);
}

}  // namespace tensim::debug
