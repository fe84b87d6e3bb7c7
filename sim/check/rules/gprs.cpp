#include "sim/check/rules/gprs.hpp"

#include <fmt/format.h>

#include <bit>

#include "models/isa/memory_map.hpp"

namespace tensim::check {
namespace {

using isa::Opcode;

constexpr Hazard kGprStoreNotLanded{
    "mmio-order", Severity::error, "but the store need not have landed by then",
    "put a STALLWAIT on TRISC_CFG before the instruction, or load the GPR back and use the value"};
constexpr Hazard kGprStoreOvertakes{"mmio-order", Severity::error,
                                    "but the store does not wait for the instruction",
                                    "call tensix_sync() before the store, or use SETDMAREG"};
constexpr Hazard kGprLoadOvertakes{"mmio-order", Severity::error,
                                   "but the load does not wait for the instruction",
                                   "call tensix_sync() before the load"};
constexpr Hazard kGprNotReady{"latency", Severity::error, "before the result is sure to be there",
                              "put a STALLWAIT on THCON between them"};
constexpr Hazard kGprMayNotBeSet{"latency", Severity::warning,
                                 "with no wait; that is known to fail after arithmetic, and for "
                                 "SETDMAREG the rule is not public",
                                 kGprNotReady.fix};
constexpr Hazard kGprNotRead{
    "latency", Severity::warning,
    "as the very next instruction; whether the result is forwarded in time is not public",
    "put a STALLWAIT on the configuration unit between them"};

// A bit for each GPR.
struct GprUse {
  uint64_t reads = 0;
  uint64_t writes = 0;
};

constexpr uint64_t one_gpr(uint32_t index) { return uint64_t{1} << index; }
constexpr uint64_t gpr_group(uint32_t index, bool of_four) {
  return of_four ? uint64_t{0xF} << (index & ~3U) : one_gpr(index);
}

GprUse gprs_of(uint32_t word) {
  const isa::STOREIND memory{word};  // The atomics name their GPRs alike.
  const uint64_t address = one_gpr(memory.gpr_address());
  const uint64_t offset = one_gpr(memory.offset_index() / 2);
  const uint64_t data = one_gpr(memory.gpr_data());
  switch (isa::opcode_of(word)) {
    case Opcode::SETDMAREG: {
      const isa::SETDMAREG set{word};
      return {0, gpr_group(set.half_gpr() / 2,
                           set.set_signals_mode() != 0 && set.payload_sig_sel_size() > 1)};
    }
    case Opcode::ADDDMAREG:
    case Opcode::SUBDMAREG:
    case Opcode::MULDMAREG:
    case Opcode::BITWOPDMAREG:
    case Opcode::SHIFTDMAREG:
    case Opcode::CMPDMAREG: {
      const isa::CMPDMAREG operands{word};
      return {one_gpr(operands.gpr_a()) |
                  (operands.b_is_immediate() != 0 ? 0 : one_gpr(operands.gpr_b())),
              one_gpr(operands.gpr_result())};
    }
    case Opcode::REG2FLOP: {
      const isa::REG2FLOP move{word};
      return {gpr_group(move.reg_index(), move.target_sel() == 0 && move.size_sel() == 0)};
    }
    case Opcode::LOADIND:
      return {address | offset, gpr_group(memory.gpr_data(), isa::LOADIND{word}.size_sel() == 0)};
    case Opcode::STOREIND: {
      const bool quad =
          memory.mem_hier_sel() != 0 && memory.size_sel() == 0 && memory.reg_size_sel() == 0;
      return {address | offset | gpr_group(memory.gpr_data(), quad)};
    }
    case Opcode::LOADREG: return {0, one_gpr(isa::LOADREG{word}.gpr_data())};
    case Opcode::STOREREG: return {one_gpr(isa::STOREREG{word}.gpr_data())};
    case Opcode::ATINCGET: return {address | data, data};
    case Opcode::ATINCGETPTR: return {address, data};
    case Opcode::ATSWAP: return {address | data};
    case Opcode::ATCAS: return {address};
    case Opcode::WRCFG: return {gpr_group(isa::WRCFG{word}.gpr(), isa::WRCFG{word}.wr128b() != 0)};
    case Opcode::RDCFG: return {0, one_gpr(isa::RDCFG{word}.gpr())};
    default: return {};
  }
}

// Its result arrives after the thread has gone on.
bool fetches_from_memory(const Touch& touch) {
  return touch.by_instruction() &&
         (touch.opcode() == Opcode::LOADIND || touch.opcode() == Opcode::LOADREG ||
          touch.opcode() == Opcode::ATINCGET);
}

}  // namespace

unsigned GprRule::index_addressed(const Touch& touch) {
  const unsigned index = (touch.word - map::kGprs) / 4;
  return is_trisc(touch.core) ? thread_of(touch.core) * kGprs + index : index;
}

void GprRule::judge(const Party& earlier, const Act& act, std::string_view verb, unsigned index) {
  const Touch& first = earlier.touch;
  const Touch& second = act.touch;
  const Hazard* hazard = nullptr;
  if (!first || (first.by_core() && second.by_core())) return;
  if (first.by_core() || second.by_core()) {
    const Touch& access = first.by_core() ? first : second;
    const Order order = first.order(act.clock);
    if (access.auto_synced || order == Order::finished) return;
    if (order == Order::started && first.by_instruction() && !fetches_from_memory(first)) return;
    hazard = order == Order::started && first.by_core() ? &kGprStoreNotLanded
             : access.actor == Actor::load              ? &kGprLoadOvertakes
                                                        : &kGprStoreOvertakes;
  } else if (first.opcode() == Opcode::RDCFG) {
    if (!node_.on_wormhole() && node_.follows_directly(first, second) && verb == "reads")
      hazard = &kGprNotRead;
  } else if (!first.finished_before(act.clock)) {
    // Wormhole's scalar unit holds the thread; Blackhole's lets WRCFG pass.
    const bool overtakes = !node_.on_wormhole() && second.opcode() == Opcode::WRCFG;
    if (fetches_from_memory(first) ? verb == "reads" || !fetches_from_memory(second) : overtakes)
      hazard = first.opcode() == Opcode::SETDMAREG ? &kGprMayNotBeSet : &kGprNotReady;
  }
  if (hazard == nullptr) return;
  node_.log.report(*hazard, earlier, {second, verb},
                   [=] { return fmt::format("GPR {} of thread{}", index % kGprs, index / kGprs); });
}

void GprRule::issue(const Act& act) {
  const GprUse use = gprs_of(act.touch.word);
  const unsigned first = act.touch.thread() * kGprs;
  for (uint64_t left = use.reads; left != 0; left &= left - 1) {
    const unsigned index = first + std::countr_zero(left);
    judge({gprs_[index].write, "writes"}, act, "reads", index);
    gprs_[index].read = act.touch;
  }
  for (uint64_t left = use.writes; left != 0; left &= left - 1) {
    const unsigned index = first + std::countr_zero(left);
    Gpr& gpr = gprs_[index];
    judge({gpr.write, "writes"}, act, "writes", index);
    if (gpr.load) judge({std::exchange(gpr.load, {}), "reads"}, act, "writes", index);
    gpr.write = act.touch;
  }
}

void GprRule::store(const Act& act, bool changes) {
  const unsigned index = index_addressed(act.touch);
  Gpr& gpr = gprs_.at(index);
  if (!changes && gpr.write.finished_before(act.clock)) return;
  judge({gpr.write, "writes"}, act, "writes", index);
  if (changes) judge({gpr.read, "reads"}, act, "writes", index);
  gpr.write = act.touch;
}

// Polling a GPR is one way to wait for the thread.
void GprRule::load(const Act& act, bool tested) {
  const unsigned index = index_addressed(act.touch);
  Gpr& gpr = gprs_.at(index);
  if (!tested) {
    judge({gpr.write, "writes"}, act, "reads", index);
    gpr.load = act.touch;
  } else if (gpr.write.by_instruction() && !gpr.write.finished_before(act.clock)) {
    Clock& clock = node_.core(act.touch.core).learning();
    clock.join(node_.thread(gpr.write.thread()).clock());
    clock.raise(gpr.write.lane, gpr.write.time);
  }
}

}  // namespace tensim::check
