#include "models/tile/tile_bus.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"
#include "models/steady/control_state.hpp"
#include "models/tensix/frontend/thread_status.hpp"
#include "models/tensix/sync/stream_registers.hpp"
#include "models/tile/dest_window.hpp"

namespace tensim {
namespace {

using riscv::BusAccess;
using riscv::BusReply;

constexpr uint32_t kMopConfigWords = 9;

[[noreturn]] void throw_no_access(const BusAccess& access, const char* verb) {
  throw_undefined(
      fmt::format("{} cannot {} address {:#x}", name_of(access.core), verb, access.address));
}

unsigned semaphore_at(uint32_t address) {
  return (address - map::kSemaphores) / 4 % kSemaphoreCount;
}
unsigned mailbox_peer_at(uint32_t address) {
  return (address - map::kMailboxes) / map::kMailboxStride;
}

}  // namespace

TileBus::TileBus(const sc_core::sc_module_name& name, const RiscvParameters& parameters,
                 Coprocessor& tensix, TileRegisters& registers, const DebugRegisters& debug,
                 sc_core::sc_vector<riscv::Core>& cores)
    : sc_module(name),
      parameters_(parameters),
      traits_(riscv::core_traits_of(tensix.config.state().chip)),
      config_window_(tensix.config.state().chip),
      tensix_(tensix),
      registers_(registers),
      debug_(debug),
      cores_(cores),
      mailboxes_(parameters.mailbox_depth) {
  tensix.sync_unit.watchpoint_of_register = [&registers](uint32_t address) {
    return registers.watchpoint(address);
  };
}

riscv::InstructionRam* TileBus::instruction_ram(CoreId core) {
  const bool has_one = core == CoreId::ncrisc && traits_.ncrisc_has_instruction_ram;
  return has_one ? &tensix_.mover.instruction_ram : nullptr;
}

TileBus::Region TileBus::region_of(const BusAccess& access) const {
  const auto within = [&](uint32_t base, uint32_t size) { return access.address - base < size; };
  const bool trisc = is_trisc(access.core);
  if (within(map::kNocRegisters, map::kMopConfig - map::kNocRegisters)) return Region::registers;
  if (access.core != CoreId::ncrisc) {
    const uint32_t threads_seen = trisc ? 1 : kThreads;
    if (within(map::kInstructionPush, threads_seen * map::kThreadStride)) return Region::push;
    if (within(map::kPcBuffer, threads_seen * map::kThreadStride)) return Region::pc_buffer;
    if (within(map::kConfig, config_window_.bytes())) return Region::config;
    if (within(map::kGprs, threads_seen * 4 * kGprsPerThread)) return Region::gprs;
    if (within(map::kMailboxes, Mailboxes::kPeers * map::kMailboxStride)) return Region::mailbox;
  } else if (traits_.ncrisc_has_instruction_ram &&
             within(riscv::InstructionRam::kBase, riscv::InstructionRam::kBytes)) {
    return Region::instruction_ram;
  }
  if (within(map::kTdmaRegisters, map::kControlRegisters - map::kTdmaRegisters))
    return Region::tdma;
  if (trisc && within(map::kMopConfig, 4 * kMopConfigWords)) return Region::mop_config;
  if (trisc && traits_.sees_dest && within(map::kDestWindow, DestWindowAccess::kWindowBytes))
    return Region::dest;
  if (within(map::kLocalRamAliases, kCores * map::kLocalRamAliasStride)) {
    if (!traits_.sees_local_ram_aliases) throw_no_access(access, "reach");
    return Region::local_ram_alias;
  }
  return Region::registers;
}

bool TileBus::can_tape(const BusAccess& access) const {
  // A store may still be in its queue, so region_of() must not fault here.
  if (access.address < map::kMopConfig) return false;
  const Region region = region_of(access);
  return region != Region::registers && region != Region::dest && region != Region::instruction_ram;
}

void TileBus::list_state(ControlState& state) const {
  const auto list = [&state](const WordQueue& queue) {
    state.same(queue.words(), queue.watchpoint.watchers());
  };
  for (unsigned from = 0; from < Mailboxes::kPeers; ++from) {
    for (unsigned to = 0; to < Mailboxes::kPeers; ++to) list(mailboxes_.queue(from, to));
  }
  for (const PcBuffer& buffer : pc_buffers_) {
    list(buffer.queue);
    state.same(buffer.reader_waits);
  }
}

// A TRISC reaches its own thread; core B picks one by address.
unsigned TileBus::thread_addressed(const BusAccess& access, uint32_t base) {
  return is_trisc(access.core) ? thread_of(access.core)
                               : (access.address - base) / map::kThreadStride;
}

RegisterStore TileBus::gpr_addressed(const BusAccess& access) {
  const uint32_t index = (access.address - map::kGprs) / 4;
  const unsigned thread = is_trisc(access.core) ? thread_of(access.core) : index / kGprsPerThread;
  return {access.core, RegisterStore::Target::gpr, thread, index % kGprsPerThread};
}

riscv::Core* TileBus::aliased_core(uint64_t address) {
  for (unsigned core = 0; core < kCores; ++core) {
    if (address - map::kLocalRamAlias[core] < map::kLocalRamAliasStride) return &cores_[core];
  }
  return nullptr;
}

BusReply TileBus::load(const BusAccess& access, Cycle now) {
  const uint32_t address = access.address & ~3U;
  switch (const Region region = region_of(access)) {
    case Region::registers:
      debug_.check_load_by_core(address);
      return {{},
              registers_.read_register(address, now),
              parameters_.load_latency_control,
              registers_.watchpoint(address)};
    case Region::dest: {
      const DestWindowAccess window(access, tensix_.config.state());
      const Stall stall = window.admitted(tensix_.dest, now);
      if (observer_ != nullptr && !stall)
        observer_->on(event::CoreDestAccess{access, window.row(), event::Use::read});
      return {stall, window.load(tensix_.dest), parameters_.load_latency_control};
    }
    case Region::local_ram_alias:
      return {{},
              aliased_core(address)->read_local_word(address),
              parameters_.load_latency_local_alias};
    case Region::tdma:
    case Region::gprs:
    case Region::config: return load_from_tensix(access, region, now);
    case Region::mailbox: return load_mailbox(access);
    case Region::pc_buffer:
      if (is_trisc(access.core)) return load_from_trisc_page(access, now);
      return {await_idle_trisc(thread_addressed(access, map::kPcBuffer), now), 0,
              parameters_.load_latency_sync};
    default: throw_no_access(access, "read");
  }
}

// What Auto TTSync takes a TRISC's access to touch.
Resources TileBus::resources_of(const BusAccess& access, Region region) const {
  if (region != Region::config) return region == Region::gprs ? AutoSync::kGprs : AutoSync::kTdma;
  const AutoSync& table = tensix_.threads[thread_of(access.core)].auto_sync();
  const ConfigState& state = tensix_.config.state();
  const ConfigWindow::Place place = config_window_.place_of(access.address - map::kConfig);
  if (place.of_thread) return table.thread_word(state, place.owner, place.word);
  return place.owner == ConfigWindow::kBothBanks ? table.shared_word(state)
                                                 : table.bank_word(state, place.owner, place.word);
}

BusReply TileBus::load_from_tensix(const BusAccess& access, Region region, Cycle now) {
  if (const Stall stall = tensix_.config_unit.stores_landed(access.core)) return {stall};
  if (is_trisc(access.core)) {
    TensixThread& thread = tensix_.threads[thread_of(access.core)];
    if (const Stall stall = thread.clear_to_access(resources_of(access, region), false, now))
      return {stall};
  }
  if (region == Region::tdma) {
    return {
        {},
        tensix_.mover.read_for(access.core, access.address & ~3U),
        traits_.tdma_is_near ? parameters_.load_latency_config : parameters_.load_latency_control,
        tensix_.mover.watchpoint(access.address & ~3U)};
  }
  if (region == Region::gprs) {
    const RegisterStore gpr = gpr_addressed(access);
    return {{},
            tensix_.gprs.read(gpr.owner, gpr.index),
            parameters_.load_latency_config,
            &tensix_.gprs.watchpoint(),
            is_auto_synced(access, region)};
  }
  const uint32_t word = ConfigWindow::read(tensix_.config.state(),
                                           config_window_.place_of(access.address - map::kConfig));
  return {{},
          word,
          parameters_.load_latency_config,
          &tensix_.config.watchpoint(),
          is_auto_synced(access, region)};
}

// Offset 0 waits for a word and takes it; offset 4 tells whether there is one.
BusReply TileBus::load_mailbox(const BusAccess& access) {
  const unsigned sender = mailbox_peer_at(access.address);
  WordQueue& queue = mailboxes_.queue(sender, index_of(access.core));
  if (bit(access.address, 2))
    return {{}, queue.size() > 0 ? 1U : 0U, parameters_.load_latency_sync, &queue.watchpoint};
  if (queue.size() == 0) return {{StallReason::mailbox_empty, &queue.changed}};
  return {{}, mailboxes_.receive(sender, index_of(access.core)), parameters_.load_latency_sync};
}

// A TRISC's PC buffer, tensix_sync, mop_sync and the semaphores.
BusReply TileBus::load_from_trisc_page(const BusAccess& access, Cycle now) {
  const unsigned thread = thread_of(access.core);
  const uint32_t latency = parameters_.load_latency_sync;
  if (access.address >= map::kSemaphores) {
    const unsigned index = semaphore_at(access.address);
    return {{},
            tensix_.sync_unit.semaphore_value(index),
            latency,
            &tensix_.sync_unit.watchpoint(index)};
  }
  switch (access.address & ~3U) {
    case map::kTensixSync: return {tensix_.threads[thread].drained(now), 0, latency};
    case map::kMopSync: return {tensix_.threads[thread].mops_expanded(), 0, latency};
    case map::kPcBuffer: {
      PcBuffer& buffer = pc_buffers_[thread];
      const bool is_empty = buffer.queue.size() == 0;
      if (std::exchange(buffer.reader_waits, is_empty) != is_empty) buffer.queue.changed.wake_all();
      if (is_empty) return {{StallReason::pc_buffer_empty, &buffer.queue.changed}};
      return {{}, buffer.queue.pop(), latency};
    }
    default: throw_no_access(access, "read");
  }
}

// Core B's read of a PC buffer is a barrier: the TRISC has run out of work, and so has its thread.
Stall TileBus::await_idle_trisc(unsigned thread, Cycle now) {
  PcBuffer& buffer = pc_buffers_[thread];
  if (buffer.queue.size() > 0 || !buffer.reader_waits)
    return {StallReason::pc_buffer_barrier, &buffer.queue.changed};
  return tensix_.threads[thread].drained(now);
}

Stall TileBus::store(const BusAccess& access, uint32_t value, Cycle now) {
  const Region region = region_of(access);
  if (access.bytes != 4 && region != Region::local_ram_alias && region != Region::dest) {
    throw_undefined(fmt::format("a store of less than a word to address {:#x}", access.address));
  }
  switch (region) {
    case Region::push: return push(access, {&value, 1});
    case Region::registers:
      // Nothing answers further up, where an observer would take this for a store to Tensix.
      if (access.address < map::kMopConfig) announced({}, access, value);
      registers_.write_register(access.address, value);
      return {};
    case Region::dest: {
      const DestWindowAccess window(access, tensix_.config.state());
      const Stall stall = window.admitted(tensix_.dest, now);
      if (!stall) window.store(tensix_.dest, value);
      if (observer_ != nullptr && !stall)
        observer_->on(event::CoreDestAccess{access, window.row(), event::Use::write});
      return stall;
    }
    case Region::instruction_ram: return {};  // The hardware drops it.
    case Region::local_ram_alias:
      aliased_core(access.address)->write_local_ram(access.address, bytes_of(value, access.bytes));
      return {};
    case Region::mop_config: {
      const uint32_t old = tensix_.threads[thread_of(access.core)].write_mop_config(
          (access.address - map::kMopConfig) / 4, value);
      if (observer_ != nullptr) observer_->on(event::CoreStore{access, value, old, value != old});
      return {};
    }
    case Region::tdma:
    case Region::gprs:
    case Region::config: return store_to_tensix(access, region, value, now);
    case Region::mailbox:
      return announced(
          mailboxes_.try_send(index_of(access.core), mailbox_peer_at(access.address), value),
          access, value);
    default: return announced(store_to_pc_buffer_page(access, value, now), access, value);
  }
}

Stall TileBus::announced(Stall stall, const BusAccess& access, uint32_t value) const {
  if (observer_ != nullptr && !stall) observer_->on(event::CoreStore{access, value, 0});
  return stall;
}

bool TileBus::is_auto_synced(const BusAccess& access, Region region) const {
  return observer_ != nullptr && is_trisc(access.core) &&
         tensix_.threads[thread_of(access.core)].auto_sync().tracks(tensix_.config.state(),
                                                                    resources_of(access, region));
}

Stall TileBus::push(const BusAccess& access, std::span<const uint32_t> words) {
  if (access.core == CoreId::ncrisc) throw_undefined("ncrisc cannot push Tensix instructions");
  return tensix_.threads[thread_addressed(access, map::kInstructionPush)].try_push(
      words, access.core, access.pc, access.caller);
}

RegisterStore TileBus::register_addressed(const BusAccess& access, Region region) const {
  using Target = RegisterStore::Target;
  if (region == Region::gprs) return gpr_addressed(access);
  const ConfigWindow::Place place = config_window_.place_of(access.address - map::kConfig);
  if (place.of_thread) throw_no_access(access, "write");
  return {access.core, place.owner == ConfigWindow::kBothBanks ? Target::both_banks : Target::bank,
          place.owner, place.word};
}

Stall TileBus::store_to_tensix(const BusAccess& access, Region region, uint32_t value, Cycle now) {
  TensixThread* thread = is_trisc(access.core) ? &tensix_.threads[thread_of(access.core)] : nullptr;
  const Resources resources = thread != nullptr ? resources_of(access, region) : 0;
  if (thread != nullptr) {
    if (const Stall stall = thread->clear_to_access(resources, true, now)) return stall;
  }
  if (region == Region::tdma)
    return announced(tensix_.mover.try_write_for(access.core, access.address, value), access,
                     value);

  RegisterStore store = register_addressed(access, region);
  store.value = value;
  store.arrival = now + parameters_.config_store_latency;
  const Stall stall = tensix_.config_unit.try_post(store);
  if (!stall && thread != nullptr) thread->note_posted_store(resources);
  if (observer_ != nullptr && !stall) {
    const uint32_t old =
        region == Region::gprs ? tensix_.gprs.read(store.owner, store.index) : ~value;
    observer_->on(
        event::CoreStore{access, value, old, value != old, false, is_auto_synced(access, region)});
  }
  return stall;
}

Stall TileBus::store_to_pc_buffer_page(const BusAccess& access, uint32_t value, Cycle now) {
  if (is_trisc(access.core)) {
    // An even value posts a semaphore and an odd one takes it. The words below them ignore stores.
    if (access.address < map::kSemaphores) return {};
    const Instruction store{.pc = access.pc, .core = access.core, .caller = access.caller};
    return tensix_.sync_unit.try_count(semaphore_at(access.address), !bit(value, 0), store, now);
  }
  WordQueue& queue = pc_buffers_[thread_addressed(access, map::kPcBuffer)].queue;
  if (queue.size() >= parameters_.pc_buffer_depth)
    return {StallReason::pc_buffer_full, &queue.changed};
  queue.push(value);
  return {};
}

// The queue status and the busy status show the core's own thread, and then all three together.
// Four streams' phases and their message counts follow.
uint32_t TileBus::read_status(CoreId core, unsigned index, Cycle now) {
  enum : unsigned { kQueues, kBusy, kPhases, kMessageCounts = kPhases + 4 };
  if (index >= kPhases) {
    const uint32_t source = tensix_.config.state().get(
        thread_of(core), cfg::STREAM_ID_TRISC_SEC0_BankSel, (index - kPhases) % 4);
    return registers_.read_register(
        stream::register_address(
            source, index < kMessageCounts ? stream::kCurrentPhase : stream::kMessagesReceived),
        now);
  }
  std::array<uint32_t, kThreads> kinds{};
  for (unsigned i = 0; i < kThreads; ++i) {
    TensixThread& thread = tensix_.threads[i];
    kinds[i] = thread.queue_status() | (index == kBusy ? thread.gate.backend_status(now) : 0);
  }
  const uint32_t all = kinds[0] | kinds[1] | kinds[2];
  const uint32_t own = is_trisc(core) ? kinds[thread_of(core)] : all;
  if (observer_ != nullptr && index == kBusy && own == 0 && is_trisc(core))
    observer_->on(event::ThreadSeenIdle{core});
  if (index == kBusy) return own | all << thread_status::kBits;
  const uint32_t any_lane = tensix_.sfpu.any_lane_enabled() ? 1U << thread_status::kBits : 0;
  return (own | any_lane) | (all | any_lane) << (thread_status::kBits + 2);
}

void TileBus::on_core_reset(CoreId core, bool held) {
  if (held && core != CoreId::ncrisc) mailboxes_.discard_sent_by(index_of(core));
  if (!is_trisc(core)) return;
  PcBuffer& buffer = pc_buffers_[thread_of(core)];
  buffer.reader_waits = false;
  if (held) {
    tensix_.threads[thread_of(core)].discard_unexpanded();
  } else {
    buffer.queue.clear();
  }
}

}  // namespace tensim
