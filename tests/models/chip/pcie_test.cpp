#include "models/common/bits.hpp"
#include "sim/abi/pcie_device.hpp"
#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

constexpr uint64_t kBar0 = 0x1'0000'0000;
constexpr uint64_t kBar2 = 0x1'2000'0000;
constexpr uint64_t kBar4 = 0x8'0000'0000;
constexpr uint64_t kWindowRegisters = kBar0 + 0x1FC00000;
constexpr uint64_t kMebibyte = 1 << 20;
constexpr uint64_t kHostBase = 0x7'0000'0000;

std::vector<uint8_t> host_bytes;

struct Host {
  explicit Host(std::string_view name)
      : chip(chip_named(name)),
        bench(chip),
        device(chip, bench,
               {[](uint64_t address, void* bytes, uint32_t size) {
                  std::memcpy(bytes, &host_bytes.at(address - kHostBase), size);
                },
                [](uint64_t address, const void* bytes, uint32_t size) {
                  std::memcpy(&host_bytes.at(address - kHostBase), bytes, size);
                }}) {
    host_bytes = ramp(0x10000);
  }

  bool wormhole() const { return chip.generation == Generation::wormhole; }

  void write(uint64_t address, std::initializer_list<uint32_t> words) {
    for (const uint32_t word : words) {
      device.write_bus(address, bytes_of(word));
      address += 4;
    }
  }

  uint32_t read(uint64_t address) {
    std::array<uint8_t, 4> bytes{};
    device.read_bus(address, bytes);
    return load_as<uint32_t>(bytes.data());
  }

  // `route` is what follows the page in the window's register.
  void aim(unsigned window, unsigned size_bits, uint64_t page, uint32_t route) {
    const unsigned page_bits = (wormhole() ? 36 : 64) - size_bits;
    const uint64_t low = page | uint64_t{route} << page_bits;
    const uint64_t at = kWindowRegisters + window * (wormhole() ? 8 : 12);
    device.write_bus(at, bytes_of(low));
    if (!wormhole()) write(at + 8, {static_cast<uint32_t>(uint64_t{route} >> (64 - page_bits))});
  }

  ChipDescription chip;
  NocBench bench;
  PcieDevice device;
};

constexpr uint32_t at(unsigned x, unsigned y) { return x | y << 6; }

TEST_CASE("The host finds the device, and sizes its BARs") {
  const auto [name, id, bar4_low, bar4_high] =
      GENERATE(table<const char*, uint32_t, uint32_t, uint32_t>(
          {{"blackhole", 0xB1401E52, 4, 0xFFFFFFF8}, {"wormhole", 0x401E1E52, 0xFE000004, ~0U}}));
  PciConfig config(chip_named(name));
  CHECK(config.read(0, 0x24) == kBar4 >> 32);
  for (const uint32_t offset : {0, 0x20, 0x24}) config.write(0, offset, ~0U);
  CHECK(config.read(0, 0) == id);
  CHECK(config.read(0, 0x20) == bar4_low);
  CHECK(config.read(0, 0x24) == bar4_high);
  CHECK(config.read(1 << 3, 0) == ~0U);
  CHECK_THROWS_AS(config.read(0, 2), Fault);
  CHECK_THROWS_AS(config.read(1, 0), Fault);
}

TEST_CASE("Windows of every size reach to their last word") {
  const auto [name, window, size_bits, base, page, route, place] =
      GENERATE(table<const char*, unsigned, unsigned, uint64_t, uint64_t, uint32_t, GridPoint>({
          {"wormhole", 155, 20, kBar0 + 155 * kMebibyte, 0, at(19, 23), {2, 7}},
          {"wormhole", 165, 21, kBar0 + 174 * kMebibyte, 1000, at(5, 9), {5, 2}},
          {"wormhole", 166, 24, kBar0 + 176 * kMebibyte, 100, at(9, 11) | 1 << 24, {0, 0}},
          {"wormhole", 185, 24, kBar4, 3, at(0, 5), {0, 6}},
          {"blackhole", 201, 21, kBar0 + 402 * kMebibyte, 2047, at(18, 15), {0, 2}},
          {"blackhole", 209, 32, kBar4 + (7ULL << 32), 0, at(17, 14) | 1 << 24, {9, 0}},
      }));
  Host host(name);
  host.aim(window, size_bits, page, route);
  const uint64_t last = (uint64_t{1} << size_bits) - 4;
  host.write(base + last, {7});
  CHECK(host.bench.read_word(place, (page << size_bits) + last) == 7);
  CHECK(host.read(base + last) == 7);
  CHECK_THROWS_AS(host.read(base + last + 2), Fault);
}

