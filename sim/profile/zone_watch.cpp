#include "sim/profile/zone_watch.hpp"

#include <algorithm>
#include <utility>

namespace tensim::profile {

void ZoneWatch::on_clock_read(const riscv::BusAccess& access, uint32_t value, Cycle now,
                              const Counters& counters) {
  Reading& reading = readings_[{access.pc, access.caller}];
  reading.value = value;
  reading.at = now;
  reading.counters = counters;
}

void ZoneWatch::on_store(uint32_t address, uint32_t value, std::span<const uint8_t> l1) {
  constexpr uint32_t kRecordBytes = 12;
  constexpr size_t kLongestName = 128;
  if (address >= l1.size()) return;
  const auto [name, start, end] = recent_;
  recent_ = {start, end, {address, value}};
  if (start.address != name.address + 4 || end.address != name.address + 8 ||
      end.address != address + uint64_t{value} * kRecordBytes) {
    return;
  }
  const Reading* first = reading_of(start.value);
  const Reading* last = reading_of(end.value);
  if (first == nullptr || last == nullptr || name.value >= l1.size()) return;
  const auto text = l1.subspan(name.value, std::min(kLongestName, l1.size() - name.value));
  close({text.begin(), std::ranges::find(text, 0)}, *first, *last);
}

const ZoneWatch::Reading* ZoneWatch::reading_of(uint32_t value) const {
  for (const auto& [place, reading] : readings_) {
    if (reading.value == value) return &reading;
  }
  return nullptr;
}

void ZoneWatch::close(std::string name, const Reading& start, const Reading& end) {
  if (end.at < start.at) return;
  auto zone = std::ranges::find(zones_, name, &Zone::name);
  if (zone == zones_.end()) zone = zones_.insert(zone, {std::move(name)});
  ++zone->count;
  zone->cycles += end.at - start.at;
  zone->counters.resize(std::max(zone->counters.size(), end.counters.size()));
  for (size_t index = 0; index < end.counters.size(); ++index) {
    zone->counters[index] +=
        end.counters[index] - (index < start.counters.size() ? start.counters[index] : 0);
  }
}

std::vector<ZoneWatch::Zone> ZoneWatch::take() {
  readings_.clear();
  return std::exchange(zones_, {});
}

}  // namespace tensim::profile
