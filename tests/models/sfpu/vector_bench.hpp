// The vector unit alone with DEST and the configuration, stepped by hand.
#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "models/tensix/sfpu/sfpu.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/engine/systemc_context.hpp"

namespace tensim::test {

using sfpu::DestFormat;
using sfpu::fp32;
using sfpu::LaneMask;
using sfpu::Lanes;
using Program = std::vector<uint32_t>;

inline constexpr uint32_t kNop = isa::encode::SFPNOP();
inline constexpr unsigned kZero = 9;  // The constant registers.
inline constexpr unsigned kOne = 10;
inline constexpr unsigned kTwiceLane = 15;

class VectorBench {
 public:
  explicit VectorBench(Generation chip = Generation::blackhole)
      : chip_(chip), scope_(context_), parts_(std::make_unique<Parts>(chip)) {}

  Sfpu& unit() { return parts_->unit; }
  Dest& dest() { return parts_->dest; }
  uint16_t blocked_move_columns() const { return parts_->blocked_columns; }
  Cycle now() const { return now_; }

  void idle(unsigned cycles = 1) {
    for (; cycles > 0; --cycles) unit().step(++now_);
  }

  // Offers an instruction in the current cycle.
  Stall offer(uint32_t word, uint8_t thread = 0) {
    return unit().try_issue({.word = word, .thread = thread, .chip = chip_}, now_).stall();
  }

  // Issues as fast as the unit allows, waits for the results, and returns the cycles of stall.
  unsigned run(const Program& program) {
    unsigned stalls = 0;
    for (const uint32_t word : program) {
      for (; offer(word); idle()) ++stalls;
      idle();
    }
    idle(12);
    return stalls;
  }

  void set(unsigned lreg, uint32_t value) {
    run({isa::encode::SFPLOADI(lreg, 8, value >> 16),
         isa::encode::SFPLOADI(lreg, 10, value & 0xFFFF)});
  }
  // Through LReg 0.
  void set_setting(unsigned index, uint32_t value) {
    set(0, value);
    run({isa::encode::SFPCONFIG(0, index, 0)});
  }
  uint32_t get(unsigned lreg, unsigned lane = 0) { return unit().lreg(lreg)[lane]; }

  // LReg 1 after `word`, which finds `d` in it and `c` in LReg 2.
  uint32_t result_of(uint32_t word, uint32_t c, uint32_t d = 0) {
    set(1, d);
    set(2, c);
    run({word});
    return get(1);
  }

  // Found by experiment, which spoils LReg 6.
  LaneMask enabled_lanes() {
    run({isa::encode::SFPMOV(0, kZero, 6, 2), isa::encode::SFPLOADI(6, 2, 1)});
    return sfpu::lanes_where([](uint32_t value) { return value == 1; }, unit().lreg(6));
  }
  // Of the enabled lanes, leaves the first `count`. Spoils LReg 6.
  void enable_first(unsigned count) {
    run({isa::encode::SFPIADD(-2 * count & 0xFFF, kTwiceLane, 6, 1)});
  }

  void configure(cfg::Name name, uint32_t value) {
    const cfg::Field field = name.on(chip_);
    parts_->config.modify(0, field.word, field.mask(), field.place(value));
  }
  void configure_thread(uint32_t word, uint16_t value) {
    parts_->config.write_thread(0, word, value);
  }

  uint16_t datum(unsigned row, unsigned column) { return row_of(row).high[0][column]; }
  void set_datum(unsigned row, unsigned column, uint16_t value) {
    DestBlock block = row_of(row);
    block.high[0][column] = value;
    dest().write(DestMapping{}.rows(row, 1, false), block, 1);
  }

 private:
  struct Parts final : MatrixStateIf {
    explicit Parts(Generation chip)
        : config("config", chip),
          unit(
              "vector", chip,
              built_in_chip(chip == Generation::wormhole ? "wormhole" : "blackhole")->vector_unit) {
      unit.config(config);
      unit.dest(dest);
      unit.matrix(*this);
      sc_core::sc_get_curr_simcontext()->initialize(true);  // Binds the ports.
    }
    RowCounters& row_counters(unsigned thread) override { return counters[thread]; }
    void block_move_columns(uint16_t columns) override { blocked_columns = columns; }

    std::array<RowCounters, kThreads> counters;
    uint16_t blocked_columns = 0;
    ConfigRegisters config;
    Dest dest{"dest"};
    Sfpu unit;
  };

  DestBlock row_of(unsigned row) {
    DestBlock block{};
    dest().read(DestMapping{}.rows(row, 1, false), InvalidRows::as_stored, block);
    return block;
  }

  Generation chip_;
  Cycle now_ = 0;
  SystemcContext context_;
  SystemcContext::Scope scope_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim::test
