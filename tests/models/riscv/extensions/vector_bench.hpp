// A vector unit with the rest of a core around it.
#pragma once

#include <catch2/catch.hpp>

#include "models/common/fault.hpp"
#include "models/riscv/extensions/vector_unit.hpp"

namespace tensim::riscv {

// Values of vtype, and CSR numbers.
inline constexpr uint32_t kE8 = 0x00, kE16 = 0x08, kE32 = 0x10;
inline constexpr uint32_t kM2 = 1, kM8 = 3, kMf2 = 7;
inline constexpr uint32_t kVstart = 0x008, kVxsat = 0x009, kVxrm = 0x00a;
inline constexpr uint32_t kVl = 0xc20, kVtype = 0xc21, kVlenb = 0xc22;
inline constexpr unsigned kA0 = 10, kA1 = 11;

// One vector register, lowest word first.
using Words = std::array<uint32_t, 4>;

// Addresses wrap round at 256.
struct SmallMemory final : DataPort {
  uint32_t load(uint32_t address, unsigned bytes) override {
    uint32_t value = 0;
    for (unsigned i = 0; i < bytes; ++i) value |= uint32_t{data[(address + i) % 256]} << 8 * i;
    return value;
  }
  void store(uint32_t address, unsigned bytes, uint32_t value) override {
    for (unsigned i = 0; i < bytes; ++i) data[(address + i) % 256] = value >> 8 * i;
  }

  std::array<uint8_t, 256> data{};
};

struct VectorBench {
  void configure(uint32_t vtype, uint32_t vl) {
    unit.write_csr(kVtype, vtype);
    unit.write_csr(kVl, vl);
  }

  // Checks the disassembly on the way, which also keeps `word` and `text` honest.
  unsigned run(uint32_t word, const std::string& text) {
    CHECK(VectorUnit::disassemble(word) == text);
    return unit.execute(word, x, floats, cfg0, memory);
  }

  bool is_undefined(uint32_t word, const std::string& text) {
    try {
      run(word, text);
    } catch (const Fault& fault) {
      return fault.kind == Fault::Kind::undefined;
    }
    return false;
  }

  void set(unsigned number, const Words& words) {
    SmallMemory staging;
    for (unsigned i = 0; i < 4; ++i) staging.store(4 * i, 4, words[i]);
    unit.execute(0x02806007 | number << 7, x, floats, cfg0, staging);  // vl1re32.v
  }

  Words get(unsigned number) {
    SmallMemory staging;
    unit.execute(0x02800027 | number << 7, x, floats, cfg0, staging);  // vs1r.v
    return {staging.load(0, 4), staging.load(4, 4), staging.load(8, 4), staging.load(12, 4)};
  }

  VectorUnit unit;
  FloatUnit floats;
  IntegerRegisters x{};
  SmallMemory memory;
  uint32_t cfg0 = 0;
};

}  // namespace tensim::riscv
