#include "sim/check/finding_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/isa/disassembler.hpp"

namespace tensim::check {
namespace {

// For each node. Past it only repeats are counted.
constexpr size_t kMostEntries = 1000;
// Alike instructions this close together are an unrolled loop, and make one finding.
constexpr uint32_t kUnrolledBytes = 32;

// Without the pc.
uint64_t sort_of(const Touch& touch) {
  return static_cast<uint64_t>(touch.actor) << 24 | index_of(touch.core) << 16 | touch.lane << 8 |
         (touch.by_instruction() ? touch.word >> 24 : 0);
}

uint64_t key_of(const Touch& touch) { return sort_of(touch) << 32 | touch.pc; }

struct PcRange {
  uint32_t low;
  uint32_t high;

  bool is_near(uint32_t pc) const {
    return pc + kUnrolledBytes >= low && pc <= high + kUnrolledBytes;
  }
  void add(uint32_t pc) { *this = {std::min(low, pc), std::max(high, pc)}; }
};

}  // namespace

FindingLog::Entry* FindingLog::count(const Hazard& hazard, const Party& first,
                                     const Party& second) {
  const Key key{&hazard, key_of(first.touch), key_of(second.touch)};
  const std::array times = {first.touch.time, second.touch.time};
  if (const auto found = entries_.find(key); found != entries_.end()) {
    // The rows of one access, and the turns of a polling loop, are one occurrence.
    if (std::exchange(found->second.last_times, times) != times) ++found->second.count;
    return nullptr;
  }
  if (entries_.size() >= kMostEntries) return nullptr;
  return &entries_.emplace(key, Entry{&hazard, {first, second}, {}, 1, times}).first->second;
}

void FindingLog::merge(const FindingLog& other) {
  for (const auto& [key, entry] : other.entries_) {
    const auto [place, is_new] = entries_.emplace(key, entry);
    if (is_new) continue;
    const uint64_t total = place->second.count + entry.count;
    if (entry.rank() < place->second.rank()) place->second = entry;
    place->second.count = total;
  }
}

std::vector<Finding> FindingLog::findings() const {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, {}, &Entry::rank);

  struct Group {
    const Entry* first;
    std::array<PcRange, 2> pcs;
  };
  std::vector<Group> groups;
  std::vector<Finding> findings;
  for (const Entry* entry : sorted) {
    const auto fits = [&](const Group& group, unsigned party) {
      const Touch& touch = entry->parties[party].touch;
      return sort_of(touch) == sort_of(group.first->parties[party].touch) &&
             group.pcs[party].is_near(touch.pc);
    };
    const auto group = std::ranges::find_if(groups, [&](const Group& other) {
      return other.first->hazard == entry->hazard && fits(other, 0) && fits(other, 1);
    });
    const uint32_t first_pc = entry->parties[0].touch.pc;
    const uint32_t second_pc = entry->parties[1].touch.pc;
    if (group == groups.end()) {
      groups.push_back({entry, {{{first_pc, first_pc}, {second_pc, second_pc}}}});
      findings.push_back(finding_of(*entry));
    } else {
      group->pcs[0].add(first_pc);
      group->pcs[1].add(second_pc);
      findings[group - groups.begin()].count += entry->count;
    }
  }
  return findings;
}

std::string FindingLog::name_of(const Touch& touch) const {
  const std::string_view core = tensim::name_of(touch.core);
  switch (touch.actor) {
    case Actor::instruction:
      return fmt::format("thread{}'s {}", touch.thread(),
                         isa::disassemble(touch.word & 0xFF000000, chip_));
    case Actor::noc_read: return fmt::format("{}'s NoC read", core);
    case Actor::noc_write: return fmt::format("{}'s NoC write", core);
    case Actor::noc_atomic: return fmt::format("{}'s NoC atomic", core);
    case Actor::mover: return "the mover";
    case Actor::host: return "the host";
    default: return std::string(core);
  }
}

Access FindingLog::access_of(const Party& party) const {
  const Touch& touch = party.touch;
  std::string instruction;
  if (touch.by_instruction()) {
    instruction = isa::disassemble(touch.word, chip_);
  } else if (touch.by_core()) {
    instruction =
        fmt::format("{} {:#x}", touch.actor == Actor::load ? "load from" : "store to", touch.word);
  } else {
    instruction = name_of(touch);
  }
  return {
      {place_of(touch.node), touch.core, touch.pc, touch.cycle, instruction, touch.caller},
      fmt::format("{} {}", name_of(touch),
                  party.verb == "hands over" ? "hands it over" : fmt::format("{} it", party.verb))};
}

Finding FindingLog::finding_of(const Entry& entry) const {
  const Hazard& hazard = *entry.hazard;
  Finding finding{std::string(hazard.kind), hazard.severity, {}, {}, entry.subject};
  std::string roles;
  for (const Party& party : entry.parties) {
    if (!party.touch) continue;
    Access access = access_of(party);
    roles += (roles.empty() ? "" : " and ") + access.role;
    // The host has no core and no pc.
    if (party.touch.actor != Actor::host) finding.accesses.push_back(std::move(access));
  }
  finding.message = fmt::format("{}: {}, {}", entry.subject, roles, hazard.problem);
  const Touch& first = entry.parties[0].touch;
  finding.fix = fmt::format(fmt::runtime(hazard.fix),
                            first.by_instruction() ? condition_name(first.unit()) : "its unit");
  finding.count = entry.count;
  return finding;
}

}  // namespace tensim::check
