#include "sim/check/rules/stale_state.hpp"

#include <fmt/format.h>

#include <bit>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "sim/check/field_names.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kLeftOver{
    "stale-state", Severity::warning, "in a later kernel that has not set it itself",
    "set it in the operation's init, or restore it in the earlier one's uninit"};
constexpr Hazard kSelectStuck{
    "stale-state", Severity::warning,
    "in a later kernel; on Wormhole the unpack of 32-bit data to DEST leaves a select signal set",
    "end a kernel that unpacks to DEST with one small unpack to SrcA"};

constexpr cfg::Name whole_word(cfg::Name name) {
  return {{name.blackhole.word, 0, 32}, {name.wormhole.word, 0, 32}};
}

// These do nothing until a counter or another field brings them in, and inits leave them alone.
constexpr std::array kDormantFields = {cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride,
                                       cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride,
                                       cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride,
                                       cfg::STACC_RELU_ReluThreshold,
                                       cfg::PCK_EDGE_OFFSET_SEC1_mask,
                                       cfg::PCK_EDGE_OFFSET_SEC2_mask,
                                       cfg::PCK_EDGE_OFFSET_SEC3_mask,
                                       whole_word(cfg::TILE_ROW_SET_MAPPING_1_row_set_mapping_0),
                                       whole_word(cfg::TILE_ROW_SET_MAPPING_2_row_set_mapping_0),
                                       whole_word(cfg::TILE_ROW_SET_MAPPING_3_row_set_mapping_0)};

constexpr unsigned kCountersPerUnit = 8;
constexpr unsigned kPackerCounters = 2;

std::string counter_name(unsigned index) {
  constexpr std::array kUnits = {"unpacker 0", "unpacker 1", "the packer"};
  constexpr std::array kRowCounters = {"the SrcA row counter", "the SrcB row counter",
                                       "the DEST row counter", "the fidelity phase"};
  if (index >= kFirstRowCounter) return kRowCounters.at(index - kFirstRowCounter);
  return fmt::format("{}'s channel {} {} counter", kUnits.at(index / kCountersPerUnit),
                     index / 4 % 2, "XYZW"[index % 4]);
}

}  // namespace

// What core B sets is the firmware's, and meant to last.
void StaleStateRule::Setting::write(const Touch& touch, uint32_t mask, uint32_t written) {
  if (!is_trisc(touch.core)) written = 0;
  for (auto& [set, writer] : writers) set &= ~mask;
  std::erase_if(writers, [](const auto& writer) { return writer.first == 0; });
  if ((written & mask) != 0) writers.emplace_back(written & mask, touch);
  value = (value & ~mask) | (written & mask);
  stale &= ~mask;
}

StaleStateRule::State& StaleStateRule::state() {
  if (!state_) state_ = std::make_unique<State>();
  return *state_;
}

void StaleStateRule::begin_kernel(const CounterBits& counters) {
  if (!state_) return;
  const auto age = [](auto& settings) {
    for (Setting& setting : settings) setting.stale = setting.value;
  };
  for (auto& bank : state_->banks) age(bank);
  age(state_->vector);
  for (unsigned index = 0; Thread & thread : state_->threads) {
    age(thread.config);
    age(thread.replay);
    age(thread.mop);
    thread.stale_counters = counters[index++];
  }
  has_stale_config_ = true;
}

template <typename Name>
void StaleStateRule::check(const Setting& setting, uint32_t mask, const Touch& user, Name name) {
  if ((setting.stale & mask) == 0) return;
  for (const auto& [set, writer] : setting.writers) {
    if ((set & setting.stale & mask) != 0)
      node_.log.report(kLeftOver, {writer, "sets"}, {user, "uses"}, name);
  }
}

