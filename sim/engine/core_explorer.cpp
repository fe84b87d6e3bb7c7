// An abstract interpreter: a register holds a known value or any. Values that differ from one turn
// of a loop to the next, such as counters, become any, and a branch on those goes both ways.
#include "sim/engine/core_explorer.hpp"

#include "models/chip/chip.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/disassembler.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim {
namespace {

using riscv::Decoded;
using riscv::Format;
using riscv::Op;

struct Value {
  std::optional<uint32_t> bits;
  uint32_t load = 0;  // The index in `loads_` of the shared word that it comes from, or 0.
};

struct Path {
  uint32_t pc = 0;
  uint32_t stack = 0;
  std::array<Value, 32> x{};
  std::map<uint32_t, Value> stored;  // Local RAM and NoC command buffers, by word.
};

struct Load {
  uint32_t pc = 0;
  uint32_t stack = 0;
  WordValue word;
  unsigned branches = 0;  // That it has decided.
};

class Explorer {
 public:
  // A hopeful explorer skips what it cannot follow, and lets every test of shared state go both
  // ways.
  Explorer(Chip& chip, GridPoint place, CoreId id, PossibleWords& words, bool hopeful)
      : chip_(chip),
        tile_(chip.tile(place)),
        core_(tile_.core(id)),
        id_(id),
        words_(words),
        hopeful_(hopeful) {}

  // False if it lost track of a path.
  bool explore();
  std::optional<EndlessLoop::Poll> commonest_poll() const;
  std::vector<Signal> signals;

 private:
  static constexpr unsigned kMaxSteps = 20000;
  static constexpr unsigned kMaxHopefulSteps = 4000;
  static constexpr size_t kExactTurns = 16;
  static constexpr uint32_t kMaxCopyBytes = 1024;

  bool step(Path path);
  bool branch(Path& path, const Decoded& instruction);
  bool jump(Path& path, const Decoded& instruction, std::optional<uint32_t> target);
  bool load(Path& path, const Decoded& instruction, std::optional<uint32_t> address);
  bool store(Path& path, uint32_t address, uint32_t bytes, Value value);
  bool send(const Path& path, const Niu& niu, uint32_t command_register);
  bool push(const Path& path, std::optional<uint32_t> word);
  bool go_on(Path path, unsigned rd = 0, Value value = {});
  void revisit(Path path);
  bool widen(Path& wide, const Path& other);
  Value private_word(const Path& path, uint32_t address);
  Site site(uint32_t pc, uint32_t stack) const;

