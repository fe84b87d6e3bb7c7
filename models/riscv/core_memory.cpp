// A core's loads, stores and atomics.
#include "models/isa/instructions.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {
namespace {

uint32_t read_bytes(const uint8_t* memory, uint32_t address) {
  return load_as<uint32_t>(memory + (address & ~3U)) >> address % 4 * 8;
}

}  // namespace

// The hardware rounds a misaligned address down.
uint32_t Core::address_of(const Decoded& instruction) const {
  return (state_->x[instruction.rs1] + instruction.immediate) & -instruction.access_bytes();
}

BusAccess Core::access_of(const Decoded& instruction) const {
  return {id_, state_->pc, address_of(instruction), instruction.access_bytes(), calls.current()};
}

uint32_t Core::store_merge_cycles() const {
  return traits_.merges_stores ? state_->csrs.store_merge_cycles() : 0;
}

void Core::set_register(unsigned number, uint32_t value) {
  if (number < 32) {
    state_->x[number] = value;
  } else {
    state_->float_unit.f[number - 32] = value;
    state_->spin.forget();
  }
}

// A turn of a loop that has to wait here takes longer than the next will.
Cycle Core::await_local_ram() {
  state_->spin.forget();
  return state_->local_ram_ready_at;
}

// A slow fetch or a busy L1 bank, where it can be seen: before an access that leaves the core. A
// loop that may be parked keeps exact time, since the fast scheduler skips its turns.
Cycle Core::await_jitter(Cycle now) {
  State& state = *state_;
  if (!jitter_.on() || state.spin.on_trial() || state.spin.proven() ||
      std::exchange(state.jittered_instruction, instructions_) == instructions_) {
    return now;
  }
  state.scoreboard.hold_until(now + jitter_.delay());
  return state.scoreboard.stage_free_at();
}

Cycle Core::execute_load(const Decoded& instruction, Cycle now) {
  State& state = *state_;
  const BusAccess access = access_of(instruction);
  if (is_local(access.address)) {
    if (now < state.local_ram_ready_at) return await_local_ram();
    set_register(instruction.rd, extend_loaded(instruction, read_local(access.address)));
    return complete(instruction, now + parameters_.load_latency_local, now + 1);
  }

  if (const Stall stall = state.csrs.loads_wait_for_stores()
                              ? stores.drained()
                              : stores.clear_of(access.address, access.bytes))
    return stall.retry(*this, now);
  if (now < state.scoreboard.load_slot_at()) return state.scoreboard.load_slot_at();
  if (state.waiting_load && state.csrs.is_strongly_ordered()) return kNever;
  if (const Cycle turn = await_jitter(now); turn > now) return turn;
  return access.address < l1_bytes_.size() ? load_from_l1(instruction, access, now)
                                           : load_from_bus(instruction, access, now);
}

uint32_t Core::read_local(uint32_t address) const {
  return local_ram_[(address - map::kLocalRam) / 4] >> address % 4 * 8;
}

// A polling loop may well save the same return address on every turn.
void Core::write_local(uint32_t address, unsigned bytes, uint32_t value) {
  if (change_local(address, bytes, value)) state_->spin.forget();
}

bool Core::change_local(uint32_t address, unsigned bytes, uint32_t value) {
  uint32_t& word = local_ram_[(address - map::kLocalRam) / 4];
  const uint32_t shift = address % 4 * 8;
  const uint32_t mask = ~0U >> (32 - 8 * bytes) << shift;
  const uint32_t changed = (word ^ value << shift) & mask;
  state_->fetch_unit.journal.write(word, word ^ changed);
  return changed != 0;
}

uint32_t Core::hits_per_flush() const {
  return state_->csrs.flushes_data_periodically() ? parameters_.data_cache_hits_per_flush : 0;
}

DataCache::Read Core::read_l1(uint32_t address) {
  const CsrFile& csrs = state_->csrs;
  if (!data_cache.exists() || !csrs.caches_data())
    return {read_bytes(l1_bytes_.data(), address & ~3U), false};
  if (csrs.is_strongly_ordered()) data_cache.flush();
  return data_cache.read(l1_bytes_.data(), address, hits_per_flush());
}

