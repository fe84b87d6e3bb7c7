#include "tests/fuzz/program_writer.hpp"

#include <algorithm>

#include "models/isa/config_fields.hpp"
#include "models/isa/disassembler.hpp"
#include "tests/models/core/program.hpp"

namespace tensim::fuzz {
namespace {

using isa::Opcode;
using isa::Unit;
using test::Program;
namespace tt = isa::encode;

#define FIELD(name, ...) cfg::name,
#define THREAD_FIELD(...)
constexpr cfg::Name kFields[] = {
#include "models/isa/config_fields.def"
};
#undef FIELD
#undef THREAD_FIELD

constexpr uint32_t kNearTheEndOfL1 = 0x160000;
constexpr std::array kWindows = {kNoise,
                                 map::kLocalRam,
                                 map::kTdmaRegisters,
                                 map::kControlRegisters,
                                 map::kNocRegisters,
                                 map::kLocalRamAliases,
                                 map::kStreamRegisters,
                                 map::kMopConfig,
                                 map::kDestWindow,
                                 map::kGprs,
                                 map::kInstructionPush,
                                 map::kPcBuffer,
                                 map::kMailboxes,
                                 map::kConfig,
                                 map::kInterruptController,
                                 kNearTheEndOfL1};

class Writer {
 public:
  Writer(std::span<const uint8_t> bytes, Generation chip) : bytes_(bytes), chip_(chip) {}

  Code write() {
    set_up_formats();
    // A first fault ends the run, so each input keeps to a few kinds of step.
    const std::array kinds = {take(1), take(1), take(1)};
    while (!bytes_.empty()) {
      const uint32_t choice = take(1);
      if (choice % 16 == 0) core_ = take(1) % kCores;
      add_step(kinds[choice / 16 % kinds.size()]);
    }
    Code code;
    std::ranges::transform(programs_, code.begin(), &Program::words);
    return code;
  }

 private:
  Program& program() { return programs_[core_]; }

  uint32_t take(unsigned count) {
    uint32_t value = 0;
    for (; count > 0 && !bytes_.empty(); --count, bytes_ = bytes_.subspan(1)) {
      value = value << 8 | bytes_[0];
    }
    return value;
  }

  // Most uniform values are refused, so this favours small and sparse ones.
  uint32_t value() {
    const uint32_t shape = take(1);
    switch (shape % 8) {
      case 0: return take(4);
      case 1: return ~0U >> shape / 8;
      case 2: return 1U << shape / 8;
      case 3: return take(1) << shape / 8;
      case 4: return (kNoise + 16 * take(1)) >> (bit(shape, 3) ? 4 : 0);
      case 5: {
        const uint32_t bits = take(3);
        return bits & take(3);
      }
      default: return take(1) >> shape / 32;
    }
  }

  void set_field(cfg::Field field, uint32_t value) {
    for (uint32_t byte = 0; byte < 4; ++byte) {
      const uint32_t mask = bits(field.mask(), 8 * byte, 8);
      if (mask == 0) continue;
      const uint32_t data = bits(field.place(value), 8 * byte, 8);
      program().tensix({tt::RMWCIB0(mask, data, field.word) + (byte << 24)});
    }
  }

  // Enough for the unpackers, the matrix unit and the packers to do something.
  void set_up_formats() {
    const uint32_t format = take(1) % 16;
    const uint32_t converted = format == 0 ? 4 : format;  // Src holds float32 as tf32.
    for (const uint32_t section : {0U, cfg::layout_of(chip_).section_stride}) {
      const auto set = [&](cfg::Name name, uint32_t value) {
        set_field(name.on(chip_).plus(section), value);
      };
      set(cfg::THCON_SEC0_REG0_InDataFormat, format);
      set(cfg::THCON_SEC0_REG2_Out_data_format, converted);
      set(cfg::THCON_SEC0_REG0_IsUncompressed, 1);
      set(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx0, 1);
      set(cfg::THCON_SEC0_REG0_XDim, 256);
      set(cfg::THCON_SEC0_REG3_Base_address, kNoise / 16);
      set(cfg::THCON_SEC0_REG1_In_data_format, format);
      set(cfg::THCON_SEC0_REG1_Out_data_format, format);
      set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 1);
      set(cfg::THCON_SEC0_REG1_L1_Dest_addr, kNoise / 16 + 0x800);
    }
    set_field(cfg::UNP0_ADDR_BASE_REG_1_Base.on(chip_), 256);
    program().tensix({tt::SETADCXX(7, 15, 0)});
  }

