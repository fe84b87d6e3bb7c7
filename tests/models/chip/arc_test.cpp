// The ARC tile, as a driver uses it.
#include <map>

#include "models/common/bits.hpp"
#include "sim/abi/pcie_device.hpp"
#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;

constexpr uint32_t kMemory = 0x1000'0000;
constexpr uint32_t kResetUnit = 0x8003'0000;
constexpr uint32_t kMiscControl = kResetUnit + 0x100;
constexpr uint32_t kInterrupt = 1 << 16;

struct Driver {
  explicit Driver(const ChipDescription& chip)
      : wormhole(chip.generation == Generation::wormhole),
        place(wormhole ? GridPoint{0, 10} : GridPoint{8, 0}),
        base(wormhole ? 0x8'0000'0000 : 0),
        bench(chip) {}

  uint32_t read(uint32_t address) {
    return load_as<uint32_t>(bench.bytes_at(place, base + address, 4).data());
  }
  void write(uint32_t address, uint32_t word) {
    bench.write(place, base + address, bytes_of(word));
  }

  std::map<uint32_t, uint32_t> telemetry() {
    const uint32_t table = read(kResetUnit + (wormhole ? 0x1D0 : 0x434));
    const uint32_t values = read(kResetUnit + (wormhole ? 0x1D4 : 0x430));
    std::map<uint32_t, uint32_t> by_tag;
    for (uint32_t index = 0; index < read(table + 4); ++index) {
      const uint32_t entry = read(table + 8 + 4 * index);
      by_tag[entry & 0xFFFF] = read(values + 4 * (entry >> 16));
    }
    return by_tag;
  }

  bool wormhole;
  GridPoint place;
  uint64_t base;
  NocBench bench;
};

TEST_CASE("Telemetry follows the chip description") {
  ChipDescription chip = chip_named(GENERATE("blackhole", "wormhole"));
  chip.clock_mhz = 1234;
  chip.dram_channels.resize(3);
  std::erase(chip.generation == Generation::wormhole ? chip.tensix_rows : chip.tensix_columns, 2);
  Driver driver(chip);
  const auto telemetry = driver.telemetry();
  CHECK(telemetry.at(1) == (driver.wormhole ? 0x180 : 0x400));
  CHECK(telemetry.at(4) == (driver.wormhole ? 0b1000 : 0b100));
  CHECK(telemetry.at(14) == 1234);
  CHECK(telemetry.at(22) == 0b010101);
  if (driver.wormhole) {
    CHECK(driver.read(kMemory + 4 * 49) == telemetry.at(28));
  } else {
    CHECK(telemetry.at(34) == 0x3FFB);
    CHECK(telemetry.at(36) == 0b111);
    CHECK(telemetry.at(40) == 1);
  }
  CHECK(driver.read(0x8005'0100) == 1 << 14);
  CHECK(driver.read(0x8005'8000 + (driver.wormhole ? 0x2C : 0x44)) % 4096 ==
        (driver.wormhole ? 9 | 1 << 6 : 8 | 11 << 6));
}

TEST_CASE("Wormhole's driver sends messages through BAR0") {
  constexpr uint64_t kScratch = 0x1'1FF3'0060;
  const ChipDescription chip = chip_named("wormhole");
  Driver driver(chip);
  PcieDevice device(chip, driver.bench);
  const auto read = [&](uint64_t address) {
    std::array<uint8_t, 4> bytes{};
    device.read_bus(address, bytes);
    return load_as<uint32_t>(bytes.data());
  };
  const auto send = [&](uint32_t code) {
    device.write_bus(kScratch + 20, bytes_of(0xAA00 | code));
    device.write_bus(0x1'1FF3'0100, bytes_of(kInterrupt));
  };
  CHECK(read(kScratch) == 0xC0DE0001);
  send(0x34);
  CHECK(read(kScratch + 20) == 0x34);
  CHECK(read(kScratch + 12) == chip.clock_mhz);
  CHECK(driver.read(kMiscControl) == 0);
  driver.write(kMemory + 0x7FFFC, 7);
  CHECK(read(0x1'1FEF'FFFC) == 7);
  CHECK_THROWS_WITH(send(0xEE), Contains("ARC message 0xee"));
}

TEST_CASE("Blackhole's message queues wrap round") {
  const uint32_t doorbell = GENERATE(as<uint32_t>{}, 0x8003'0100, 0x800B'0000);
  Driver driver(chip_named("blackhole"));
  CHECK(driver.read(kResetUnit + 0x408) == 5);
  const uint32_t descriptor = driver.read(kResetUnit + 0x42C);
  const uint32_t slots = driver.read(descriptor + 4) & 0xFF;
  const uint32_t queue = driver.read(descriptor) + 3 * (32 + 64 * slots);
  for (uint32_t sent = 0; sent < 3 * slots; ++sent) {
    const uint32_t request = queue + 32 + sent % slots * 32;
    const uint32_t count = (sent + 1) % (2 * slots);
    driver.write(request, sent % 3 == 0 ? 0x58 : 0x11);
    driver.write(queue, count);
    driver.write(doorbell, kInterrupt);
    CHECK(driver.read(queue + 16) == count);
    CHECK(driver.read(queue + 20) == count);
    CHECK(driver.read(request + 32 * slots) == (sent % 3 == 0 ? 1 : 0));
    driver.write(queue + 4, count);
  }
  driver.write(queue, 1);
  CHECK_THROWS_WITH(driver.write(doorbell, kInterrupt), Contains("9 requests"));
}

TEST_CASE("A tile reads the ARC tile's memory over the NoC") {
  constexpr GridPoint kTile{1, 2};
  Driver driver(chip_named(GENERATE("blackhole", "wormhole")));
  driver.write(kMemory + 0x8000, 7);
  driver.bench.issue(kTile,
                     {kRead, {driver.place, driver.base + kMemory + 0x8000}, {kTile, 0x1000}, 4});
  CHECK(driver.bench.await(kTile, 0x1000, 7) > 0);
}

TEST_CASE("The ARC tile refuses what it does not have") {
  Driver driver(chip_named(GENERATE("blackhole", "wormhole")));
  CHECK_THROWS_WITH(driver.read(kResetUnit), Contains("0030000 of the ARC tile"));
  CHECK_THROWS_WITH(driver.write(0x8005'0100, 0), Contains("0050100 of the ARC tile"));
  CHECK_THROWS_WITH(driver.read(kMiscControl + 2), Contains("not one register"));
  CHECK_THROWS_AS(driver.read(kMemory + 0x7FFFE), Fault);
}

}  // namespace
}  // namespace tensim::test
