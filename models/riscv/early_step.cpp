// What the instructions of core.cpp and core_memory.cpp do to a core's data, without their timing.
// Each ends by calling the next, which the compiler makes a jump.
#include "models/riscv/core.hpp"
#include "models/riscv/instruction_kind.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {

struct Core::EarlyActions {
  using At = EarlyStop::At;

  static const EarlyStep* next(const EarlyStep* step, Core& core, Routes routes) {
    return step[1].action(step + 1, core, routes);
  }

  template <At kAt>
  static const EarlyStep* stop_with(const EarlyStep* step, Core& core, Routes routes,
                                    uint32_t value) {
    core.early_stop_ = {routes, value, kAt};
    return step;
  }

  template <At kAt>
  static const EarlyStep* stop(const EarlyStep* step, Core& core, Routes routes) {
    return stop_with<kAt>(step, core, routes, 0);
  }

  template <Op kOp, Format kFormat>
  [[gnu::flatten]] static const EarlyStep* perform(const EarlyStep* step, Core& core,
                                                   Routes routes) {
    constexpr Kind kKind = kind_of(kOp, kFormat);
    IntegerRegisters& x = core.state_->x;
    const uint32_t a = x[step->rs1];
    const uint32_t b = x[step->rs2];
    if constexpr (kKind == Kind::multiply_divide && kOp >= Op::div) {
      return stop<At::divide>(step, core, routes);
    } else if constexpr (kKind == Kind::arithmetic || kKind == Kind::multiply_divide) {
      x[step->rd] = compute(kOp, a, kFormat == Format::registers ? b : step->immediate);
      return next(step, core, routes);
    } else if constexpr (kKind == Kind::upper_pc) {
      x[step->rd] = core.block_pc_ + step->immediate;
      return next(step, core, routes);
    } else if constexpr (kKind == Kind::load) {
      return load<kOp>(step, core, routes, (a + step->immediate) & -bytes_of(kOp));
    } else if constexpr (kKind == Kind::store) {
      const uint32_t address = (a + step->immediate) & -bytes_of(kOp);
      if (!core.early_reach_.has_local(address))
        return stop_with<At::store>(step, core, routes, address);
      core.write_local(address, bytes_of(kOp), b);
      return next(step, core, routes);
    } else if constexpr (kKind != Kind::other) {
      constexpr At kAt = kKind == Kind::branch ? At::branch : At::jump;
      return stop_with<kAt>(step, core, routes,
                            outcome_of(kKind, kOp, core.block_pc_, a, b, step->immediate));
    } else {
      return stop<At::other>(step, core, routes);
    }
  }

  template <Op kOp>
  static const EarlyStep* load(const EarlyStep* step, Core& core, Routes routes, uint32_t address) {
    const EarlyReach& reach = core.early_reach_;
    if (reach.is_fresh(address)) {
      set_loaded<kOp>(step, core, core.read_fresh_line(address) >> address % 4 * 8);
      return next(step, core, routes);
    }
    if (reach.has_local(address)) {
      set_loaded<kOp>(step, core, core.read_local(address));
      return next(step, core, routes.with(step->index, Route::local_ram));
    }
    return reach.has_l1(address) ? load_from_l1<kOp>(step, core, routes, address)
                                 : stop_with<At::load>(step, core, routes, address);
  }

  // Apart, so that the others need not save the host's registers for it.
  template <Op kOp>
  [[gnu::noinline, gnu::flatten]] static const EarlyStep* load_from_l1(const EarlyStep* step,
                                                                       Core& core, Routes routes,
                                                                       uint32_t address) {
    const DataCache::Read read = core.read_l1_early(address);
    set_loaded<kOp>(step, core, read.word >> address % 4 * 8);
    return next(step, core, routes.with(step->index, read.hit ? Route::data_cache : Route::l1));
  }

  template <Op kOp>
  static void set_loaded(const EarlyStep* step, Core& core, uint32_t raw) {
    core.state_->x[step->rd] = extend_loaded({.op = kOp}, raw);
  }

  static constexpr uint32_t bytes_of(Op op) {
    if (op == Op::lw || op == Op::sw) return 4;
    return op == Op::lh || op == Op::lhu || op == Op::sh ? 2 : 1;
  }

  static EarlyStep::Action action_of(const Decoded& instruction) {
    const Kind kind = instruction.kind;
    if (instruction.rd == 0 && (kind < Kind::branch || kind == Kind::load))
      return kind == Kind::arithmetic ? next : stop<At::other>;
    switch (instruction.op) {
#define INSTRUCTION(name, mnemonic, format, bits) \
  case Op::name:                                  \
    return perform<Op::name, Format::format>;
#include "models/riscv/instructions.def"
#undef INSTRUCTION
      default: return stop<At::other>;
    }
  }
};

EarlyStep EarlyStep::of(const Decoded& instruction, unsigned index) {
  const Kind kind = instruction.kind;
  const bool counts_from_pc = kind == Kind::upper_pc || kind == Kind::branch || kind == Kind::jump;
  return {Core::EarlyActions::action_of(instruction),
          instruction.immediate + (counts_from_pc ? 4 * index : 0),
          instruction.rd,
          instruction.rs1,
          instruction.rs2,
          static_cast<uint8_t>(index)};
}

EarlyStep EarlyStep::end_of_block() {
  return {.action = Core::EarlyActions::stop<EarlyStop::At::end_of_block>,
          .index = Routes::kMostInstructions};
}

}  // namespace tensim::riscv
