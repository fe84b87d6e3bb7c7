#include "sim/job/zones.hpp"

#include <algorithm>

namespace tensim::job {
namespace {

// The log is a count of closed zones, then a record for each: name, start and end.
constexpr uint32_t kCountBytes = 4;
constexpr uint32_t kRecordBytes = 12;
constexpr uint32_t kLongestName = 128;

std::string read_name(Simulator& simulator, GridPoint tile, uint32_t address, uint32_t l1_bytes) {
  if (address >= l1_bytes) return "?";
  Bytes bytes(std::min(kLongestName, l1_bytes - address));
  simulator.read(tile, address, bytes);
  return {bytes.begin(), std::find(bytes.begin(), bytes.end(), 0)};
}

}  // namespace

LoggedZones read_zones(const ElfFile& elf, uint32_t l1_bytes, Simulator& simulator,
                       GridPoint tile) {
  const std::optional<Symbol> log = elf.find_symbol("tensim_zones");
  if (!log || log->size < kCountBytes || uint64_t{log->address} + log->size > l1_bytes) return {};
  const auto word = [&](uint32_t offset) {
    return simulator.read_word(tile, log->address + offset);
  };
  const uint32_t closed = word(0);
  const uint32_t kept = std::min(closed, (log->size - kCountBytes) / kRecordBytes);
  LoggedZones logged{{}, closed - kept};
  for (uint32_t i = 0; i < kept; ++i) {
    const uint32_t record = kCountBytes + i * kRecordBytes;
    logged.zones.push_back(
        {read_name(simulator, tile, word(record), l1_bytes), word(record + 4), word(record + 8)});
  }
  return logged;
}

void add_zones(const CoreImage& image, uint32_t l1_bytes, Simulator& simulator,
               TileProfile& profile) {
  const LoggedZones logged = read_zones(*image.elf, l1_bytes, simulator, profile.tile);
  profile.dropped_zones += logged.dropped;
  std::vector<ZoneTotal>& totals = profile.zones;
  for (const LoggedZone& zone : logged.zones) {
    auto total = std::ranges::find_if(totals, [&](const ZoneTotal& known) {
      return known.core == image.core && known.name == zone.name;
    });
    if (total == totals.end()) total = totals.insert(total, {image.core, zone.name});
    ++total->count;
    total->cycles += zone.end - zone.start;  // In 32 bits, as the clock wraps.
  }
}

}  // namespace tensim::job
