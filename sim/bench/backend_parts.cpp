#include "sim/bench/backend_parts.hpp"

#include "models/chip/floorplan.hpp"
#include "sim/bench/support.hpp"
#include "sim/coverage/coverage_file.hpp"
#include "sim/job/report.hpp"

namespace tensim::bench::detail {

BackendParts::BackendParts(const sc_core::sc_module_name& name, Backend& backend,
                           const Options& options)
    : sc_module(name),
      chip(chip_for(options)),
      l1("l1", chip.l1_bytes),
      tensix("tensix", chip),
      backend_(backend),
      coverage_file_(options.coverage) {
  tensix.l1(l1);
  tensix.registers(*this);
  tensix.join(agenda_);
  agenda_.add(*this);
  if (options.jitter_seed) agenda_.vary_delays(*options.jitter_seed, 0);
  if (!coverage_file_.empty()) attach(collector_.emplace(chip));

  SC_METHOD(act);
  sensitive << due_;
  dont_initialize();
}

void BackendParts::attach(ChipObserver& observer) {
  NodeObserver* own = observer.observe(Floorplan(chip).any_tensix_tile(), agenda_);
  NodeObserver* all = observers_.add(*own);
  agenda_.announce_to(*all);
  tensix.config.log_reads();
  tensix.srca.observer = tensix.srcb.observer = all;
}

void BackendParts::watch(const MonitorLink& monitor) {
  attach(taps_.emplace_back(monitor, tensix, l1, nullptr));
}

ExecutionUnitIf* BackendParts::executor_of(const Instruction& instruction) {
  switch (isa::unit_of(instruction.word, instruction.chip)) {
    case isa::Unit::misc: return &tensix.misc_unit;
    case isa::Unit::config: return &tensix.config_unit;
    case isa::Unit::scalar: return &tensix.scalar_unit;
    case isa::Unit::unpacker: return &tensix.unpackers[isa::UNPACR{instruction.word}.unpacker()];
    case isa::Unit::matrix: return &tensix.matrix_unit;
    case isa::Unit::vector: return &tensix.sfpu;
    case isa::Unit::packer: return tensix.packers.get();
    default: return nullptr;
  }
}

void BackendParts::push(Unit unit, uint32_t word, std::optional<unsigned> thread) {
  const auto index = static_cast<unsigned>(unit);
  const unsigned named = thread.value_or(index / 2);
  require(named < kThreads, "there is no thread {}", named);
  const Instruction instruction{.word = word,
                                .core = trisc_of(named),
                                .thread = static_cast<uint8_t>(named),
                                .chip = chip.generation};
  const Unit target = unit_for(instruction);
  if (executor_of(instruction) == nullptr || (target != unit && target != Unit::other)) {
    throw InputError(fmt::format("the driver of {} cannot issue {}",
                                 kPartNames[index_of(Part::unpacker0) + index],
                                 isa::disassemble(word, chip.generation)));
  }
  if (!faulted_) ports_[index].queue.push_back(instruction);
}

void BackendParts::offer(Port& port, Cycle now) {
  const Instruction instruction = port.queue.front();
  ExecutionUnitIf* unit = executor_of(instruction);
  const ConfigState& config = tensix.config.state();
  if (config.reads != nullptr) {
    config.reads->shared.clear();
    config.reads->own.clear();
  }
  const Admission admission =
      on_behalf_of(instruction, now, [&] { return unit->try_issue(instruction, now); });
  const Stall stall = admission.stall();
  announce_activity(observer_, thread_part(instruction.thread), stall ? 0 : 1,
                    stall ? stall.reason : StallReason::idle, &instruction);
  if (stall) return;
  if (observer_ != nullptr)
    observer_->on(event::Issue{instruction, *config.reads, config.bank_of(instruction.thread)});
  port.free_at = now + admission.thread_cycles();
  port.units_used.insert(unit);
  port.queue.pop_front();
}

Cycle BackendParts::step(Cycle now) {
  for (Port& port : ports_) {
    if (!port.queue.empty() && now >= port.free_at) offer(port, now);
    port.working = false;
    for (ExecutionUnitIf* unit : port.units_used) {
      for (unsigned thread = 0; thread < kThreads; ++thread)
        port.working |= static_cast<bool>(unit->drained(thread, now));
    }
    if (!port.working) port.units_used.clear();
  }
  return now + 1;
}

void BackendParts::act() {
  if (faulted_) return;
  stepped_.notify(sc_core::SC_ZERO_TIME);
  try {
    agenda_.run_all();
  } catch (const Fault& fault) {
    backend_.faulted = faulted_ = true;
    ports_ = {};
    Finding finding = finding_of(fault);
    finding.accesses.clear();  // It has no core and no pc.
    if (fault.site)
      finding.message += fmt::format(": {}, in cycle {}", fault.site->instruction, agenda_.now());
    return report(backend_, finding);
  }
  backend_.cycle = agenda_.now();
  for (Tap& tap : taps_) tap.update_signals();
  for (Tap& tap : taps_) tap.publish(agenda_.now() - 1);
}

void BackendParts::access_dest(DestTransaction::Kind kind, unsigned row, bool wide,
                               const std::function<void(const DestRows&)>& work) {
  require(row < kDestRows, "DEST has no row {}", row);
  const DestMapping mapping = present_mapping(tensix);
  const DestRows rows = mapping.rows(row, 1, wide);
  work(rows);
  for (Tap& tap : taps_) tap.note(kind, rows, mapping);
}

void BackendParts::write_coverage() {
  if (collector_) coverage::write_coverage(coverage_file_, collector_->take(agenda_.now()));
}

uint32_t BackendParts::read_register(uint32_t /*address*/, Cycle /*now*/) {
  throw_not_modelled("the tile's registers, in a Backend alone");
}

void BackendParts::write_register(uint32_t address, uint32_t /*value*/) {
  read_register(address, 0);
}

}  // namespace tensim::bench::detail
