// Drives NoC command buffers from the host, or from small RISC-V programs.
#pragma once

#include <catch2/catch.hpp>

#include "models/isa/memory_map.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/engine/simulator.hpp"

namespace tensim::test {

// Values of NOC_CTRL.
inline constexpr uint32_t kRead = 0;
inline constexpr uint32_t kAtomic = 1;
inline constexpr uint32_t kWrite = 2;
inline constexpr uint32_t kByteEnables = 1 << 2;
inline constexpr uint32_t kInline = 1 << 3;
inline constexpr uint32_t kMarked = 1 << 4;
inline constexpr uint32_t kMulticast = 1 << 5;
inline constexpr uint32_t kLinked = 1 << 6;
inline constexpr uint32_t kReservePath = 1 << 8;
inline constexpr uint32_t kYFirst = 1 << 16;
inline constexpr uint32_t kIncludeSource = 1 << 17;

constexpr uint32_t on_channel(uint32_t channel) { return 1 << 7 | channel << 13; }

inline constexpr uint32_t kAtomicResponses = 0;
inline constexpr uint32_t kWriteAcks = 1;
inline constexpr uint32_t kReadResponses = 2;
inline constexpr uint32_t kCommandsAccepted = 4;
inline constexpr uint32_t kWriteFlitsReceived = 56;
inline constexpr uint32_t kAwaited = 16;
inline constexpr uint32_t kLeaving = 32;

constexpr uint32_t niu_base(unsigned noc) { return map::kNocRegisters + noc * 0x10000; }
constexpr uint32_t counter_address(uint32_t index, unsigned noc = 0) {
  return niu_base(noc) + 0x200 + 4 * index;
}

struct End {
  GridPoint tile;
  uint64_t address = 0;
  GridPoint first = {};  // Of a multicast, which ends at `tile`.
};

struct NocCommand {
  uint32_t control;
  End target;
  End back;
  uint32_t length;
  uint32_t data = 0;
  uint32_t tag = 0;
  unsigned noc = 0;
  unsigned buffer = 0;
};

using Stores = std::vector<std::pair<uint32_t, uint32_t>>;

class Program {
 public:
  void store(const Stores& stores) {
    for (const auto& [address, value] : stores) {
      set(kAddress, address);
      set(kValue, value);
      words.push_back(kValue << 20 | kAddress << 15 | 0x2023);  // sw
    }
  }

  void await(uint32_t address, uint32_t value) {
    set(kAddress, address);
    set(kValue, value);
    words.push_back(kAddress << 15 | kLoaded << 7 | 0x2003);     // lw
    words.push_back(kValue << 20 | kLoaded << 15 | 0xFE001EE3);  // bne, back to the load
  }

  void count_down(uint32_t turns) {
    set(kValue, turns);
    words.push_back(kValue << 15 | kValue << 7 | 0xFFF00013);  // addi of -1
    words.push_back(kValue << 15 | 0xFE001EE3);                // bne, back to that
  }

  void add_to_sum(uint32_t address) {
    set(kAddress, address);
    words.push_back(kAddress << 15 | kLoaded << 7 | 0x2003);             // lw
    words.push_back(kLoaded << 20 | kTotal << 15 | kTotal << 7 | 0x33);  // add
  }

  void add_constant_to_sum(uint32_t amount) {
    words.push_back(amount << 20 | kTotal << 15 | kTotal << 7 | 0x13);  // addi
  }

  void store_sum(uint32_t address) {
    set(kAddress, address);
    words.push_back(kTotal << 20 | kAddress << 15 | 0x2023);  // sw
  }

  std::vector<uint32_t> words;

 private:
  static constexpr uint32_t kAddress = 5;
  static constexpr uint32_t kValue = 6;
  static constexpr uint32_t kLoaded = 7;
  static constexpr uint32_t kTotal = 8;

