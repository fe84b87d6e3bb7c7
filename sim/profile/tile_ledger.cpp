#include "sim/profile/tile_ledger.hpp"

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "models/noc/packet.hpp"

namespace tensim::profile {

TileLedger::TileLedger(GridPoint place, const Agenda& agenda, Cycle start, uint32_t flit_bytes)
    : ActivityTracker(agenda), place_(place), start_(start), flit_bytes_(flit_bytes) {
  for (unsigned part = 0; part < kParts; ++part)
    open_[part] = {initial_state(static_cast<Part>(part)), start};
}

void TileLedger::on_change(Part part, Cycle at, const PartState& state) {
  charge(part, at);
  open_[index_of(part)].state = state;
}

void TileLedger::charge(Part part, Cycle until) {
  Open& open = open_[index_of(part)];
  if (until <= open.since) return;
  const Cycle cycles = until - std::exchange(open.since, until);
  Entry& entry = entry_for(part, open.state);
  if (entry.site.state.address != open.state.address) entry.site.state.address = 0;
  entry.site.cycles += cycles;
  counters_[entry.counter] += cycles;
}

TileLedger::Entry& TileLedger::entry_for(Part part, const PartState& state) {
  static_assert(kStallReasons <= 128 && kParts <= 16);
  const uint64_t key = uint64_t{state.caller} << 46 | uint64_t{index_of(state.core)} << 43 |
                       uint64_t{index_of(part)} << 39 |
                       uint64_t{static_cast<uint8_t>(state.reason)} << 32 | state.pc;
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  Recent& recent = recent_[(key * kGoldenRatio >> 54) % recent_.size()];
  if (recent.entry == nullptr || recent.key != key) recent = {key, &look_up(key, part, state)};
  return *recent.entry;
}

TileLedger::Entry& TileLedger::look_up(uint64_t key, Part part, const PartState& state) {
  const auto known = entries_.find(key);
  if (known != entries_.end()) return known->second;
  auto counter = std::ranges::find(counted_, std::pair(part, state.reason));
  if (counter == counted_.end()) counter = counted_.emplace(counter, part, state.reason);
  counters_.resize(counted_.size());
  return entries_[key] = {{part, state}, static_cast<uint16_t>(counter - counted_.begin())};
}

void TileLedger::on(const event::Activity& event) {
  work_.datums[index_of(event.part)] += event.datums;
  if (event.part == Part::packer) work_.packer_cycles += event.busy;
  ActivityTracker::on(event);
}

void TileLedger::on(const event::CoreLoad& event) {
  if (event.access.address != map::kWallClockLow) return;
  clock_value_ = event.word;
  l1_ = event.l1;
}

void TileLedger::on(const event::CoreExecute& event) {
  ActivityTracker::on(event);
  ZoneWatch& zones = zones_[index_of(event.access.core)];
  if (clock_value_) {
    catch_up(now());
    charge(part_of(event.access.core), now());
    for (unsigned part = kCores; part < kParts; ++part) charge(static_cast<Part>(part), now());
    zones.on_clock_read(event.access, *clock_value_, now(), counters_);
    clock_value_.reset();
  } else if (event.instruction.op == riscv::Op::sw && zones.has_readings()) {
    zones.on_store(event.access.address, event.operand, l1_);
  }
}

uint64_t TileLedger::flits_of(const Packet& packet) const {
  return divide_rounding_up(packet.length, flit_bytes_);
}

void TileLedger::on(const event::NocSent& event) {
  work_.flits_out[event.packet.noc] += flits_of(event.packet);
}

void TileLedger::on(const event::NocArrival& event) {
  const Packet& packet = event.packet;
  if (packet.kind == Packet::Kind::read) work_.flits_out[packet.noc] += flits_of(packet);
  if (packet.kind == Packet::Kind::write || packet.kind == Packet::Kind::read_response)
    work_.flits_in[packet.noc] += flits_of(packet);
}

std::vector<Breakdown> TileLedger::breakdowns(const ZoneWatch::Counters& counters) const {
  std::vector<Breakdown> parts;
  parts.reserve(kParts);
  for (unsigned part = 0; part < kParts; ++part) parts.push_back({static_cast<Part>(part)});
  for (size_t index = 0; index < counters.size(); ++index)
    parts[index_of(counted_[index].first)].add(counted_[index].second, counters[index]);
  for (Breakdown& part : parts) part.sort();
  return parts;
}

TileAccounts TileLedger::take(Cycle end) {
  // A fault can leave one tile ahead of the rest.
  end = std::max(end, now());
  flush(end);
  for (unsigned part = 0; part < kParts; ++part) charge(static_cast<Part>(part), end);
  TileAccounts accounts{{place_, end - std::exchange(start_, end), breakdowns(counters_)},
                        {},
                        std::exchange(work_, {})};
  for (unsigned index = 0; index < kCores; ++index) {
    const auto core = static_cast<CoreId>(index);
    for (ZoneWatch::Zone& zone : zones_[index].take()) {
      std::vector<Breakdown> parts = breakdowns(zone.counters);
      std::erase_if(parts, [core](const Breakdown& of) {
        return is_core(of.part) && of.part != part_of(core);
      });
      accounts.stalls.zones.push_back(
          {core, std::move(zone.name), zone.count, zone.cycles, std::move(parts)});
    }
  }
  accounts.sites.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) accounts.sites.push_back(entry.site);
  entries_.clear();
  recent_ = {};
  counted_.clear();
  counters_.clear();
  return accounts;
}

}  // namespace tensim::profile