  void add_step(uint32_t kind) {
    switch (kind % 16) {
      case 0:
      case 1: return change_field();
      case 2: return move_data(Opcode::UNPACR);
      case 3: return move_data(Opcode::PACR);
      case 4: return move_data(bit(take(1), 0) ? Opcode::UNPACR_NOP : Opcode::XMOV);
      case 5: program().tensix({tt::SETDVALID(take(1) % 4)}); return push_for(Unit::matrix);
      case 6: return push_for(Unit::vector);
      case 7: return push_for(Unit::misc);
      case 8: program().set_gpr(take(1) % 4, value()); return push_for(Unit::scalar);
      case 9: return push_for(static_cast<Unit>(take(1) % static_cast<unsigned>(Unit::none)));
      case 10: return set_thread_word();
      case 11: return access_window();
      case 12: return start_noc_request();
      case 13: return fill_mop();
      default: return add_riscv_instruction();
    }
  }

  void change_field() {
    const cfg::Field field = kFields[take(2) % std::size(kFields)].on(chip_);
    if (field.exists()) set_field(field, value());
  }

  void set_thread_word() {
    const uint32_t word = take(1) % cfg::layout_of(chip_).thread_words;
    program().tensix({tt::SETC16(word, value() & 0xFFFF)});
  }

  void push(uint32_t opcode) {
    if (core_ == index_of(CoreId::ncrisc)) core_ = index_of(CoreId::trisc0);  // It has no thread.
    program().tensix({opcode << 24 | (value() & 0xFFFFFF)});
  }

  void move_data(Opcode opcode) {
    if (take(1) % 2 == 0) change_field();
    push(static_cast<uint32_t>(opcode));
  }

  uint32_t opcode_for(Unit unit) {
    std::vector<uint32_t> opcodes;
    for (uint32_t opcode = 0; opcode < 0xC0; ++opcode) {
      if (isa::unit_of(opcode << 24, chip_) == unit) opcodes.push_back(opcode);
    }
    return opcodes[take(1) % opcodes.size()];
  }

  void push_for(Unit unit) { push(opcode_for(unit)); }

  void fill_mop() {
    core_ = index_of(CoreId::trisc0) + core_ % kThreads;
    const uint32_t address = map::kMopConfig + 4 * (take(1) % 9);
    const uint32_t opcode = opcode_for(static_cast<Unit>(take(1) % 8));
    program().store(address, opcode << 24 | (value() & 0xFFFFFF));
    push_for(Unit::frontend);
  }

  void access_window() {
    const uint32_t how = take(1);
    const unsigned bytes = how % 8 < 6 ? 4 : how % 8 - 5;
    const uint32_t window = kWindows[take(1) % kWindows.size()];
    const uint32_t address = window + (value() * bytes & 0x3FFFF);
    if (bit(how, 3)) {
      program().load(test::a0, address, bytes);
    } else {
      program().store(address, value(), bytes);
    }
  }

  // A sound request of some kind to a tile near by, with one of its words then changed.
  void start_noc_request() {
    const bool wormhole = chip_ == Generation::wormhole;
    const uint32_t base = map::kNocRegisters + take(1) % 2 * 0x10000;
    for (const uint32_t end : {0x0, 0xC}) {
      const uint32_t place = (2 + take(1) % 2) << 6 | (1 + take(1) % 3);
      program().store(base + end, kNoise + 64 * take(1));
      program().store(base + end + (wormhole ? 4 : 8), place << (wormhole ? 4 : 0));
    }
    program().store(base + 0x1C, take(1) % 64).store(base + 0x20, 16 + 16 * take(1));
    const uint32_t changed = base + 4 * (take(1) % 16);
    if (changed < base + 0x28) program().store(changed, value());
    program().store(base + (wormhole ? 0x28 : 0x40), 1);
  }

  // Its major opcode exists, and its first source holds something.
  void add_riscv_instruction() {
    constexpr std::array<uint32_t, 20> kMajor = {0x03, 0x07, 0x0F, 0x13, 0x13, 0x17, 0x23,
                                                 0x27, 0x2F, 0x33, 0x33, 0x37, 0x43, 0x4F,
                                                 0x53, 0x57, 0x57, 0x63, 0x6F, 0x73};
    const uint32_t major = kMajor[take(1) % kMajor.size()];
    const uint32_t low = take(2) << 7;
    const uint32_t word = major | low | value() << 23;
    program().li(bits(word, 15, 5), value()).raw(word);
  }

  std::span<const uint8_t> bytes_;
  Generation chip_;
  std::array<Program, kCores> programs_;
  unsigned core_ = index_of(CoreId::trisc0);
};

}  // namespace

Code programs_from(std::span<const uint8_t> bytes, Generation chip) {
  return Writer(bytes, chip).write();
}

}  // namespace tensim::fuzz
