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

void add_zones(const CoreImage& image, uint32_t l1_bytes, Simulator& simulator,
               TileProfile& profile) {
  const std::optional<Symbol> log = image.elf->find_symbol("tensim_zones");
  if (!log || log->size < kCountBytes || uint64_t{log->address} + log->size > l1_bytes) return;
  const auto word = [&](uint32_t offset) {
    return simulator.read_word(profile.tile, log->address + offset);
  };
  const uint32_t closed = word(0);
  const uint32_t kept = std::min(closed, (log->size - kCountBytes) / kRecordBytes);
  profile.dropped_zones += closed - kept;

  std::vector<ZoneTotal>& zones = profile.zones;
  for (uint32_t i = 0; i < kept; ++i) {
    const uint32_t record = kCountBytes + i * kRecordBytes;
    const std::string name = read_name(simulator, profile.tile, word(record), l1_bytes);
    auto total = std::find_if(zones.begin(), zones.end(), [&](const ZoneTotal& zone) {
      return zone.core == image.core && zone.name == name;
    });
    if (total == zones.end()) total = zones.insert(total, {image.core, name});
    ++total->count;
    total->cycles += word(record + 8) - word(record + 4);  // In 32 bits, as the clock wraps.
  }
}

}  // namespace tensim::job
