// The unpackers, the matrix unit and the packers around their registers, with no cores or threads.
#pragma once

#include <catch2/catch.hpp>
#include <numeric>
#include <vector>

#include "models/tensix/math/matrix_unit.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/unpack/unpacker.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/engine/systemc_context.hpp"

namespace tensim::test {

namespace op = isa::encode;
namespace wormhole_op = isa::encode::wormhole;

using Halves = std::vector<uint16_t>;
using Bytes = std::vector<uint8_t>;

inline constexpr uint32_t kBuffer = 0x1000;
inline constexpr uint16_t kOneBf16 = 0x3F80;

// Distinct BF16 values, from one upwards.
inline Halves ramp(unsigned count, uint16_t first = kOneBf16) {
  Halves values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct RecordedRegisters final : RegisterBusIf {
  uint32_t read_register(uint32_t /*address*/, Cycle /*now*/) override { return 0; }
  void write_register(uint32_t address, uint32_t value) override {
    writes.emplace_back(address, value);
  }
  std::vector<std::pair<uint32_t, uint32_t>> writes;
};

class BackendBench {
  SystemcContext context_;
  SystemcContext::Scope scope_{context_};
  ChipDescription chip_;
  UnpackerPorts ports_;
  L1Arbiter arbiter_{chip_};
  Agenda agenda_;

 public:
  ConfigRegisters config{"config", chip_.generation};
  L1Memory l1{"l1", 0x10000};
  SrcRegisters srca{"srca", SrcRegisters::Which::a};
  SrcRegisters srcb{"srcb", SrcRegisters::Which::b};
  Dest dest{"dest"};
  RecordedRegisters registers;
  MiscUnit misc{"misc"};
  Unpacker unpacker0{"unpacker0", 0, ports_, arbiter_, chip_.unpacker};
  Unpacker unpacker1{"unpacker1", 1, ports_, arbiter_, chip_.unpacker};
  MatrixUnit matrix{"matrix", chip_.matrix_unit};
  std::unique_ptr<Packers> packers = make_packers("packers", chip_, arbiter_);

  explicit BackendBench(Generation chip = Generation::blackhole)
      : chip_(*built_in_chip(chip == Generation::wormhole ? "wormhole" : "blackhole")) {
    const auto bind_src = [&](auto& unit) {
      unit.config(config);
      unit.srca(srca);
      unit.srcb(srcb);
    };
    const auto bind_l1 = [&](auto& unit) {
      unit.config(config);
      unit.adcs(misc);
      unit.l1(l1);
      unit.dest(dest);
      agenda_.add(unit);
    };
    bind_src(misc);
    bind_src(matrix);
    matrix.dest(dest);
    agenda_.add(matrix);
    bind_l1(unpacker0);
    bind_l1(unpacker1);
    bind_l1(*packers);
    unpacker0.src(srca);
    unpacker1.src(srcb);
    packers->registers(registers);
    if (packers->sideband() != nullptr) matrix.sideband(*packers->sideband());
    sc_core::sc_start(1, sc_core::SC_NS);
    idle();
  }

  // The units have acted in this cycle, and an instruction may issue in it.
  Cycle now() const { return agenda_.now() - 1; }
  void idle(unsigned cycles = 1) {
    for (; cycles > 0; --cycles) agenda_.run_all();
  }

  // Returns the cycles for which the unit refused the instruction.
  unsigned issue(ExecutionUnitIf& unit, uint32_t word) {
    unsigned stalls = 0;
    for (; unit.try_issue({.word = word, .chip = chip_.generation}, now()).stall(); idle()) {
      REQUIRE(++stalls < kPatience);
    }
    idle();
    return stalls;
  }
  void drain(ExecutionUnitIf& unit) {
    for (const Cycle start = now(); unit.drained(0, now()); idle()) {
      if (now() - start > kPatience) FAIL("the unit does not finish");
    }
    idle();
  }
  void run(ExecutionUnitIf& unit, uint32_t word) {
    issue(unit, word);
    drain(unit);
  }

  template <typename Value>
  void set(cfg::Name name, Value value, uint32_t words = 0) {
    const cfg::Field field = name.on(chip_.generation).plus(words);
    config.modify(0, field.word, field.mask(), field.place(static_cast<uint32_t>(value)));
  }
  uint32_t section_stride() const { return config.state().layout().section_stride; }
  void set_x_range(AdcUser user, uint32_t first, uint32_t last) {
    misc.counters(0, user).channel[0].x.set(first);
    misc.counters(0, user).channel[1].x.set(last);
  }

  template <typename Datum>
  void store(uint32_t address, const std::vector<Datum>& data) {
    l1.write(address, {reinterpret_cast<const uint8_t*>(data.data()), data.size() * sizeof(Datum)});
  }
  template <typename Datum = uint16_t>
  std::vector<Datum> load(uint32_t address, size_t count) const {
    std::vector<Datum> data(count);
    std::memcpy(data.data(), l1.view(address, count * sizeof(Datum)).data(), count * sizeof(Datum));
    return data;
  }

  // BF16 values, from the start of a row onwards.
  void fill_dest(unsigned row, const Halves& values,
                 uint16_t (*layout)(uint32_t) = datum::to_dest_bf16) {
    for (size_t first = 0; first < values.size(); first += kColumns, ++row) {
      DestBlock block{};
      for (size_t i = 0; i < kColumns && first + i < values.size(); ++i) {
        block.high[0][i] = layout(uint32_t{values[first + i]} << 16);
      }
      dest.write(DestMapping{}.rows(row, 1, false), block, 1);
    }
  }
  uint32_t dest_datum(unsigned row, unsigned column, bool wide = false) const {
    DestBlock block{};
    dest.read(DestMapping{}.rows(row, 1, wide), InvalidRows::zeros, block);
    return datum::from_dest_bf16(block.high[0][column]) | block.low[0][column];
  }

 private:
  static constexpr unsigned kPatience = 10'000;
};

}  // namespace tensim::test