  Chip& chip_;
  TensixTile& tile_;
  riscv::Core& core_;
  CoreId id_;
  PossibleWords& words_;
  bool hopeful_;
  std::vector<Path> open_;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Path>> loop_heads_;  // By pc and stack.
  std::vector<Load> loads_{1};
};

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
      return !writes && go_on(path, instruction.rd, {core_.steady_csr(*word >> 20, chip_.now())});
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

Value Explorer::private_word(const Path& path, uint32_t address) {
  const auto stored = path.stored.find(address);
  return stored != path.stored.end() ? stored->second : Value{tile_.peek(id_, address)};
}

bool Explorer::load(Path& path, const Decoded& instruction, std::optional<uint32_t> address) {
  if (!address) return hopeful_ && go_on(path, instruction.rd);
  *address &= -instruction.access_bytes();
  const uint32_t aligned = *address & ~3U;
  const bool atomic = instruction.format == Format::atomic;
  const auto extended = [&](std::optional<uint32_t> word) {
    if (word) word = riscv::extend_loaded(instruction, *word >> *address % 4 * 8);
    return word;
  };
  const auto take_shared = [&](std::optional<uint32_t> word) {
    const std::optional<uint32_t> value = extended(word);
    if (!value) return go_on(path, instruction.rd);
    auto known = std::find_if(loads_.begin() + 1, loads_.end(), [&](const Load& earlier) {
      return earlier.pc == path.pc && earlier.word.address == *address;
    });
    if (known == loads_.end())
      known = loads_.insert(known, {path.pc, path.stack, {*address, *value}});
    return go_on(path, instruction.rd, {value, static_cast<uint32_t>(known - loads_.begin())});
  };

  if (aligned < chip_.description().l1_bytes) {
    const std::optional<uint32_t> operand = path.x[instruction.rs2].bits;
    for (const std::optional<uint32_t> word : words_.values(tile_.place(), aligned)) {
      take_shared(word);
      if (!atomic) continue;
      std::optional<uint32_t> result;
      if (word && operand) result = riscv::compute(instruction.op, *word, *operand);
      store(path, aligned, 4, {result});
    }
    return true;
  }
  if (atomic) return false;
  if (core_.is_local(aligned)) {
    const Value word = private_word(path, aligned);
    return go_on(path, instruction.rd, {extended(word.bits), word.load});
  }
  const bool of_noc = aligned >= map::kNocRegisters && aligned < map::kStreamRegisters;
  const bool of_clock = aligned >= map::kWallClockLow && aligned <= map::kWallClockHighLatched;
  if (of_clock || (of_noc && words_.noc_in_use())) return take_shared({});
  const std::optional<uint32_t> word = tile_.peek(id_, aligned);
  return (word || hopeful_) && take_shared(word);
}

bool Explorer::store(Path& path, uint32_t address, uint32_t bytes, Value value) {
  if (core_.is_local(address)) {
    const std::optional<uint32_t> old = private_word(path, address & ~3U).bits;
    if (bytes < 4) value.bits = with_bytes(old, address, bytes, value.bits);
    path.stored[address & ~3U] = value;
    return true;
  }
  if (address >= map::kNocRegisters && address < map::kStreamRegisters) {
    const Niu& niu = tile_.niu(bits(address, 16, 1));
    const std::optional<uint32_t> command = niu.command_register_for(address);
    if (!command || bytes != 4) return false;
    if (!hopeful_ && !words_.claim_command_buffer(tile_.place(), *command, id_)) return false;
    if (address == *command) return send(path, niu, address);
    path.stored[address] = value;
    return true;
  }
  if (address == map::kInstructionPush) return push(path, value.bits);
  if (hopeful_) {
    const bool takes = address - map::kSemaphores < 4 * kSemaphoreCount && value.bits == 1U;
    signals.push_back({site(path.pc, path.stack), tile_.place(), address, bytes, takes});
    return true;
  }
  if (address >= chip_.description().l1_bytes)
    return is_trisc(id_) && (address == map::kTensixSync || address == map::kMopSync);
  words_.allow(tile_.place(), address, bytes, value.bits);
  return true;
}

bool Explorer::push(const Path& path, std::optional<uint32_t> word) {
  if (hopeful_ && word)
    std::ranges::copy(signals_of(*word, site(path.pc, path.stack)), std::back_inserter(signals));
  return hopeful_;
}

bool Explorer::send(const Path& path, const Niu& niu, uint32_t command_register) {
  std::map<uint32_t, uint32_t> fields;
  for (const auto& [address, value] : path.stored) {
    if (address >> 16 != command_register >> 16 ||
        niu.command_register_for(address) != command_register)
      continue;
    if (!value.bits && !hopeful_) return false;
    if (value.bits) fields[address] = *value.bits;
  }
  Request request;
  try {
    request = niu.preview(command_register, fields);
  } catch (const Fault&) {
    return false;
  }
  const Packet& packet = request.packet;
  const bool reads = packet.kind == Packet::Kind::read;
  const NocAddress to = reads ? packet.reply_to.value() : packet.to;
  if (hopeful_) {
    signals.push_back(
        {site(path.pc, path.stack), to.place, to.address, std::max(packet.length, 4U)});
    if (packet.multicast) signals.back().target.reset();
    return true;
  }

  if ((!reads && !request.from) || packet.multicast || packet.byte_enables ||
      packet.header_copy_address)
    return false;
  const NocAddress from = reads ? packet.to : NocAddress{tile_.place(), request.from.value()};
  const auto is_l1 = [this](NocAddress at) {
    return chip_.floorplan().kind_at(at.place) == TileKind::tensix &&
           at.address < kFirstRegisterAddress;
  };
  if (!is_l1(to) || !(is_l1(from) || chip_.floorplan().kind_at(from.place) == TileKind::dram) ||
      (to.address | packet.length) % 4 != 0 || packet.length > kMaxCopyBytes) {
    return false;
  }
  for (uint32_t offset = 0; offset < packet.length; offset += 4) {
    for (const std::optional<uint32_t> word : words_.values(from.place, from.address + offset))
      words_.allow(to.place, to.address + offset, 4, word);
  }
  return true;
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
  return EndlessLoop::Poll{site(poll->pc, poll->stack), poll->word};
}

}  // namespace

std::optional<EndlessLoop> confine(Chip& chip, GridPoint place, CoreId core, PossibleWords& words) {
  Explorer explorer(chip, place, core, words, false);
  if (!explorer.explore()) return std::nullopt;
  return EndlessLoop{explorer.commonest_poll()};
}

std::vector<Signal> signals_of(uint32_t instruction, const Site& site) {
  const isa::Opcode opcode = isa::opcode_of(instruction);
  if (opcode == isa::Opcode::STOREREG)
    return {{site, site.tile, map::kLocalRam + 4 * isa::STOREREG{instruction}.reg_addr()}};
  std::vector<Signal> signals;
  if (opcode != isa::Opcode::SEMPOST && opcode != isa::Opcode::SEMGET) return signals;
  for (unsigned index = 0; index < kSemaphoreCount; ++index) {
    if (bit(isa::SEMINIT{instruction}.semaphores(), index))
      signals.push_back(
          {site, site.tile, map::kSemaphores + 4 * index, 4, opcode == isa::Opcode::SEMGET});
  }
  return signals;
}

std::vector<Signal> foresee(Chip& chip, GridPoint place, CoreId core) {
  PossibleWords words(chip);
  Explorer explorer(chip, place, core, words, true);
  explorer.explore();
  return explorer.signals;
}

}  // namespace tensim
