#include "sim/check/rules/config.hpp"

#include <bit>
#include <cstring>
#include "sim/check/field_names.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kUnorderedAcrossThreads{
    "cfg-cross-thread", Severity::error, "and nothing orders the two",
    "let the user drain its unit and signal, and the writer wait for that (for the DEST bits: "
    "tensix_sync(), then MATH_PACK at zero); or let the thread that uses the field write it"};
constexpr Hazard kBusyAcrossThreads{
    "cfg-cross-thread", Severity::error, "while that instruction may still be running",
    "put a STALLWAIT on {} before the signal that lets the writer go on"};
constexpr Hazard kMaybeBusyAcrossThreads{
    "cfg-cross-thread", Severity::warning,
    "while that instruction may still be running; when its unit samples the field is not public",
    kBusyAcrossThreads.fix};
constexpr Hazard kWiped{"cfg-cross-thread", Severity::warning,
                        "by writing the whole of a word that the two share",
                        "write only the intended field, with RMWCIB"};
constexpr Hazard kUnitBusy{"cfg-busy", Severity::error, kBusyAcrossThreads.problem,
                           "put a STALLWAIT on {} before the write, with a mask that blocks it: "
                           "STALL_CFG, or STALL_THCON for REG2FLOP"};
constexpr Hazard kUnitMaybeBusy{"cfg-busy", Severity::warning, kMaybeBusyAcrossThreads.problem,
                                kUnitBusy.fix};
constexpr Hazard kStoreNotLanded{
    "mmio-order", Severity::error, "but the store need not have landed by then",
    "put a STALLWAIT on TRISC_CFG before the instruction, or load the word back and use the value"};
constexpr Hazard kStoreOvertakes{
    "mmio-order", Severity::error, "but the store does not wait for the instruction",
    "call tensix_sync() before the store, or write the field in the instruction stream"};
constexpr Hazard kStoreWhileMaybeBusy{"mmio-order", Severity::warning,
                                      kMaybeBusyAcrossThreads.problem, kStoreOvertakes.fix};
constexpr Hazard kLoadOvertakes{"mmio-order", Severity::warning,
                                "but the load does not wait for the instruction",
                                "call tensix_sync() before the load"};
constexpr Hazard kSignalOvertakesStore{"riscv-order", Severity::warning,
                                       "after a signal that can overtake the store",
                                       "load the word back, and use the value, before the signal"};
constexpr Hazard kWriteTooClose{"latency", Severity::error,
                                "as the very next instruction, before the write has landed",
                                "put one instruction, such as a NOP, between them"};

bool takes_two_cycles(const Touch& write) {
  using isa::Opcode;
  return write.by_instruction() &&
         (write.opcode() == Opcode::WRCFG || write.opcode() == Opcode::CFGSHIFTMASK ||
          write.opcode() == Opcode::STREAMWRCFG);
}

bool writes_whole_word(const Touch& write) {
  return write.by_core() || write.opcode() < isa::Opcode::RMWCIB0 ||
         write.opcode() > isa::Opcode::RMWCIB3;
}

// What is wrong, if anything, with `act` coming after a write of the same bits.
const Hazard* after_write(const NodeOrder& node, const Touch& write, const Act& act, bool uses) {
  const Touch& later = act.touch;
  if (write.by_core() && write.same_agent(later)) return nullptr;
  const Order order = write.order(act.clock);
  if (order == Order::finished) {
    const bool follows = takes_two_cycles(write) && node.follows_directly(write, later);
    return uses && follows && later.unit() != ThreadLane::issued ? &kWriteTooClose : nullptr;
  }
  if (write.feeds(later)) {
    if (write.auto_synced) return nullptr;
    return order == Order::started ? &kStoreNotLanded : &kStoreOvertakes;
  }
  if (later.feeds(write)) return later.auto_synced ? nullptr : &kStoreOvertakes;
  return order == Order::started ? &kSignalOvertakesStore : &kUnorderedAcrossThreads;
}

template <typename Records>
void remove_bits(Records& records, uint32_t mask) {
  for (auto& record : records) record.mask &= ~mask;
  std::erase_if(records, [](const auto& record) { return record.mask == 0; });
}