TEST_CASE("A multicast window writes a rectangle of Tensix tiles") {
  Host wormhole("wormhole");
  wormhole.aim(0, 20, 0, at(6, 7) | at(4, 5) << 12 | 1 << 25);
  wormhole.write(kBar0, {7});
  CHECK(wormhole.device.tiles_in_use() == std::vector<GridPoint>{{4, 5}, {6, 5}, {4, 7}, {6, 7}});
  CHECK_THROWS_AS(wormhole.read(kBar0), Fault);

  // Every other column, without the corner from 3,9 on.
  Host blackhole("blackhole");
  blackhole.aim(0, 21, 0, at(4, 9) | at(1, 8) << 12 | 1 << 26);
  blackhole.write(kWindowRegisters + 210 * 12, {0b0101 | 3 << 8 | 9 << 13 | 0b111 << 17});
  blackhole.write(kBar0, {7});
  CHECK(blackhole.device.tiles_in_use() == std::vector<GridPoint>{{1, 8}, {3, 8}, {1, 9}});
  CHECK(blackhole.bench.read_word({1, 9}, 0) == 7);
}

TEST_CASE("Tiles reach the host's memory through an iATU region") {
  const auto [name, iatu, pcie, window] =
      GENERATE(table<const char*, uint64_t, GridPoint, uint64_t>(
          {{"blackhole", 0x1000, {19, 24}, 4ULL << 58}, {"wormhole", 0x1200, {0, 3}, 8ULL << 32}}));
  constexpr GridPoint kTile{1, 2};
  Host host(name);
  host.write(kBar2 + iatu + 0x204, {1U << 31, 1 << 30, 0, (1U << 31) - 1, 0, kHostBase >> 32});
  host.bench.issue(kTile, {kRead, {pcie, window + (1 << 30)}, {kTile, 0x1000}, 256});
  CHECK(host.bench.settle() > host.chip.pcie.latency);
  host.bench.issue(kTile, {kWrite, {kTile, 0x1000}, {pcie, window + (1 << 30) + 0x4000}, 256});
  host.bench.settle();
  CHECK(std::vector(&host_bytes[0x4000], &host_bytes[0x4100]) == ramp(256));
}

TEST_CASE("The DMA engine copies through a window") {
  Host blackhole("blackhole");
  blackhole.aim(0, 21, 0, at(1, 2));
  blackhole.write(kBar2 + 0x11C, {5000, 0, kHostBase >> 32, 0x100, 0});
  blackhole.write(kBar2 + 0x104, {1});
  CHECK(blackhole.read(kBar2 + 0x11C) == 0);
  CHECK(blackhole.bench.bytes_at({1, 2}, 0x100, 5000) == ramp(5000));

  Host wormhole("wormhole");
  wormhole.aim(0, 20, 0, at(1, 2));
  wormhole.device.write_tile({18, 19}, 0x100, ramp(5000));
  wormhole.write(kBar2 + 0x208, {5000, 0x100, 0, 0x4000, kHostBase >> 32});
  wormhole.write(kBar2 + 0x60, {0, kHostBase >> 32, 0, 0, 0xFACA});
  wormhole.write(kBar2 + 0x10, {0});
  CHECK(std::vector(&host_bytes[0x4000], &host_bytes[0x4000 + 5000]) == ramp(5000));
  CHECK(load_as<uint32_t>(host_bytes.data()) == 0xFACA);
}

TEST_CASE("An Ethernet tile's core runs what the host loads") {
  const auto [name, place, translated] = GENERATE(table<const char*, GridPoint, GridPoint>(
      {{"blackhole", {2, 1}, {22, 25}}, {"wormhole", {9, 6}, {25, 17}}}));
  Host host(name);
  host.device.write_tile(translated, 0x1000, bytes_of(7));
  CHECK(host.bench.read_word(place, niu_base(1) + (host.wormhole() ? 0x138 : 0x148)) ==
        at(translated.x, translated.y));
  Program program;
  program.words.push_back(0x13);  // A no-op, at the address that Blackhole cannot start from.
  program.store(host.bench.stores_for({kWrite, {translated, 0x1000}, {{1, 2}, 0x1000}, 4}));
  if (!host.wormhole()) host.bench.write_word(place, 0xFFB14000, 4);
  host.bench.start(place, program);
  host.bench.await({1, 2}, 0x1000, 7);
  CHECK_THROWS_WITH(host.bench.read_word(place, 0xFFB90000), Catch::Contains("Ethernet"));
}

}  // namespace
}  // namespace tensim::test