[[gnu::noinline]] void Core::announce_load(const BusAccess& access, uint32_t word,
                                           bool auto_synced) const {
  const bool stale = access.address < l1_bytes_.size() &&
                     word != read_bytes(l1_bytes_.data(), access.address & ~3U);
  observer_->on(
      event::CoreLoad{access,
                      word,
                      state_->x,
                      l1_bytes_,
                      {reinterpret_cast<const uint8_t*>(local_ram_.data()), local_ram_bytes_},
                      stale,
                      state_->csrs.flushes_data_periodically(),
                      auto_synced});
}

[[gnu::noinline]] Cycle Core::load_from_l1(const Decoded& instruction, const BusAccess& access,
                                           Cycle now) {
  State& state = *state_;
  l1->claims().before_read(access.address & -kLineBytes, kLineBytes);
  const DataCache::Read read = read_l1(access.address);
  if (observer_ != nullptr) announce_load(access, read.word);
  const uint32_t value = extend_loaded(instruction, read.word >> access.address % 4 * 8);
  if (state.spin.on_trial()) {
    l1->watch(access.address, *this);
    state.spin.note_load(access.pc, access.caller, access.address, value);
  }
  set_register(instruction.rd, value);
  return complete(instruction, state.scoreboard.book_l1_load(read.hit, now, parameters_), now + 1);
}

Cycle Core::load_from_bus(const Decoded& instruction, const BusAccess& access, Cycle now) {
  State& state = *state_;
  if (state.waiting_load) return kNever;
  const BusReply reply = rarely(loan_.is_repeated) ? repeat_early_load() : bus->load(access, now);
  if (reply.stable_until == nullptr) state.spin.forget();
  if (reply.stall) {
    state.waiting_load = {instruction, access, reply.stall.reason};
    return complete(instruction, kNever, now + 1);
  }
  if (observer_ != nullptr) announce_load(access, reply.word, reply.auto_synced);
  const uint32_t value = extend_loaded(instruction, reply.word >> access.address % 4 * 8);
  if (state.spin.on_trial()) {
    reply.stable_until->add(*this);
    state.spin.note_load(access.pc, access.caller, access.address, value);
  }
  set_register(instruction.rd, value);
  if (reply.stable_until != nullptr && branches_back_to(access.pc) &&
      state.scoreboard.all_retired_at() <= now)
    park_if_polling(instruction, access, reply, value, now);
  return complete(instruction, state.scoreboard.book_load(now, reply.latency), now + 1);
}

Cycle Core::retry_waiting_load(State::WaitingLoad& load, Cycle now) {
  const BusReply reply = bus->load(load.access, now);
  if (reply.stall) {
    load.reason = reply.stall.reason;
    return reply.stall.retry(*this, now);
  }
  if (observer_ != nullptr) announce_load(load.access, reply.word, reply.auto_synced);
  if (state_->scoreboard.complete_waiting_load(load.instruction.rd, now + reply.latency)) {
    set_register(load.instruction.rd,
                 extend_loaded(load.instruction, reply.word >> load.access.address % 4 * 8));
    if (tape_ != nullptr && load.instruction.kind == Kind::load) trace_result(load.instruction.rd);
  }
  state_->waiting_load.reset();
  return kNever;
}

Cycle Core::execute_store(const Decoded& instruction, const BusAccess& access, uint32_t value,
                          Cycle now) {
  State& state = *state_;
  if (is_local(access.address)) {
    if (now < state.local_ram_ready_at) return await_local_ram();
    write_local(access.address, access.bytes, value);
    return complete(instruction, now + 1, now + 1);
  }

  if (const Cycle turn = await_turn_to_store(now); turn > now) return turn;
  // A push passes straight through an empty queue.
  const bool pushed =
      access.address == map::kInstructionPush && stores.empty() && !bus->store(access, value, now);
  if (!pushed) {
    if (const Stall stall = stores.room()) return stall.retry(*this, now);
    stores.add(access, value, store_merge_cycles(), now);
  }
  return complete(instruction, now + 1, now + 1);
}