// In place of the same lane's earlier record of these bits.
template <typename Records>
void put_record(Records& records, uint32_t mask, const Touch& touch) {
  for (auto& record : records) {
    if (record.touch.lane != touch.lane) continue;
    if (record.mask == mask) {
      record.touch = touch;
      return;
    }
    record.mask &= ~mask;
  }
  remove_bits(records, 0);
  records.push_back({mask, touch});
}

}  // namespace

ConfigRule::Word& ConfigRule::word_at(unsigned bank, uint32_t word) {
  if (words_.empty()) words_.resize(2 * kWords);
  return words_[word >= cfg::layout_of(node_.chip).first_global_word ? word : bank * kWords + word];
}

void ConfigRule::report(const Hazard& hazard, uint32_t word, uint32_t mask, const Party& first,
                        const Party& second) {
  node_.log.report(hazard, first, second, [&] { return field_names(node_.chip, word, mask); });
}

bool ConfigRule::Usage::is_of(unsigned in_bank, std::span<const ConfigReads::Bits> fields) const {
  return in_bank == bank && fields.size() == reads.size() &&
         std::memcmp(fields.data(), reads.data(), fields.size_bytes()) == 0;
}

ConfigRule::Usage& ConfigRule::usage_for(Lane lane, unsigned bank,
                                         std::span<const ConfigReads::Bits> reads) {
  uint8_t& latest = latest_usage_[lane - kFirstThreadLane];
  const auto slot = [&] { return 2U * (lane - kFirstThreadLane) + latest; };
  const auto matches = [&] { return usages_[slot()] && usages_[slot()]->is_of(bank, reads); };
  if (!matches()) {
    latest ^= 1;
    if (!matches()) replace(slot(), bank, reads);
  }
  return *usages_[slot()];
}

void ConfigRule::use(const Act& act, unsigned bank, std::span<const ConfigReads::Bits> reads) {
  Usage& usage = usage_for(act.touch.lane, bank, reads);
  usage.last = act.touch;
  const uint64_t checked = std::exchange(usage.checked_version, version_);
  if (version_ - checked > last_changed_.size()) {
    for (const uint8_t index : usage.words) {
      const Word& word = word_at(bank, index);
      if (word.version > checked) check_use(act, index, word, usage.masks[index]);
    }
    return;
  }
  for (uint64_t version = checked + 1; version <= version_; ++version) {
    const uint8_t index = last_changed_[version % last_changed_.size()];
    if (usage.masks[index] == 0) continue;
    const Word& word = word_at(bank, index);
    if (word.version == version) check_use(act, index, word, usage.masks[index]);
  }
}

void ConfigRule::replace(unsigned slot, unsigned bank, std::span<const ConfigReads::Bits> reads) {
  if (!usages_[slot]) usages_[slot] = std::make_unique<Usage>();
  Usage& usage = *usages_[slot];
  const uint64_t own_bit = uint64_t{1} << slot;
  for (const uint8_t index : usage.words) {
    Word& word = word_at(usage.bank, index);
    word.usages &= ~own_bit;
    const uint32_t mask = std::exchange(usage.masks[index], 0);
    if (mask != 0) put_record(word.uses, mask, usage.last);
  }
  usage.words.clear();
  for (const auto [index, mask] : reads) {
    if (usage.masks[index] == 0) {
      usage.words.push_back(index);
      word_at(bank, index).usages |= own_bit;
    }
    usage.masks[index] |= mask;
  }
  usage.reads.assign(reads.begin(), reads.end());
  usage.bank = bank;
  usage.checked_version = 0;
}

// Any write of the present value will do, whoever made the change.
void ConfigRule::check_use(const Act& act, uint32_t index, const Word& word, uint32_t mask) {
  for (const Record& change : word.changes) {
    uint32_t bits = change.mask & mask;
    const Hazard* hazard = bits != 0 ? after_write(node_, change.touch, act, true) : nullptr;
    if (hazard == nullptr) continue;
    for (const Record& repeat : word.repeats) {
      if (after_write(node_, repeat.touch, act, true) == nullptr) bits &= ~repeat.mask;
    }
    if (bits != 0) report(*hazard, index, bits, {change.touch, "changes"}, {act.touch, "uses"});
  }
}

