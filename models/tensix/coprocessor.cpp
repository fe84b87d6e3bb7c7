#include "models/tensix/coprocessor.hpp"

#include <fmt/format.h>

namespace tensim {

Coprocessor::Coprocessor(const sc_core::sc_module_name& name, const ChipDescription& chip)
    : sc_module(name),
      config("config", chip.generation),
      config_unit("config_unit", chip.config_unit),
      scalar_unit("scalar_unit", chip.scalar_unit),
      l1_arbiter(chip),
      unpackers("unpackers"),
      matrix_unit("matrix", chip.matrix_unit),
      sfpu("vector", chip.generation, chip.vector_unit),
      packers(make_packers("packer", chip, l1_arbiter)),
      mover("mover", chip.mover),
      threads("threads") {
  unpackers.init(2, [&](const char*, size_t index) {
    return new Unpacker(fmt::format("unpacker{}", index).c_str(), index, unpacker_ports, l1_arbiter,
                        chip.unpacker);
  });
  threads.init(kThreads, [&](const char*, size_t index) {
    return new TensixThread(fmt::format("thread{}", index).c_str(), index, chip.generation,
                            chip.frontend);
  });

  misc_unit.config(config);
  misc_unit.srca(srca);
  misc_unit.srcb(srcb);
  config_unit.config(config);
  config_unit.gprs(gprs);
  config_unit.registers(registers);
  sync_unit.config(config);
  sync_unit.registers(registers);
  scalar_unit.gprs(gprs);
  scalar_unit.l1(l1);
  scalar_unit.registers(registers);
  scalar_unit.config(config);
  scalar_unit.adcs(misc_unit);
  scalar_unit.srca(srca);
  scalar_unit.srcb(srcb);
  scalar_unit.unpacker0(unpackers[0]);
  scalar_unit.unpacker1(unpackers[1]);
  scalar_unit.packer(*packers);
  mover.config(config);
  mover.l1(l1);
  for (Unpacker& unpacker : unpackers) {
    unpacker.config(config);
    unpacker.adcs(misc_unit);
    unpacker.l1(l1);
    unpacker.dest(dest);
  }
  unpackers[0].src(srca);
  unpackers[1].src(srcb);
  matrix_unit.config(config);
  matrix_unit.srca(srca);
  matrix_unit.srcb(srcb);
  matrix_unit.dest(dest);
  sfpu.config(config);
  sfpu.dest(dest);
  sfpu.matrix(matrix_unit);
  packers->config(config);
  packers->adcs(misc_unit);
  packers->dest(dest);
  packers->l1(l1);
  packers->registers(registers);
  if (PackerSideband* sideband = packers->sideband()) {
    scalar_unit.sideband(*sideband);
    matrix_unit.sideband(*sideband);
    mover.sideband(*sideband);
  }
  for (TensixThread& thread : threads) {
    thread.config(config);
    WaitGate& gate = thread.gate;
    gate.misc(misc_unit);
    gate.sync(sync_unit);
    gate.config(config_unit);
    gate.scalar(scalar_unit);
    gate.unpacker0(unpackers[0]);
    gate.unpacker1(unpackers[1]);
    gate.matrix(matrix_unit);
    gate.vector(sfpu);
    gate.packer(*packers);
    gate.mover(mover);
    gate.srca(srca);
    gate.srcb(srcb);
  }
}

void Coprocessor::join(Agenda& agenda) {
  agenda.add(config_unit);
  agenda.add(scalar_unit);
  agenda.add(mover);
  agenda.add(matrix_unit);
  agenda.add(sfpu);
  for (Unpacker& unpacker : unpackers) agenda.add(unpacker);
  agenda.add(*packers);
  for (TensixThread& thread : threads) agenda.add(thread);
}

bool Coprocessor::is_at_pause() const {
  return matrix_unit.is_idle() && config_unit.is_idle() && scalar_unit.is_idle() &&
         packers->is_between_tiles();
}

std::optional<uint64_t> Coprocessor::outline() const {
  if (!is_at_pause()) return std::nullopt;
  uint64_t digest = 0;
  for (unsigned index = 0; index < kThreads; ++index) {
    digest = Jitter::mix(digest + threads[index].outline()) +
             matrix_unit.row_counters(index).dest.value();
  }
  return digest;
}

void Coprocessor::report_activity(std::vector<UnitActivity>& activity) const {
  const auto add = [&](const auto& part) {
    activity.push_back({part.basename(), part.busy_cycles()});
  };
  for (const TensixThread& thread : threads) add(thread);
  for (const Unpacker& unpacker : unpackers) add(unpacker);
  add(matrix_unit);
  add(sfpu);
  add(*packers);
  add(config_unit);
  add(scalar_unit);
}

void Coprocessor::report_waits(Cycle now, std::vector<Wait>& waits) const {
  const auto add = [&](const auto& part) {
    if (std::optional<Wait> wait = part.wait(now)) waits.push_back(std::move(*wait));
  };
  for (const TensixThread& thread : threads) add(thread);
  for (const Unpacker& unpacker : unpackers) add(unpacker);
}

}  // namespace tensim
