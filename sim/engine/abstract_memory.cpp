// The explorer's loads, stores and NoC requests.
#include "models/isa/memory_map.hpp"
#include "models/riscv/integer_ops.hpp"
#include "sim/engine/abstract_core.hpp"

namespace tensim::exploring {
namespace {

// Every register but an interface unit's identifiers and configuration.
bool changes_with_traffic(const Niu& niu, uint32_t address) {
  const bool identifies = niu.command_register_for(address - 4) == address - 4 ||
                          niu.command_register_for(address - 8) == address - 8;
  return !identifies && address % Niu::kRegisterBytes >> 8 != 1;
}

}  // namespace

Value Explorer::private_word(const Path& path, uint32_t address) {
  const auto stored = path.stored.find(address);
  return stored != path.stored.end() ? stored->second : Value{tile_.peek(id_, address)};
}

Value Explorer::read_from(const Path& path, WordValue word, bool of_csr) {
  auto known = std::find_if(loads_.begin() + 1, loads_.end(), [&](const Load& earlier) {
    return earlier.pc == path.pc && earlier.word.address == word.address;
  });
  if (known == loads_.end()) known = loads_.insert(known, {path.pc, path.stack, word, of_csr});
  return {word.value, static_cast<uint32_t>(known - loads_.begin())};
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
    return go_on(path, instruction.rd,
                 value ? read_from(path, {*address, *value}, false) : Value());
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
  if (of_clock || (of_noc && words_.noc_in_use() && changes_with_traffic(tile_.niu(0), aligned)))
    return take_shared({});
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
  const Packet& packet = *request.packet;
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

}  // namespace tensim::exploring