  void set(uint32_t reg, uint32_t value) {
    words.push_back(((value + 0x800) & 0xFFFFF000) | reg << 7 | 0x37);  // lui
    words.push_back(value << 20 | reg << 15 | reg << 7 | 0x13);         // addi
  }
};

inline ChipDescription chip_named(std::string_view name) { return built_in_chip(name).value(); }

// With round figures for what is fitted to silicon.
inline ChipDescription plain_chip(std::string_view name) {
  ChipDescription chip = chip_named(name);
  chip.noc.request_latency = chip.noc.response_latency = 16;
  chip.noc.command_latency = chip.noc.handover_latency = 0;
  chip.noc.path_reservation_latency = 100;
  chip.noc.path_reservation_hop_latency = 10;
  chip.noc.noc0_read_percent = chip.noc.noc1_read_percent = chip.noc.loopback_read_percent = 100;
  return chip;
}

// The request latency, both ends' links, the header, and the cycle in which the data lands.
constexpr Cycle one_word_cycles(unsigned hops) { return 16 + 5 + 5 + 1 + 1 + 9 * hops; }

inline constexpr uint32_t kFrom = 0x10000;
inline constexpr uint32_t kTo = 0x40000;

inline NocCommand write_of(uint32_t length, GridPoint from, GridPoint to, uint32_t flags = 0) {
  return {kWrite | flags, {from, kFrom}, {to, kTo}, length};
}

inline std::vector<uint8_t> ramp(size_t count) {
  std::vector<uint8_t> bytes(count);
  for (size_t i = 0; i < count; ++i) bytes[i] = 1 + i % 251;
  return bytes;
}

class NocBench : public Simulator {
 public:
  explicit NocBench(const ChipDescription& chip, SchedulerKind scheduler = SchedulerKind::fast,
                    unsigned threads = 1)
      : Simulator(chip, SimulatorOptions{.scheduler = scheduler, .threads = threads}),
        wormhole_(chip.generation == Generation::wormhole) {}

  // Of the first command buffer.
  uint32_t data_register(unsigned noc) const { return niu_base(noc) + (wormhole_ ? 0x24 : 0x28); }
  uint32_t command_register(unsigned noc) const {
    return niu_base(noc) + (wormhole_ ? 0x28 : 0x40);
  }

  Stores stores_for(const NocCommand& command) const {
    const uint32_t buffer = command.buffer * (wormhole_ ? 0x400 : 0x800);
    const uint32_t base = niu_base(command.noc) + buffer;
    Stores stores;
    for (const auto& [at, end] : {std::pair{base, command.target}, {base + 12, command.back}}) {
      const uint32_t place = end.tile.x | end.tile.y << 6 | end.first.x << 12 | end.first.y << 18;
      stores.emplace_back(at, end.address);
      stores.emplace_back(at + 4, end.address >> 32 | (wormhole_ ? place << 4 : 0));
      if (!wormhole_) stores.emplace_back(at + 8, place);
    }
    stores.insert(stores.end(), {{base + 0x18, command.tag},
                                 {base + 0x1C, command.control},
                                 {base + 0x20, command.length},
                                 {data_register(command.noc) + buffer, command.data},
                                 {command_register(command.noc) + buffer, 1}});
    return stores;
  }

  void issue(GridPoint tile, const NocCommand& command) {
    for (const auto& [address, value] : stores_for(command)) write_word(tile, address, value);
  }

  // Runs it on core B.
  void start(GridPoint tile, Program program) {
    program.words.push_back(0x6F);  // An endless loop.
    for (size_t i = 0; i < program.words.size(); ++i) write_word(tile, 4 * i, program.words[i]);
    write_word(tile, map::kSoftReset, read_word(tile, map::kSoftReset) & ~map::kSoftResetBit[0]);
  }

  // The number of cycles until the word has this value.
  Cycle await(GridPoint tile, uint32_t address, uint32_t value) {
    const Cycle before = now();
    const WordCondition condition{tile, address, value};
    REQUIRE(run_until({&condition, 1}, kLimit) == RunEnd::done);
    return now() - before;
  }

  // The number of cycles until nothing more can happen.
  Cycle settle() {
    const Cycle before = now();
    const WordCondition never{{1, 2}, 0xF0000, 1};
    REQUIRE(run_until({&never, 1}, kLimit) == RunEnd::deadlock);
    return now() - before;
  }

  std::vector<uint8_t> bytes_at(GridPoint tile, uint64_t address, size_t count) {
    std::vector<uint8_t> bytes(count);
    read(tile, address, bytes);
    return bytes;
  }

  uint32_t counter(GridPoint tile, uint32_t index, unsigned noc = 0) {
    return read_word(tile, counter_address(index, noc));
  }

 private:
  static constexpr Cycle kLimit = 1'000'000;

  bool wormhole_;
};

}  // namespace tensim::test
