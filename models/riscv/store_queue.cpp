#include "models/riscv/store_queue.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/integer_ops.hpp"
#include "models/steady/tape.hpp"

namespace tensim::riscv {
namespace {

constexpr uint32_t kWholeLine = 0xFFFF;

}  // namespace

StoreQueue::StoreQueue(const sc_core::sc_module_name& name, const RiscvParameters& parameters,
                       DataCache& cache, L1StorePorts& ports)
    : sc_module(name), parameters_(parameters), cache_(cache), ports_(ports) {}

Stall StoreQueue::room() {
  if (entries_.size() < parameters_.store_queue_depth) return {};
  return {StallReason::store_queue, &entry_left_};
}

Stall StoreQueue::drained() {
  if (entries_.empty()) return {};
  if (std::exchange(entries_.back().merge_until, 0) != 0) wake();
  return {StallReason::store_queue, &entry_left_};
}

Stall StoreQueue::clear_of(uint32_t address, uint32_t bytes) {
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (entry.access.address / kLineBytes == address / kLineBytes &&
        (entry.byte_mask & byte_mask_of(address, bytes)) != 0) {
      return drained();
    }
  }
  return {};
}

StoreQueue::Outlook StoreQueue::foresee() const {
  Outlook outlook;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (!entry.in_l1) continue;
    const uint32_t first = entry.access.address & -kLineBytes;
    outlook.lines.include(first, first + kLineBytes);
    // Only a lone store waits for a neighbour.
    if (cache_.holds(first))
      outlook.no_eviction_before = entries_.size() == 1 ? entry.merge_until : 0;
  }
  return outlook;
}

StoreQueue::Entry& StoreQueue::open_entry(const BusAccess& access, uint32_t value, bool in_l1) {
  return *new (&entries_.extend()) Entry{access, value, in_l1};
}

[[gnu::noinline]] void StoreQueue::add(const BusAccess& access, uint32_t value,
                                       uint32_t merge_cycles, Cycle now) {
  const auto joins = [&](const Entry& rear) {
    const uint32_t previous = rear.access.address;
    return now < rear.merge_until && previous / kLineBytes == access.address / kLineBytes &&
           std::max(previous, access.address) - std::min(previous, access.address) <= 4;
  };
  if (entries_.empty() || !joins(entries_.back())) {
    open_entry(access, value, access.address < l1_bytes_);
    if (jitter_.on()) entries_.back().leaves_from = now + 1 + jitter_.delay();
  }
  Entry& entry = entries_.back();
  entry.access = access;
  const uint32_t new_bytes = byte_mask_of(access.address, access.bytes) & ~entry.byte_mask;
  entry.byte_mask |= new_bytes;
  if (entry.in_l1) {
    uint8_t* target = &entry.line[access.address % kLineBytes];
    if (access.bytes == 4) {
      std::memcpy(target, &value, 4);
    } else {
      std::memcpy(target, &value, access.bytes);
    }
    // The queue must make progress, so writing the same bytes again does not prolong the wait.
    if (new_bytes != 0)
      entry.merge_until = entry.byte_mask == kWholeLine ? 0 : now + 1 + merge_cycles;
  }
  if (entries_.size() == 1 && entry.merge_until > now + 1) return wake_at(entry.merge_until);
  wake();
}

[[gnu::noinline]] void StoreQueue::add_push(const BusAccess& access,
                                            std::span<const uint32_t> words) {
  Entry& entry = open_entry(access, words[0], false);
  entry.inline_words = words.size();
  for (size_t index = 0; index < words.size(); ++index)
    std::memcpy(&entry.line[4 * index], &words[index], 4);
  wake();
}

void StoreQueue::add_atomic(const BusAccess& access, Op op, uint32_t operand) {
  open_entry(access, operand, true).atomic = op;
  wake();
}

void StoreQueue::discard() {
  entries_.clear();
  atomic_result_.reset();
  refused_for_ = StallReason::none;
}

[[gnu::flatten]] Cycle StoreQueue::step(Cycle now) {
  if (rarely(entries_.empty())) return kNever;
  if (now < entries_.front().leaves_from) return entries_.front().leaves_from;
  if (entries_.front().in_l1) {
    if (const Cycle turn = await_l1(entries_.front(), now); now < turn) return turn;
  }
  // A store can put this very core into reset. That empties the queue, but leaves the entry.
  const Entry& entry = entries_.front();
  if (entry.in_l1) {
    write_l1(entry);
    if (rarely(tape_ != nullptr)) tape_write(entry);
    // No sooner: a load of the word beside it could bring the old line back, and so could a core
    // that the write takes back.
    cache_.evict(entry.access.address);
  } else {
    try {
      const Stall stall = offer_to_bus(entry, now);
      if (is_timing(observer_) && refused_for_ != stall.reason)
        observer_->on(event::StoreOffered{entry.access, stall.reason});
      refused_for_ = stall.reason;
      if (stall) return stall.retry(*this, now);
    } catch (Fault& fault) {
      fault.site = site_of(entry, now);
      throw;
    }
  }
  if (!entries_.empty()) entries_.pop_front();
  entry_left_.wake_all();
  return entries_.empty() ? kNever : now + 1;
}