void StaleStateRule::write_config(const Touch& touch, unsigned bank, uint32_t word, uint32_t mask,
                                  uint32_t value) {
  for (const cfg::Name name : kDormantFields) {
    if (name.on(node_.chip).word == word) value &= ~name.on(node_.chip).mask();
  }
  state().banks[bank][word].write(touch, mask, value);
  if (word >= cfg::layout_of(node_.chip).first_global_word)
    state_->banks[bank ^ 1][word].write(touch, mask, value);
}

void StaleStateRule::store_mop_config(const Touch& touch, uint32_t value) {
  state()
      .threads[thread_of(touch.core)]
      .mop.at((touch.word - map::kMopConfig) / 4)
      .write(touch, ~0U, value);
}

void StaleStateRule::check_replay(const Thread& thread, uint32_t word, const Touch& user) {
  const isa::REPLAY replay{word};
  if (isa::opcode_of(word) != isa::Opcode::REPLAY || replay.load_mode() != 0) return;
  for (uint32_t i = 0; i < replay.len(); ++i) {
    const uint32_t slot = (replay.start_idx() + i) % thread.replay.size();
    check(thread.replay[slot], ~0U, user, [=] { return fmt::format("replay slot {}", slot); });
  }
}

void StaleStateRule::push(const Instruction& instruction) {
  const bool is_mop = instruction.opcode() == isa::Opcode::MOP;
  if (!is_mop && instruction.opcode() != isa::Opcode::REPLAY) return;
  Thread& thread = state().threads[instruction.thread];
  const Touch touch = node_.at_push(instruction);
  if (const isa::REPLAY replay{instruction.word}; !is_mop && replay.load_mode() != 0) {
    for (uint32_t i = 0; i < replay.len(); ++i)
      thread.replay[(replay.start_idx() + i) % thread.replay.size()].write(touch, ~0U, 1);
  }
  if (!has_stale_config_) return;
  if (!is_mop) return check_replay(thread, instruction.word, touch);
  // Both templates use these: a count or the flags, and the first instruction of the loop.
  for (const unsigned slot : {1U, isa::MOP{instruction.word}.mop_type() != 0 ? 5U : 3U}) {
    check(thread.mop[slot], ~0U, touch, [] { return std::string("the MOP configuration"); });
    check_replay(thread, thread.mop[slot].value, touch);
  }
}

void StaleStateRule::issue(const Touch& touch, const event::Issue& issue,
                           std::span<const ConfigReads::Bits> shared_reads) {
  using isa::Opcode;
  Thread& thread = state().threads[touch.thread()];
  if (has_stale_config_) {
    for (const ConfigReads::Bits& read : shared_reads) {
      const Setting& setting = state_->banks[issue.config_bank][read.word];
      check(setting, read.mask, touch,
            [&] { return field_names(node_.chip, read.word, read.mask & setting.stale); });
    }
    for (const ConfigReads::Bits& read : issue.reads.own.all()) {
      check(thread.config[read.word], read.mask, touch,
            [&] { return thread_field_names(node_.chip, read.word, read.mask); });
    }
  }
  // All of the input's counters, and the column at which it ends.
  constexpr uint32_t kAddressCounters = 0x1F;
  const auto use_counters = [&](unsigned unit) {
    check_counters(touch, touch.thread(), kAddressCounters << kCountersPerUnit * unit);
    thread.counter_users[unit] = touch;
  };
  if (touch.opcode() == Opcode::SETC16) {
    const isa::SETC16 set{touch.word};
    thread.config.at(set.reg()).write(touch, ~0U, set.value());
  } else if (touch.opcode() == Opcode::UNPACR) {
    use_counters(isa::UNPACR{touch.word}.unpacker());
  } else if (touch.opcode() == Opcode::PACR) {
    use_counters(kPackerCounters);
  } else if (touch.unit() == ThreadLane::vector) {
    issue_vector(touch);
  } else if (has_stale_config_) {
    set_counters(touch);
  }
}