// Returns `now` unless an earlier access holds this store back. It must not change what a waiting
// load of configuration or a GPR is about to read.
Cycle Core::await_turn_to_store(Cycle now) {
  State& state = *state_;
  state.spin.forget();
  if (const Cycle turn = await_jitter(now); turn > now) return turn;
  if (state.csrs.is_strongly_ordered()) return await_quiet_memory(now);
  if (!state.waiting_load) [[likely]]
    return now;
  const StallReason reason = state.waiting_load->reason;
  return reason == StallReason::register_store || reason == StallReason::auto_sync ? kNever : now;
}

// A TRISC fuses neighbouring words into one instruction.
Cycle Core::execute_inline_words(const Decoded& instruction, Cycle now) {
  State& state = *state_;
  if (const Cycle turn = await_turn_to_store(now); turn > now) return turn;
  const uint32_t width =
      is_trisc(id_) && state.csrs.fuses_inline_words() ? parameters_.fusion_width : 1;
  std::array<uint32_t, 4> words = {instruction.immediate};
  uint32_t count = 1;
  for (; count < width; ++count) {
    const std::optional<uint32_t> next = instruction_at(state.pc + 4 * count);
    if (!next || !isa::is_inline_word(*next)) break;
    words[count] = isa::from_inline_word(*next);
  }

  const BusAccess access{id_, state.pc, map::kInstructionPush, 4, calls.current()};
  if (!stores.empty() || bus->push(access, {words.data(), count})) {
    if (const Stall stall = stores.room()) return stall.retry(*this, now);
    stores.add_push(access, {words.data(), count});
  }
  state.pc += 4 * (count - 1);
  return complete(instruction, now + 1, now + 1);
}

// Returns `now` once earlier stores have left and earlier loads have an answer.
Cycle Core::await_quiet_memory(Cycle now) {
  if (const Stall stall = stores.drained()) return stall.retry(*this, now);
  return state_->waiting_load ? kNever : now;
}

// An atomic orders like a fence. It stays in the execute stage until it has reached L1.
Cycle Core::execute_atomic(const Decoded& instruction, Cycle now) {
  State& state = *state_;
  state.spin.forget();
  if (const Cycle quiet = await_quiet_memory(now); quiet > now) return quiet;
  if (const std::optional<uint32_t> old = stores.take_atomic_result()) {
    state.x[instruction.rd] = *old;
    return complete(instruction, now - 1 + parameters_.atomic_latency, now + 1);
  }
  const BusAccess access = access_of(instruction);
  if (access.address >= l1_bytes_.size()) throw_undefined("an atomic outside L1");
  data_cache.flush();
  stores.add_atomic(access, instruction.op, state.x[instruction.rs2]);
  return now + 1;
}

uint32_t Core::load(uint32_t address, unsigned bytes) {
  if (!is_local(address) && address >= l1_bytes_.size()) {
    throw_not_modelled("a vector load from outside L1 and local RAM");
  }
  l1->claims().before_read(address & -kLineBytes, kLineBytes);
  const uint32_t raw = is_local(address)
                           ? read_bytes(local_bytes().data(), address - map::kLocalRam)
                           : read_l1(address).word >> address % 4 * 8;
  if (observer_ != nullptr && !is_local(address))
    announce_load({id_, state_->pc, address, bytes, calls.current()},
                  read_bytes(l1_bytes_.data(), address & ~3U));
  return raw & ~0U >> (32 - 8 * bytes);
}

void Core::store(uint32_t address, unsigned bytes, uint32_t value) {
  if (is_local(address)) {
    std::memcpy(&local_bytes()[address - map::kLocalRam], &value, bytes);
  } else {
    stores.add({id_, state_->pc, address, bytes, calls.current()}, value, store_merge_cycles(),
               current_cycle());
  }
}

}  // namespace tensim::riscv