[[gnu::noinline]] Site StoreQueue::site_of(const Entry& entry, Cycle now) {
  const BusAccess& access = entry.access;
  return {{},
          access.core,
          access.pc,
          now,
          fmt::format("store of {:#x} to {:#x}", entry.value, access.address),
          access.caller};
}

Stall StoreQueue::offer_to_bus(const Entry& entry, Cycle now) {
  if (entry.inline_words == 0) return bus->store(entry.access, entry.value, now);
  const auto words = load_as<std::array<uint32_t, kLineBytes / 4>>(entry.line.data());
  return bus->push(entry.access, std::span(words).first(entry.inline_words));
}

// L1 needs a read-modify-write for anything less than a whole line.
Cycle StoreQueue::await_l1(Entry& entry, Cycle now) {
  if (entries_.size() == 1 && now < entry.merge_until) return entry.merge_until;
  if (!std::exchange(entry.has_l1_turn, true)) {
    const uint32_t cycles =
        entry.byte_mask == kWholeLine ? 1 : parameters_.l1_partial_store_interval;
    entry.leaves_from =
        ports_.reserve(entry.access.core, entry.access.address / kLineBytes, cycles, now);
  }
  return entry.leaves_from;
}

[[gnu::noinline]] void StoreQueue::write_l1(const Entry& entry) {
  if (entry.atomic) {
    const auto old = load_as<uint32_t>(l1->view(entry.access.address, 4).data());
    l1->write(entry.access.address, bytes_of(compute(*entry.atomic, old, entry.value)));
    atomic_result_ = old;
    if (observer_ != nullptr)
      observer_->on(event::CoreStore{entry.access, compute(*entry.atomic, old, entry.value), old,
                                     true, true});
    return;
  }
  const uint32_t address = entry.access.address / kLineBytes * kLineBytes;
  if (const uint32_t word = entry.access.address % kLineBytes & ~3U;
      entry.byte_mask == byte_mask_of(word, 4) && observer_ == nullptr)
    return l1->write(address + word, {&entry.line[word], 4});
  auto line = load_as<std::array<uint8_t, kLineBytes>>(l1->view(address, kLineBytes).data());
  for (uint32_t left = entry.byte_mask; left != 0; left &= left - 1)
    line[std::countr_zero(left)] = entry.line[std::countr_zero(left)];
  if (observer_ != nullptr) announce(entry, line);
  l1->write(address, line);
}

[[gnu::noinline]] void StoreQueue::tape_write(const Entry& entry) {
  const uint32_t line = entry.access.address & -kLineBytes;
  tape_->note_written({line, line + kLineBytes});
  tape_->add([this, entry] { write_l1(entry); });
}

// Each run of adjoining bytes, before it is written.
[[gnu::noinline]] void StoreQueue::announce(const Entry& entry,
                                            const std::array<uint8_t, kLineBytes>& line) const {
  const uint32_t address = entry.access.address / kLineBytes * kLineBytes;
  const uint8_t* old = l1->view(address, kLineBytes).data();
  for (uint32_t left = entry.byte_mask; left != 0;) {
    const uint32_t first = std::countr_zero(left);
    riscv::BusAccess access = entry.access;
    access.address = address + first;
    access.bytes = std::countr_one(left >> first);
    left &= ~byte_mask_of(access.address, access.bytes);
    observer_->on(event::CoreStore{access, load_as<uint32_t>(&line[first & ~3U]),
                                   load_as<uint32_t>(old + (first & ~3U)),
                                   std::memcmp(&line[first], old + first, access.bytes) != 0});
  }
}

std::optional<std::vector<StoreQueue::PendingByte>> StoreQueue::pending_bytes() const {
  if (atomic_result_) return std::nullopt;
  std::vector<PendingByte> bytes;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (!entry.in_l1 || entry.atomic) return std::nullopt;
    for (unsigned i = 0; i < kLineBytes; ++i) {
      if (bit(entry.byte_mask, i))
        bytes.push_back({entry.access.address / kLineBytes * kLineBytes + i, entry.line[i]});
    }
  }
  return bytes;
}

std::optional<uint8_t> StoreQueue::pending_byte(uint32_t address) const {
  for (uint32_t index = entries_.size(); index-- > 0;) {
    const Entry& entry = entries_[index];
    if (entry.in_l1 && entry.access.address / kLineBytes == address / kLineBytes &&
        bit(entry.byte_mask, address % kLineBytes))
      return entry.line[address % kLineBytes];
  }
  return std::nullopt;
}

void StoreQueue::replace_pending_byte(uint32_t address, uint8_t value) {
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    if (entry.in_l1 && entry.access.address / kLineBytes == address / kLineBytes)
      entry.line[address % kLineBytes] = value;
  }
}

uint32_t StoreQueue::pending_pushes() const {
  uint32_t pushes = 0;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (entry.access.address == map::kInstructionPush) pushes += std::max(entry.inline_words, 1U);
  }
  return pushes;
}

std::optional<StoreQueue::Blocked> StoreQueue::blocked() const {
  if (entries_.empty() || refused_for_ == StallReason::none) return std::nullopt;
  return Blocked{entries_.front().access, refused_for_};
}

}  // namespace tensim::riscv