void StaleStateRule::issue_vector(const Touch& touch) {
  constexpr unsigned kFirstSequence = 4;
  constexpr unsigned kMacroOptions = 8;
  constexpr unsigned kLaneConfig = 15;
  const auto use = [&](unsigned index, const char* name) {
    check(state_->vector[index], ~0U, touch, [=] { return std::string(name); });
  };
  if (touch.opcode() == isa::Opcode::SFPCONFIG) {
    const bool sets_zero = bits(touch.word, 0, 3) == 1 && bits(touch.word, 8, 16) == 0;
    // A value from a register is not known here, and LaneConfig is mostly cleared that way.
    const unsigned index = bits(touch.word, 4, 4);
    const bool unknown_lanes = index == kLaneConfig && !bit(touch.word, 0);
    state_->vector[index].write(touch, ~0U, sets_zero || unknown_lanes ? 0 : 1);
  } else if (touch.opcode() == isa::Opcode::SFPLOADMACRO) {
    use(kFirstSequence + bits(touch.word, 22, 2), "LoadMacroConfig.Sequence");
    use(kMacroOptions, "LoadMacroConfig.Misc");
  } else if (touch.opcode() == isa::Opcode::SFPLOAD || touch.opcode() == isa::Opcode::SFPSTORE) {
    use(kLaneConfig, "LaneConfig");
  }
}

void StaleStateRule::set_counters(const Touch& touch) {
  using isa::Opcode;
  const uint32_t mask = isa::SETADCXY{touch.word}.bit_mask();
  const uint32_t pairs = bits(mask, 0, 2) | bits(mask, 2, 2) << 4;
  uint32_t named_thread = bits(touch.word, 18, 2);
  uint32_t set = 0;
  switch (touch.opcode()) {
    case Opcode::SETRWC:
      state_->threads[touch.thread()].stale_counters &= ~(mask << kFirstRowCounter);
      return;
    case Opcode::SETADC:
      set = 1U << bits(touch.word, 18, 3);
      named_thread = bits(touch.word, 16, 2);
      break;
    case Opcode::SETADCXX:
      set = 0x11;
      named_thread = 0;
      break;
    case Opcode::SETADCXY: set = pairs; break;
    case Opcode::SETADCZW: set = pairs << 2; break;
    default: return;
  }
  Thread& thread = state_->threads[named_thread == 0 ? touch.thread() : named_thread - 1];
  for (unsigned unit = 0; unit <= kPackerCounters; ++unit) {
    if (bit(isa::SETADC{touch.word}.units(), unit))
      thread.stale_counters &= ~(set << kCountersPerUnit * unit);
  }
}

// Once each: the use moves the counter on.
void StaleStateRule::check_counters(const Touch& touch, unsigned thread, uint32_t counters) {
  Thread& owner = state_->threads[thread];
  const uint32_t stale = owner.stale_counters & counters;
  if (stale == 0) return;
  owner.stale_counters &= ~stale;
  const unsigned index = std::countr_zero(stale);
  node_.log.report(kLeftOver, {owner.counter_users[index / kCountersPerUnit], "is the last to use"},
                   {touch, "starts from"}, [=] { return counter_name(index); });
}

void StaleStateRule::use_row_counter(const Touch& touch, unsigned counter) {
  Thread& thread = state().threads[touch.thread()];
  check_counters(touch, touch.thread(), 1U << (kFirstRowCounter + counter));
  thread.counter_users.back() = touch;
}

void StaleStateRule::start_unpack(const Touch& touch, const event::UnpackStart& start) {
  if (!start.unpacks_to_src || touch.unit() != ThreadLane::unpacker0) return;
  const Touch earlier = std::exchange(wide_unpack_, {});
  if (earlier && node_.on_wormhole() && earlier.cycle < node_.launched_at) {
    node_.log.report(kSelectStuck, {earlier, "is the last to use"}, {touch, "unpacks to SrcA with"},
                     [] { return std::string("unpacker 0"); });
  }
}

}  // namespace tensim::check