// `use` has only the bits that change.
void ConfigRule::check_change(const Act& act, uint32_t index, const Record& use) {
  const Touch& user = use.touch;
  const Touch& writer = act.touch;
  Order order = use.mask != 0 ? user.order(act.clock) : Order::finished;
  if (order == Order::finished) return;
  const auto found = [&](const Hazard& hazard, uint32_t bits) {
    report(hazard, index, bits, {user, user.by_core() ? "loads" : "uses"}, {writer, "changes"});
  };
  if (user.by_core()) {
    if (user.feeds(writer) && !user.auto_synced) found(kLoadOvertakes, use.mask);
    return;
  }
  const bool by_own_core = writer.feeds(user);
  if (order == Order::none && !(by_own_core && writer.auto_synced))
    return found(by_own_core ? kStoreOvertakes : kUnorderedAcrossThreads, use.mask);
  if (user.unit() == ThreadLane::issued) return;
  const bool by_own_thread = writer.same_agent(user);
  if (const uint32_t bits = use.mask & sampling_.bits(user.unit(), index, Sampled::until_done)) {
    found(by_own_core ? kStoreOvertakes : by_own_thread ? kUnitBusy : kBusyAcrossThreads, bits);
  } else if (const uint32_t bits =
                 use.mask & sampling_.bits(user.unit(), index, Sampled::not_public)) {
    found(by_own_core     ? kStoreWhileMaybeBusy
          : by_own_thread ? kUnitMaybeBusy
                          : kMaybeBusyAcrossThreads,
          bits);
  }
}

// A whole-word write has cleared all that somebody else had set there with a masked one.
void ConfigRule::check_wipe(const Touch& wiper, uint32_t index, const Word& word,
                            uint32_t changed) {
  for (const Record& change : word.changes) {
    const uint32_t set = change.mask & word.value;
    if (set != 0 && (set & ~changed) == 0 && change.touch.core != wiper.core &&
        !writes_whole_word(change.touch) && change.touch.cycle >= node_.launched_at) {
      report(kWiped, index, set, {change.touch, "sets"}, {wiper, "clears"});
    }
  }
}

void ConfigRule::write(const Act& act, unsigned bank, uint32_t index, uint32_t mask,
                       uint32_t value) {
  Word& word = word_at(bank, index);
  const uint32_t changed = (word.value ^ value) & mask;

  // Only the first repeat of each writer matters: whoever knows of a later one knows of that.
  uint32_t repeated = mask & ~changed;
  for (const Record& repeat : word.repeats) {
    if (repeat.touch.lane == act.touch.lane) repeated &= ~repeat.mask;
  }
  if (repeated != 0) word.repeats.push_back({repeated, act.touch});
  if (changed == 0) return;

  for (const Record& change : word.changes) {
    const Hazard* hazard =
        (change.mask & changed) != 0 ? after_write(node_, change.touch, act, false) : nullptr;
    if (hazard != nullptr)
      report(*hazard, index, change.mask & changed, {change.touch, "changes"},
             {act.touch, "changes"});
  }
  for (const Record& use : word.uses) check_change(act, index, {use.mask & changed, use.touch});
  for (uint64_t left = word.usages; left != 0; left &= left - 1) {
    const unsigned slot = std::countr_zero(left);
    uint32_t bits = usages_[slot]->masks[index] & changed;
    // A lane's later use stands for its earlier one.
    if (slot % 2 != latest_usage_[slot / 2] && (word.usages >> (slot ^ 1) & 1) != 0)
      bits &= ~usages_[slot ^ 1]->masks[index];
    if (bits != 0) check_change(act, index, {bits, usages_[slot]->last});
  }
  if (writes_whole_word(act.touch)) check_wipe(act.touch, index, word, changed);

  remove_bits(word.changes, changed);
  remove_bits(word.repeats, changed);
  remove_bits(word.uses, changed);
  word.changes.push_back({changed, act.touch});
  word.value ^= changed;
  word.version = ++version_;
  last_changed_[version_ % last_changed_.size()] = index;
}

void ConfigRule::load(const Act& act, unsigned bank, uint32_t index) {
  Word& word = word_at(bank, index);
  for (const Record& change : word.changes) {
    if (act.touch.feeds(change.touch) && !act.touch.auto_synced &&
        !change.touch.finished_before(act.clock))
      report(kLoadOvertakes, index, change.mask, {change.touch, "changes"}, {act.touch, "loads"});
  }
  put_record(word.uses, ~0U, act.touch);
}

}  // namespace tensim::check
