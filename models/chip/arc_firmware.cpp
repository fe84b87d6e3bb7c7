#include "models/chip/arc_firmware.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/chip/arc_telemetry.hpp"
#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

constexpr uint32_t kTelemetryVersion = 1;
// Wormhole's older table has fixed places. Drivers read it to learn that the newer one exists.
constexpr uint32_t kOldTelemetryOffset = 0;
constexpr uint32_t kOldFirmwareVersion = ArcFirmware::kMemory + kOldTelemetryOffset + 4 * 49;

constexpr uint32_t kGetOldTelemetryOffset = 0x2C;
constexpr uint32_t kGetClock = 0x34;
constexpr uint32_t kGetHarvesting = 0x57;
constexpr uint32_t kTrainingStatus = 0x58;
constexpr uint32_t kBlackholePcieLog = 0xC7;
// These concern nothing that the model has.
constexpr auto kOnlyAcknowledged = std::to_array<uint32_t>({
    0x11, 0x90,                          // No operation; test.
    0x21, 0x52, 0x53, 0x54, 0xA0, 0xA3,  // Power states.
    0x51, 0xB6,                          // Links.
    0x56, 0xBA,                          // Resets.
    0xB7, 0xBC, 0xC1,                    // The date; watchdogs.
});

// A queue is a header, a ring of requests and a ring of responses. Its four counters run to twice
// the rings' length, which tells a full ring from an empty one.
constexpr uint32_t kFirstQueue = ArcFirmware::kMemory + 0x400;
constexpr uint32_t kQueues = 4;
constexpr uint32_t kSlots = 8;
constexpr uint32_t kSlotBytes = 32;
constexpr uint32_t kRequestsWritten = 0;
constexpr uint32_t kResponsesRead = 4;
constexpr uint32_t kRequestsRead = 16;
constexpr uint32_t kResponsesWritten = 20;
constexpr uint32_t kRequests = 32;
constexpr uint32_t kResponses = kRequests + kSlots * kSlotBytes;
constexpr uint32_t kQueueBytes = kResponses + kSlots * kSlotBytes;

}  // namespace

ArcFirmware::ArcFirmware(const ChipDescription& chip)
    : wormhole_(chip.generation == Generation::wormhole),
      clock_mhz_(chip.clock_mhz),
      harvested_(harvested_tensix_lines(chip)) {
  const std::vector<TelemetryEntry> entries = telemetry_of(chip);
  store(kTelemetryTable, kTelemetryVersion);
  store(kTelemetryTable + 4, entries.size());
  for (uint32_t index = 0; index < entries.size(); ++index) {
    store(kTelemetryTable + 8 + 4 * index, index << 16 | entries[index].tag);
    store(kTelemetryValues + 4 * index, entries[index].value);
  }
  if (wormhole_) {
    store(kOldFirmwareVersion, firmware_version(chip.generation));
  } else {
    store(kQueueDescriptor, kFirstQueue);
    store(kQueueDescriptor + 4, kQueues << 8 | kSlots);
  }
}

std::optional<uint32_t> ArcFirmware::answer(uint32_t code) const {
  if (code == kGetHarvesting) return harvested_;
  if (code == kTrainingStatus) return 1;
  if (wormhole_ && code == kGetClock) return clock_mhz_;
  if (wormhole_ && code == kGetOldTelemetryOffset) return kOldTelemetryOffset;
  if (std::ranges::count(kOnlyAcknowledged, code) == 0 && (wormhole_ || code != kBlackholePcieLog))
    throw_not_modelled(fmt::format("the ARC message {:#x}", code));
  return std::nullopt;
}

void ArcFirmware::serve_queues() {
  for (uint32_t index = 0; index < kQueues; ++index) serve_queue(kFirstQueue + index * kQueueBytes);
}

void ArcFirmware::serve_queue(uint32_t queue) {
  const auto backlog = [&](uint32_t written, uint32_t read) {
    return (load(queue + written) - load(queue + read)) % (2 * kSlots);
  };
  const auto take_slot = [&](uint32_t ring, uint32_t counter) {
    const uint32_t count = load(queue + counter);
    store(queue + counter, (count + 1) % (2 * kSlots));
    return queue + ring + count % kSlots * kSlotBytes;
  };
  const uint32_t waiting = backlog(kRequestsWritten, kRequestsRead);
  if (waiting > kSlots)
    throw_undefined(fmt::format("{} requests in an ARC queue of {}", waiting, kSlots));
  if (waiting + backlog(kResponsesWritten, kResponsesRead) > kSlots)
    throw_not_modelled("an ARC message whose queue has no room for the response");
  for (uint32_t served = 0; served < waiting; ++served) {
    const uint32_t code = bits(load(take_slot(kRequests, kRequestsRead)), 0, 8);
    const uint32_t response = take_slot(kResponses, kResponsesWritten);
    memory.write(response - kMemory, std::array<uint8_t, kSlotBytes>{});
    store(response, answer(code).value_or(0));
  }
}

uint32_t ArcFirmware::load(uint32_t address) {
  std::array<uint8_t, 4> bytes{};
  memory.read(address - kMemory, bytes);
  return load_as<uint32_t>(bytes.data());
}

void ArcFirmware::store(uint32_t address, uint32_t word) {
  memory.write(address - kMemory, bytes_of(word));
}

}  // namespace tensim
