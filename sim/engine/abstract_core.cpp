#include "sim/engine/abstract_core.hpp"

#include "models/riscv/disassembler.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::exploring {

bool Explorer::explore() {
  const std::optional<CoreRegisters> registers = core_.registers();
  if (!registers) return true;
  Path& first = open_.emplace_back(Path{registers->pc, core_.calls.current(), {}, {}});
  for (size_t i = 0; i < first.x.size(); ++i) first.x[i].bits = registers->x[i];
  for (unsigned left = hopeful_ ? kMaxHopefulSteps : kMaxSteps; !open_.empty(); --left) {
    if (left == 0) return false;
    Path path = std::move(open_.back());
    open_.pop_back();
    if (!step(std::move(path)) && !hopeful_) return false;
  }
  return true;
}

bool Explorer::step(Path path) {
  const std::optional<uint32_t> word = core_.instruction_at(path.pc);
  if (!word || (!hopeful_ && words_.can_change(tile_.place(), path.pc))) return false;
  const Decoded instruction = riscv::decode(*word, chip_.description().generation);
  const Value a = path.x[instruction.rs1 % 32];
  const Value b = path.x[instruction.rs2 % 32];
  const auto computed = [&](Value other) {
    Value result{{}, std::max(a.load, other.load)};
    if (a.bits && other.bits) result.bits = riscv::compute(instruction.op, *a.bits, *other.bits);
    return go_on(std::move(path), instruction.rd, result);
  };
  std::optional<uint32_t> address;
  if (a.bits) address = *a.bits + instruction.immediate;
  switch (instruction.format) {
    case Format::registers: return computed(b);
    case Format::immediate:
    case Format::shift:
    case Format::unary: return computed({instruction.immediate});
    case Format::upper:
      return computed({instruction.immediate + (instruction.op == Op::auipc ? path.pc : 0)});
    case Format::branch: return branch(path, instruction);
    case Format::jump: return jump(path, instruction, path.pc + instruction.immediate);
    case Format::load:
    case Format::atomic:
      return instruction.op == Op::jalr ? jump(path, instruction, address)
                                        : load(path, instruction, address);
    case Format::store: {
      const uint32_t bytes = instruction.access_bytes();
      return ((address && store(path, *address & -bytes, bytes, b)) || hopeful_) && go_on(path);
    }
    case Format::csr:
    case Format::csr_immediate: {
      const bool writes =
          instruction.op == Op::csrrw || instruction.op == Op::csrrwi || bits(*word, 15, 5) != 0;
      if (hopeful_) return go_on(path, instruction.rd);
      if (writes) return false;
      const std::optional<uint32_t> status = core_.steady_csr(*word >> 20, chip_.now());
      return go_on(path, instruction.rd,
                   status ? read_from(path, {*word >> 20, *status}, true) : Value());
    }
    case Format::fence: return go_on(path);
    default:
      return instruction.op == Op::tensix && push(path, instruction.immediate) && go_on(path);
  }
}

bool Explorer::go_on(Path path, unsigned rd, Value value) {
  if (rd != 0) path.x[rd] = value;
  path.pc += 4;
  open_.push_back(std::move(path));
  return true;
}

bool Explorer::branch(Path& path, const Decoded& instruction) {
  const Value a = path.x[instruction.rs1];
  const Value b = path.x[instruction.rs2];
  const uint32_t source = std::max(a.load, b.load);
  // A core that is held up has a register that its load has yet to fill.
  const bool doubted = hopeful_ && (source != 0 || (core_.is_held_up() && loop_heads_.empty()));
  std::optional<bool> taken;
  if (a.bits && b.bits && !doubted) {
    taken = riscv::branch_taken(instruction.op, *a.bits, *b.bits);
    ++loads_[source].branches;
  }
  if (taken != true) go_on(path);
  return taken == false || jump(path, instruction, path.pc + instruction.immediate);
}

bool Explorer::jump(Path& path, const Decoded& instruction, std::optional<uint32_t> target) {
  if (!target) return false;
  const uint32_t from = std::exchange(path.pc, *target & ~1U);
  if (instruction.rd != 0) path.x[instruction.rd] = {from + 4};
  if (instruction.rd == riscv::CallTree::kReturnAddressRegister) {
    path.stack = core_.calls.after_call(path.stack, from);
  } else if (instruction.op == Op::jalr) {
    path.stack = core_.calls.after_return(path.stack, path.pc);
  } else if (path.pc <= from) {
    revisit(std::move(path));
    return true;
  }
  open_.push_back(std::move(path));
  return true;
}

// The first few turns of a loop are kept apart, and the rest are merged into one.
void Explorer::revisit(Path path) {
  std::vector<Path>& turns = loop_heads_[{path.pc, path.stack}];
  if (std::ranges::any_of(turns, [&](Path turn) { return !widen(turn, path); })) return;
  if (turns.size() < (hopeful_ ? 2 : kExactTurns)) {
    turns.push_back(std::move(path));
  } else {
    widen(turns.back(), path);
  }
  open_.push_back(turns.back());
}

// Makes `wide` cover `other` too. Returns false if it did already.
bool Explorer::widen(Path& wide, const Path& other) {
  bool widened = false;
  const auto cover = [&](Value& value, const Value& another) {
    if (!value.bits || value.bits == another.bits) return;
    value.bits.reset();
    widened = true;
  };
  for (size_t i = 0; i < wide.x.size(); ++i) cover(wide.x[i], other.x[i]);
  for (const auto& entry : other.stored)
    wide.stored.emplace(entry.first, private_word(wide, entry.first));
  for (auto& [address, value] : wide.stored) cover(value, private_word(other, address));
  return widened;
}

Site Explorer::site(uint32_t pc, uint32_t stack) const {
  const uint32_t word = core_.instruction_at(pc).value_or(0);
  return {tile_.place(),
          id_,
          pc,
          chip_.now(),
          riscv::disassemble(word, pc, chip_.description().generation),
          stack};
}

std::optional<EndlessLoop::Poll> Explorer::commonest_poll() const {
  const Load* poll = nullptr;
  for (const Load& candidate : std::span(loads_).subspan(1)) {
    if (candidate.branches >= (poll != nullptr ? poll->branches : 1)) poll = &candidate;
  }
  if (poll == nullptr) return std::nullopt;
  return EndlessLoop::Poll{site(poll->pc, poll->stack), poll->word, poll->of_csr};
}

}  // namespace tensim::exploring
