#include "sim/check/node_checker.hpp"

#include "models/isa/memory_map.hpp"
#include "models/noc/packet.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"
#include "models/tile/config_window.hpp"

namespace tensim::check {
namespace {

enum class Region { l1, noc, streams, mop_config, gprs, sync_page, mailboxes, config, other };

Region region_of(uint32_t address) {
  if (address < kFirstRegisterAddress) return Region::l1;
  if (address >= map::kConfig) return Region::config;
  if (address >= map::kMailboxes) return Region::mailboxes;
  if (address >= map::kPcBuffer) return Region::sync_page;
  if (address >= map::kGprs) return Region::gprs;
  if (address >= map::kMopConfig) return Region::mop_config;
  if (address >= map::kStreamRegisters) return Region::streams;
  return address >= map::kNocRegisters ? Region::noc : Region::other;
}

// Stores to the other regions matter only as signals, which cannot be seen before they land.
CoreLane lane_for(Region region) {
  switch (region) {
    case Region::l1: return CoreLane::l1;
    case Region::gprs:
    case Region::config: return CoreLane::registers;
    case Region::sync_page: return CoreLane::semaphores;
    default: return CoreLane::started;
  }
}

}  // namespace

NodeChecker::NodeChecker(NodeId id, const Floorplan& floorplan, const Agenda& agenda,
                         HostOrder& host, const SamplingTable& sampling,
                         std::function<CounterBits()> look_at_counters)
    : node_(id, floorplan, agenda, host),
      memory_(node_, node_.has_cores),
      noc_(node_, memory_, registers_, &host),
      config_(node_, sampling),
      look_at_counters_(std::move(look_at_counters)) {}

void NodeChecker::on(const event::CoreReset& reset) {
  CoreOrder& core = node_.core(reset.core);
  const auto [writer, release] = registers_.last_writer();
  mailboxes_.reset(reset.core, reset.held);
  if (reset.held) {
    noc_.reset(reset.core);
    frontend_.reset(reset.core);
    core.land_all_stores();
    if (writer.actor == Actor::host) node_.host.learning().join(core.clock());
    if (writer.by_core() && writer.core != reset.core)
      node_.core(writer.core).learning().join(core.clock());
  } else {
    release.teach(core.learning());
    // A core takes far longer to start than a store to land.
    if (writer.by_core()) {
      for (const CoreLane region : {CoreLane::l1, CoreLane::registers})
        core.learning().raise(lane_of(writer.core, region), writer.time);
    }
    tested_.forget();
  }
  if (!is_trisc(reset.core)) return;
  if (!reset.held && running_triscs_ == 0) {
    node_.launched_at = node_.now();
    src_banks_.report_leftovers(node_.log);
    stale_.begin_kernel(look_at_counters_());
  }
  running_triscs_ ^= 1U << index_of(reset.core);
}

void NodeChecker::on(const event::CoreLoad& load) {
  const Region region = region_of(load.access.address);
  Act act = node_.load(load.access, lane_for(region));
  act.touch.auto_synced = load.auto_synced;
  switch (region) {
    case Region::l1: return memory_.load(act.touch, load, tested_(load, node_.chip));
    case Region::noc: return noc_.load_register(act.touch, load.access.address, load.word);
    case Region::streams:
      buffers_.load_register(load.access.core, load.access.address, load.word);
      return registers_.load(load);
    case Region::gprs: return gprs_.load(act, tested_(load, node_.chip));
    case Region::sync_page: return load_from_sync_page(load);
    case Region::mailboxes: return mailboxes_.receive(load);
    case Region::config: return load_config(act, load);
    default: return;
  }
}

void NodeChecker::load_from_sync_page(const event::CoreLoad& load) {
  const CoreId core = load.access.core;
  const uint32_t address = load.access.address & ~3U;
  if (!is_trisc(core) || address == map::kPcBuffer) return mailboxes_.read_pc_buffer(core, address);
  if (address == map::kTensixSync) return synchronise(core);
  if (address == map::kMopSync) return frontend_.synchronise(thread_of(core));
  semaphores_.load(load);
}

void NodeChecker::synchronise(CoreId trisc) {
  node_.synchronise(trisc, thread_of(trisc));
  frontend_.synchronise(thread_of(trisc));
}

void NodeChecker::load_config(const Act& act, const event::CoreLoad& load) {
  const auto place = ConfigWindow(node_.chip).place_of(load.access.address - map::kConfig);
  if (!place.of_thread && !tested_(load, node_.chip))
    config_.load(act, place.owner % ConfigWindow::kBothBanks, place.word);
}

void NodeChecker::on(const event::CoreStore& store) {
  const uint32_t address = store.access.address;
  const Region region = region_of(address);
  Act act = node_.store(store.access, lane_for(region));
  act.touch.auto_synced = store.auto_synced;
  switch (region) {
    case Region::l1:
      if (buffers_.any()) buffers_.access(act.touch, address, store.access.bytes, true);
      return memory_.store(act.touch, store);
    case Region::mop_config:
      if (store.changes) frontend_.store_mop_config(act);
      return stale_.store_mop_config(act.touch, store.word);
    case Region::gprs: return gprs_.store(act, store.changes);
    case Region::sync_page:
      if (!is_trisc(store.access.core)) return mailboxes_.write_pc_buffer(act.touch);
      if (address >= map::kSemaphores) semaphores_.store(act, store.word);
      return;
    case Region::mailboxes: return mailboxes_.send(act.touch);
    case Region::config: {
      const auto place = ConfigWindow(node_.chip).place_of(address - map::kConfig);
      for (unsigned bank = 0; bank < 2; ++bank) {
        if (place.owner == bank || place.owner == ConfigWindow::kBothBanks)
          write_config(act, bank, place.word, ~0U, store.word);
      }
      return;
    }
    default:
      if (region == Region::noc) noc_.store_register(act.touch, store.word);
      if (region == Region::streams) buffers_.store_register(act.touch, address, store.word);
      return registers_.store(act.touch, store.word);
  }
}

void NodeChecker::on(const event::HostAccess& access) {
  if (!node_.has_cores || access.address < kFirstRegisterAddress) return memory_.access(access);
  if (access.writes) {
    registers_.write({node_.touch_by(Actor::host), node_.host.clock()}, access.address,
                     std::nullopt);
  } else if (const auto released = registers_.released_at(access.address)) {
    node_.host.learning().join(*released);
  }
}

void NodeChecker::on(const event::Push& push) {
  CoreOrder& core = node_.core(push.instruction.core);
  core.note_push();
  node_.thread(push.instruction.thread).note_push(push.instruction, core.release());
  frontend_.push(push);
  stale_.push(push.instruction);
}

// The models look at some fields that cannot affect the instruction.
std::span<const ConfigReads::Bits> NodeChecker::relevant_reads(const event::Issue& issue) {
  using isa::Opcode;
  const uint32_t word = issue.instruction.word;
  const Opcode opcode = issue.instruction.opcode();
  if (opcode == Opcode::UNPACR && isa::UNPACR{word}.zero_write() != 0) return {};
  const bool accesses_dest =
      opcode == Opcode::SFPLOAD || opcode == Opcode::SFPSTORE || opcode == Opcode::SFPLOADMACRO;
  if (!accesses_dest || bits(word, 16, 4) == 0) return issue.reads.shared.all();
  // It names its own format.
  relevant_.clear();
  for (const ConfigReads::Bits& read : issue.reads.shared.all()) {
    const auto is = [&](cfg::Name name) {
      return read == ConfigReads::Bits{name.on(node_.chip).word, name.on(node_.chip).mask()};
    };
    if (!is(cfg::ALU_FORMAT_SPEC_REG1_SrcB) && !is(cfg::ALU_FORMAT_SPEC_REG_SrcB_val) &&
        !is(cfg::ALU_FORMAT_SPEC_REG_SrcB_override))
      relevant_.push_back(read);
  }
  return relevant_;
}

void NodeChecker::on(const event::Issue& issue) {
  using isa::Opcode;
  const Instruction& instruction = issue.instruction;
  const isa::Unit unit = isa::unit_of(instruction.word, instruction.chip);
  const ThreadLane lane = node_.unit_of(instruction);
  const Act act = node_.at_gate(instruction, lane);
  node_.note_issue(instruction, lane);
  frontend_.issue(instruction, act.touch.time);
  const std::span<const ConfigReads::Bits> reads = relevant_reads(issue);
  stale_.issue(act.touch, issue, reads);
  if (!reads.empty()) config_.use(act, issue.config_bank, reads);
  switch (unit) {
    case isa::Unit::sync: return semaphores_.issue(act);
    case isa::Unit::vector: return vector_.issue(act.touch, instruction.push_number);
    case isa::Unit::unpacker: return src_banks_.issue(act);
    case isa::Unit::config:
      if (instruction.opcode() == Opcode::RDCFG) {
        const ConfigReads::Bits word{isa::RDCFG{instruction.word}.cfg_reg(), ~0U};
        config_.use(act, issue.config_bank, {&word, 1});
      }
      return gprs_.issue(act);
    case isa::Unit::scalar:
      if (instruction.opcode() == Opcode::FLUSHDMA) {
        const uint32_t named = isa::FLUSHDMA{instruction.word}.flush_spec();
        node_.drain_for(node_.thread(instruction.thread).learning(), instruction,
                        named != 0 ? named : 0xF);
      }
      return gprs_.issue(act);
    default:
      if (const Opcode opcode = instruction.opcode(); opcode == Opcode::SETDVALID ||
                                                      opcode == Opcode::ZEROSRC ||
                                                      opcode == Opcode::CLEARDVALID) {
        src_banks_.issue(act);
      }
  }
}

void NodeChecker::on(const event::WaitMet& met) {
  const Instruction& wait = met.instruction;
  Clock& awaited = node_.thread(wait.thread).awaiting(wait);
  if (const uint32_t conditions = waiting::conditions_of(wait)) {
    node_.drain_for(awaited, wait, conditions);
    src_banks_.wait_met(wait, conditions, awaited);
  } else if (wait.opcode() == isa::Opcode::SEMWAIT) {
    semaphores_.wait_met(wait, awaited);
  }
}

void NodeChecker::write_config(const Act& act, unsigned bank, uint32_t word, uint32_t mask,
                               uint32_t value) {
  const cfg::Layout layout = cfg::layout_of(node_.chip);
  if (word >= layout.bank_words) return;
  config_.write(act, bank, word, mask, value);
  stale_.write_config(act.touch, bank, word, mask, value);
  if (mask != ~0U || word != cfg::STATE_RESET_EN.on(node_.chip).word) return;
  for (uint32_t cleared = 0; cleared < layout.first_global_word; ++cleared) {
    config_.write(act, bank, cleared, ~0U, 0);
    stale_.write_config(act.touch, bank, cleared, ~0U, 0);
  }
}

void NodeChecker::on(const event::ConfigWrite& write) {
  write_config(node_.at_gate(write.instruction), write.bank, write.word, write.mask, write.value);
}

void NodeChecker::on(const event::DestAccess& access) {
  constexpr unsigned kDestRowCounter = 2;
  const Act act = node_.in_unit(access.instruction);
  dest_.access(act, access.rows, &access.mapping, access.use);
  if (act.touch.unit() == ThreadLane::unpacker0) {
    stale_.unpack_to_dest(act.touch, access.rows.wide);
  } else if (act.touch.unit() != ThreadLane::packer && access.use != event::Use::clear) {
    stale_.use_row_counter(act.touch, kDestRowCounter);
  }
}

void NodeChecker::on(const event::CoreDestAccess& access) {
  dest_.access(access.use == event::Use::read ? node_.load(access.access, CoreLane::started)
                                              : node_.store(access.access, CoreLane::started),
               access.rows, nullptr, access.use);
}

void NodeChecker::on(const event::DestClear& clear) {
  dest_.clear_rows(node_.in_unit(clear.instruction), clear.first_row, clear.rows);
}

void NodeChecker::on(const event::UnpackStart& start) {
  const Act act = node_.in_unit(start.instruction);
  src_banks_.start_unpack(act, start);
  stale_.start_unpack(act.touch, start);
}

void NodeChecker::on(const event::SrcAction& action) {
  const Act act = node_.in_unit(action.instruction);
  src_banks_.act_on(act, action);
  if (action.what == event::SrcAction::What::read) stale_.use_row_counter(act.touch, action.src);
}

void NodeChecker::on(const event::UnitAccess& access) {
  const Act act = node_.in_unit(access.instruction);
  if (access.address < kFirstRegisterAddress) {
    if (buffers_.any())
      buffers_.access(act.touch, access.address, access.bytes, access.use != event::Use::read);
    return memory_.access(act, access);
  }
  if (access.use == event::Use::write) {
    buffers_.store_register(act.touch, access.address, access.value);
    Clock released = act.clock;
    released.raise(act.touch.lane, act.touch.time);
    registers_.write({act.touch, released}, access.address, access.value);
  } else if (const auto released = registers_.released_at(access.address)) {
    node_.thread(access.instruction.thread).learning().join(*released);
  }
}

void NodeChecker::on(const event::MacroScheduled& macro) {
  vector_.schedule(node_.in_unit(macro.instruction).touch, macro.instruction.push_number,
                   macro.step);
}

void NodeChecker::on(const event::NocStart& start) {
  if (buffers_.any()) buffers_.start(registers_.last_writer().first, start);
  noc_.start(start);
}

FindingLog NodeChecker::log_with_leftovers() const {
  FindingLog log = node_.log;
  noc_.report_leftovers(log);
  semaphores_.report_leftovers(log);
  mailboxes_.report_leftovers(log);
  src_banks_.report_leftovers(log);
  return log;
}

std::vector<Access> NodeChecker::writers(uint64_t address) {
  if (node_.has_cores && address >= kFirstRegisterAddress) return registers_.writers(address & ~3U);
  return memory_.writers(address);
}

}  // namespace tensim::check
