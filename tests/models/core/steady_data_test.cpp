// A tape moves the data that the units would. The bench makes the comparison.
#include <catch2/catch.hpp>
#include <random>

#include "models/numeric/simd.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"
#include "models/tensix/pack/pack_context.hpp"
#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

// Three threads unpack, compute and pack at random, for ever. They take turns only at Src and at
// one semaphore, so they also race. Each turn's output is part of the next one's input.
class Pipeline {
 public:
  Pipeline(Generation chip, uint32_t seed) : chip_(chip), random_(seed), bench_(chip) {}

  // Returns the cycles that were played.
  Cycle run() {
    refill_input();
    bench_.start(CoreId::brisc, set_up()).run();
    bench_.start(CoreId::trisc0, for_ever(unpacking()));
    bench_.start(CoreId::trisc1, for_ever(computing()));
    bench_.start(CoreId::trisc2, for_ever(packing()));
    bench_.advance(20'000);
    for (unsigned visit = 0; visit < 5; ++visit) {
      refill_input();
      bench_.advance(3000 + pick(3000));
    }
    if (on_wormhole()) bench_.read(kPackedLinesOfThread2);
    return bench_.cycles_played();
  }

 private:
  static constexpr uint32_t kInputLines = 0x100;
  static constexpr uint32_t kPackedLinesOfThread2 = map::kTdmaRegisters + 0x9C;
  static constexpr uint32_t kRounds = 3;
  static constexpr uint32_t kRows = 32;  // Of DEST, that are used.

  uint32_t pick(uint32_t choices) { return random_() % choices; }
  bool on_wormhole() const { return chip_ == kWormhole; }
  FormatCode pick_format() {
    using enum FormatCode;
    return std::array{bf16, bf16, fp16, bfp8, bfp4}[pick(5)];
  }

  void refill_input() {
    Words words(4 * kInputLines);
    for (uint32_t& word : words) word = (random_() & 0x83FF83FF) | 0x3C003C00;
    bench_.write(kData, words);
  }

  static Program for_ever(Program body) {
    return body.beq(zero, zero, -static_cast<int>(body.words().size()));
  }

  template <typename Value>
  void set(Program& program, cfg::Name name, Value value, uint32_t words = 0) {
    const cfg::Field field = name.on(chip_).plus(words);
    uint32_t& word = config_.banks[0][field.word];
    word = (word & ~field.mask()) | field.place(static_cast<uint32_t>(value));
    program.store(config_address(field.word), word);
  }

  template <typename Visit>
  void for_each_packer(Visit visit) {
    for (unsigned index = 0; index < (on_wormhole() ? 4 : 1); ++index)
      visit(PackContext(PackerConfig(config_, 0), index).words());
  }

  Program set_up() {
    Program program;
    for (const uint32_t section : {0U, config_.layout().section_stride}) {
      const FormatCode format = pick_format();
      set(program, cfg::THCON_SEC0_REG0_IsUncompressed, 1, section);
      set(program, cfg::THCON_SEC0_REG0_XDim, 256, section);
      set(program, cfg::THCON_SEC0_REG0_YDim, 1, section);
      set(program, cfg::THCON_SEC0_REG0_InDataFormat, format, section);
      set(program, cfg::THCON_SEC0_REG2_Out_data_format, format, section);
      set(program, cfg::THCON_SEC0_REG2_Throttle_mode, pick(3), section);
      if (section == 0) set(program, cfg::UNP0_ADDR_BASE_REG_1_Base, 64 * stride_bytes_of(format));
    }
    set(program, cfg::ALU_FORMAT_SPEC_REG0_SrcA, FormatCode::bf16);
    set(program, cfg::ALU_FORMAT_SPEC_REG1_SrcB, FormatCode::bf16);
    set(program, cfg::ALU_FORMAT_SPEC_REG2_Dstacc, FormatCode::bf16);
    set(program, cfg::ALU_ROUNDING_MODE_Fpu_srnd_en, pick(6) == 0);
    set(program, cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride, 32);
    set(program, cfg::PCK_EDGE_OFFSET_SEC0_mask, pick(4) == 0 ? pick(0x10000) : 0xFFFF);
    const FormatCode out = pick_format();
    for_each_packer([&](uint32_t words) {
      set(program, cfg::THCON_SEC0_REG1_Disable_zero_compress, 1, words);
      set(program, cfg::THCON_SEC0_REG1_Exp_section_size, 2, words);
      set(program, cfg::THCON_SEC0_REG1_In_data_format, FormatCode::bf16, words);
      set(program, cfg::THCON_SEC0_REG1_Out_data_format, out, words);
      set(program, cfg::THCON_SEC0_REG1_Pack_L1_Acc, out == FormatCode::bf16 && pick(3) == 0,
          words);
    });
    return program.tensix({tt::SEMINIT(1, 0, 1)});
  }

  Program unpacking() {
    constexpr uint32_t kUnpack = 0x42000000;
    constexpr uint32_t kToSrcb = 1U << 23;
    constexpr uint32_t kHandOver = 1U << 6;
    Program program;
    for (unsigned round = 0; round < kRounds; ++round) {
      program.tensix({tt::SETADCXX(3, 255, 0)});
      for (const uint32_t section : {0U, config_.layout().section_stride})
        set(program, cfg::THCON_SEC0_REG3_Base_address, kData / 16 + pick(kInputLines), section);
      if (pick(3) == 0) {
        set(program, cfg::THCON_SEC0_REG2_Haloize_mode, 0);
        set(program, cfg::THCON_SEC0_REG2_Unpack_If_Sel, 1);
        program.delay(8).tensix({kUnpack}).tensix_sync();
        set(program, cfg::THCON_SEC0_REG2_Unpack_If_Sel, 0);
      }
      set(program, cfg::THCON_SEC0_REG2_Haloize_mode, pick(4) == 0);
      program.delay(8).tensix({kUnpack | kHandOver});
      const uint32_t clear = on_wormhole() ? tt::wormhole::UNPACR_NOP(1, 0x11)
                                           : tt::UNPACR_NOP(1, 0, 0, 0, 0, 1, 0, 0, 1);
      if (pick(4) == 0) program.tensix({clear, tt::SETADCXX(2, 127, 0)});
      program.tensix({kUnpack | kToSrcb | kHandOver}).await(map::kTensixSync);
    }
    return program;
  }

  uint32_t any_matrix_instruction() {
    const uint32_t row = pick(kRows);
    switch (pick(12)) {
      case 0: return tt::MVMUL(0, pick(2), 0, row);
      case 1: return tt::ELWADD(0, pick(2), pick(4), 0, row);
      case 2: return tt::ELWMUL(0, 0, pick(4), 0, row);
      case 3: return tt::GMPOOL(0, 1, 0, 0, row);
      case 4: return tt::MOVB2D(0, pick(16), 0, 4, row);
      case 5: return tt::MOVD2B(0, pick(16), 0, 2, row);
      case 6: return tt::MOVB2A(pick(16), 0, 2, pick(16));
      case 7: return pick(2) == 0 ? tt::TRNSPSRCB() : tt::SHIFTXB(0, pick(2), pick(16));
      case 8: return tt::ZEROACC(0, 0, 0, 0, row);
      case 9: return tt::ZEROSRC(0, 1, 0, 1 + pick(2));
      default: return tt::MOVA2D(0, pick(16), 0, 2, row);
    }
  }

  // Which lanes are enabled depends on the data. LReg 3 remembers every turn.
  Words any_vector_instructions() {
    constexpr uint32_t kAsBf16 = 2;
    const uint32_t row = pick(kRows);
    return {tt::SFPENCC(3, 0, 0, 10),
            tt::SFPLOAD(0, kAsBf16, 0, row),
            tt::SFPIADD(0, 0, 3, 4),
            tt::SFPSETCC(0, 3, 0, 0),
            tt::SFPMAD(0, 0, 1, pick(2), 0),
            pick(2) == 0 ? tt::SFPSWAP(0, 0, 1, 1) : tt::SFPNOP(),
            tt::SFPSTORE(pick(4), kAsBf16, 0, pick(kRows))};
  }

  Program computing() {
    Program program;
    for (unsigned round = 0; round < kRounds; ++round) {
      program.tensix({tt::SEMWAIT(kBlockAll, 1, 2), tt::ELWADD(0, 0, 0, 0, pick(kRows))});
      for (unsigned count = 2 + pick(8); count > 0; --count)
        program.tensix(pick(4) == 0 ? any_vector_instructions() : Words{any_matrix_instruction()});
      program.tensix({tt::SETRWC(3, 0, 0, 0, 0, 0), tt::SEMPOST(1)});
    }
    return program;
  }

  Program packing() {
    Program program;
    for (unsigned round = 0; round < kRounds; ++round) {
      for_each_packer([&](uint32_t words) {
        set(program, cfg::THCON_SEC0_REG1_L1_Dest_addr, kData / 16 + pick(3 * kInputLines), words);
      });
      program.delay(8).tensix({tt::SEMWAIT(kBlockAll, 1, 1)});
      program.tensix({tt::SETADCXX(4, on_wormhole() ? 63 : 15, 0)});
      const uint32_t pack = on_wormhole() ? tt::wormhole::PACR(0, 0, pick(2) * 15, 0, 0, 0, 0)
                                          : tt::PACR(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
      for (uint32_t row = 0; row < kRows; row += 4)
        program.tensix({tt::SETADC(4, 0, 1, row), pack | (row + 4 == kRows ? 1 : 0)});
      program.tensix({tt::STALLWAIT(kBlockAll, 1U << waiting::kPackerDone), tt::SEMGET(1)});
      program.tensix_sync();
    }
    return program;
  }

  Generation chip_;
  std::mt19937 random_;
  ConfigState config_{chip_};
  Bench bench_;
};

TEST_CASE("A tape changes no data and no cycle") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  constexpr uint32_t kSeeds = 30;
  unsigned played = 0;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(chip, seed);
    played += Pipeline(chip, seed).run() > 5000 ? 1 : 0;
  }
  // The units' references cannot be taped.
  CHECK(played >= (uses_references() ? 0 : kSeeds * 3 / 4));
}

}  // namespace
}  // namespace tensim::test
