// A small assembler for the programs that these tests run.
#pragma once

#include <vector>

#include "models/common/bits.hpp"
#include "models/isa/instructions.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim::test {

namespace tt = isa::encode;
using Words = std::vector<uint32_t>;

// The helpers of Program use t4, t5 and t6.
enum Register : uint32_t { zero = 0, t2 = 7, a0 = 10, a1, a2, a3, a4, a5, t4 = 29, t5, t6 };

inline constexpr uint32_t kData = 0x20000;  // Free L1.
inline constexpr uint32_t kReports = kData + 0x4000;
inline constexpr uint32_t kReportBytesPerCore = 0x400;
inline constexpr uint32_t kCfg0 = 0x7C0;
inline constexpr uint32_t kNoFusion = 1U << 18;
inline constexpr uint32_t kBlockAll = 0x1FF;

constexpr uint32_t gpr_address(uint32_t gpr) { return map::kGprs + 4 * gpr; }
constexpr uint32_t config_address(uint32_t word) { return map::kConfig + 4 * word; }
constexpr uint32_t semaphore_address(uint32_t index) { return map::kSemaphores + 4 * index; }
constexpr uint32_t mailbox_address(uint32_t peer) {
  return map::kMailboxes + map::kMailboxStride * peer;
}
// Blocks everything until semaphore 0 is posted.
inline constexpr uint32_t kHold = tt::SEMWAIT(kBlockAll, 1, 1);

class Program {
 public:
  // A report's address is relative to t3, which the bench sets before the program starts.
  static constexpr uint32_t kReportBase = 28;

  const Words& words() const { return words_; }
  uint32_t reports() const { return reports_; }

  Program& raw(uint32_t word) {
    words_.push_back(word);
    return *this;
  }
  Program& addi(uint32_t rd, uint32_t rs, int value) { return i_type(0x0013, rd, rs, value); }
  Program& nops(unsigned count) {
    while (count-- > 0) addi(zero, zero, 0);
    return *this;
  }
  Program& li(uint32_t rd, uint32_t value) {
    return raw(((value + 0x800) & 0xFFFFF000) | rd << 7 | 0x37).i_type(0x0013, rd, rd, value);
  }
  Program& srli(Register rd, Register rs, uint32_t bits) { return i_type(0x5013, rd, rs, bits); }
  Program& slli(Register rd, Register rs, uint32_t bits) { return i_type(0x1013, rd, rs, bits); }
  Program& add(Register rd, Register a, Register b) { return r_type(0x0033, rd, a, b); }
  Program& mul(Register rd, Register a, Register b) { return r_type(0x02000033, rd, a, b); }
  Program& divu(Register rd, Register a, Register b) { return r_type(0x02005033, rd, a, b); }
  Program& amoadd(Register rd, Register at, Register b) { return r_type(0x202F, rd, at, b); }
  // Narrow loads are unsigned.
  Program& lw(Register rd, Register base, int offset = 0, unsigned bytes = 4) {
    return i_type(0x03 | (bytes == 4 ? 2 : 3 + bytes) << 12, rd, base, offset);
  }
  Program& sw(Register rs, uint32_t base, uint32_t offset = 0, unsigned bytes = 4) {
    return r_type(0x23 | bytes / 2 << 12 | offset >> 5 << 25, offset % 32, base, rs);
  }
  // Distances count instructions.
  Program& beq(Register a, Register b, int distance) { return branch(0, a, b, distance); }
  Program& bne(Register a, Register b, int distance) { return branch(1, a, b, distance); }
  Program& jal(Register link, uint32_t forward) { return raw(0x6F | link << 7 | forward << 22); }
  Program& auipc(Register rd) { return raw(0x1017 | rd << 7); }
  Program& jump_to(Register target) { return i_type(0x67, zero, target, 0); }
  Program& jump(uint32_t address) { return li(t6, address).jump_to(t6); }
  Program& fence() { return raw(0x0000000F); }
  Program& ebreak() { return raw(0x00100073); }
  Program& set_csr_bits(uint32_t number, uint32_t mask) {
    return li(t5, mask).i_type(0x2073, zero, t5, number);
  }

  Program& load(Register rd, uint32_t address, unsigned bytes = 4) {
    return li(t6, address).lw(rd, t6, 0, bytes);
  }
  Program& store(uint32_t address, uint32_t value, unsigned bytes = 4) {
    return li(t6, address).li(t5, value).sw(t5, t6, 0, bytes);
  }
  // Waits for the load's answer too.
  Program& await(uint32_t address) { return load(t5, address).addi(t5, t5, 0); }
  Program& poll(uint32_t address, uint32_t value, bool fenced = false) {
    li(t6, address).li(t4, value);
    if (fenced) fence();
    return lw(t5, t6).bne(t5, t4, fenced ? -2 : -1);
  }
  // For about this many cycles.
  Program& delay(uint32_t cycles) {
    return li(t5, cycles / 2 + 1).addi(t5, t5, -1).bne(t5, zero, -1);
  }

  Program& tensix(const Words& instructions) {
    for (const uint32_t word : instructions) raw(isa::to_inline_word(word));
    return *this;
  }
  Program& set_gpr(uint32_t gpr, uint32_t value) {
    return tensix({tt::SETDMAREG(0, value & 0xFFFF, 0, 2 * gpr),
                   tt::SETDMAREG(0, value >> 16, 0, 2 * gpr + 1)});
  }
  // The store keeps the load from overtaking earlier pushes.
  Program& tensix_sync() { return store(map::kTensixSync, 0).await(map::kTensixSync); }

  // Each adds a word to what Bench::reports() returns.
  Program& report(Register value) { return sw(value, kReportBase, 4 * reports_++); }
  Program& report_word(uint32_t address, unsigned bytes = 4) {
    return load(t5, address, bytes).report(t5);
  }
  Program& report_csr(uint32_t number) { return i_type(0x2073, t5, zero, number).report(t5); }
  Program& report_gprs(const Words& gprs) {
    tensix_sync();
    for (const uint32_t gpr : gprs) report_word(gpr_address(gpr));
    return *this;
  }

 private:
  Program& i_type(uint32_t fixed, uint32_t rd, uint32_t rs, uint32_t immediate) {
    return raw(fixed | rd << 7 | rs << 15 | immediate << 20);
  }
  Program& r_type(uint32_t fixed, uint32_t rd, uint32_t a, uint32_t b) {
    return raw(fixed | rd << 7 | a << 15 | b << 20);
  }
  Program& branch(uint32_t test, Register a, Register b, int distance) {
    const auto offset = static_cast<uint32_t>(4 * distance);
    return r_type(0x63 | test << 12 | bits(offset, 5, 6) << 25 | bits(offset, 12, 1) << 31,
                  (offset & 0x1E) | bits(offset, 11, 1), a, b);
  }

  Words words_;
  uint32_t reports_ = 0;
};

}  // namespace tensim::test
