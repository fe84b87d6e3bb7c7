// GMPOOL. It compares sign-magnitude numbers, so it never rounds; but a scaled exponent that leaves
// DEST's range wraps round.
#include <array>
#include <cstdint>

#include "models/numeric/matrix_arithmetic.hpp"
#include "models/numeric/matrix_formats.hpp"

namespace tensim {
namespace {

using namespace numeric;

constexpr unsigned kPoolRows = 4;
constexpr int kIntegerInputBits = 19;
constexpr int kIntegerOutputBits = 13;

// With arg-max, the low half of a DEST datum counts the GMPOOLs so far in bits 11..8, and names the
// winner below that: the count at which it won in bits 7..4, and its row, scrambled, in bits 2..0.
constexpr int kWinnerMask = 0xff;
constexpr int next_pass(int low_half) { return (low_half + 0x100) & 0xf00; }
constexpr int winner_code(int pass, unsigned row) {
  return pass >> 4 | static_cast<int>(3 * row % kBlockRows);
}

// A tie goes to the row that comes later here.
constexpr std::array<unsigned, kBlockRows> kTopRowOrder = {4, 5, 6, 7, 0, 1, 2, 3};

// A float's magnitude is its exponent, biased twice, above kSrcFractionBits of fraction.
struct Candidate {
  int sign = 0;  // -1 if negative.
  int magnitude = 0;

  int rank() const { return (magnitude ^ sign) - sign; }
};
constexpr Candidate kLowest{-1, low_bits(kIntegerInputBits)};

// The tests for zero see eight bits of exponent, whatever the style.
bool counts_as_zero(uint32_t datum) { return src_fields(datum, SrcStyle::tf32).exponent == 0; }

// In a form that the compiler can vectorise.
Candidate scaled(uint32_t datum, uint32_t scale, SrcStyle style) {
  const Fields src = src_fields(datum, style);
  const int exponent = src.exponent + src_fields(scale, style).exponent;
  const int magnitude = (exponent << kSrcFractionBits | src.fraction) &
                        (style == SrcStyle::int8 ? low_bits(kSrcFractionBits) : -1);
  const int counts = counts_as_zero(datum) ? 0 : -1;
  const int lowest = counts_as_zero(scale) ? -1 : 0;
  return {(static_cast<int>(datum) >> 31 & counts) | lowest,
          (magnitude & counts & ~lowest) | (kLowest.magnitude & lowest)};
}

// The leader of each column, and the name of the last winner.
struct Standings {
  std::array<int, kColumns> signs;
  std::array<int, kColumns> magnitudes;
  std::array<int, kColumns> winners;

  Candidate leader(unsigned column) const { return {signs[column], magnitudes[column]}; }
};

void replace(int& value, int where, int with) { value ^= (value ^ with) & where; }

// How the running maximum is kept in row 0 of DEST.
class RunningMaximum {
 public:
  RunningMaximum(bool arg_max, MatrixMode mode)
      : integer_(mode.a == SrcStyle::int8 || (arg_max && mode.a == SrcStyle::tf32)),
        discarded_(arg_max && integer_) {
    // Arg-max takes the low half for itself, which leaves a float 16 bits.
    if (arg_max && !integer_) mode.dest_32b = false;
    format_ = dest_format(mode);
    bias_ = mode.dest_32b ? kWideBias : src_bias(mode);
  }

  Candidate read(const DestBlock& dest, unsigned column) const {
    const Fields old = read_dest(dest, 0, column, format_);
    if (integer_) return {-int{old.negative}, old.fraction & low_bits(kIntegerInputBits)};
    return {-int{old.negative},
            (old.exponent + bias_) << kSrcFractionBits | old.fraction >> kFractionGap};
  }

  void write(DestBlock& dest, unsigned column, Candidate maximum) const {
    write_dest(dest, 0, column, format_, discarded_ ? Fields{} : fields_of(maximum));
  }

 private:
  Fields fields_of(Candidate maximum) const {
    if (integer_) return {maximum.sign != 0, 0, maximum.magnitude & low_bits(kIntegerOutputBits)};
    const int exponent = maximum.magnitude >> kSrcFractionBits;
    if (exponent == 0) return {};
    return {maximum.sign != 0, exponent - bias_,
            (maximum.magnitude & low_bits(kSrcFractionBits)) << kFractionGap};
  }

  bool integer_;
  bool discarded_;  // An integer leaves no room for the winner's name, which prevails.
  DestFormat format_;
  int bias_;
};

void pool(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcRow& b, bool arg_max,
          MatrixMode mode, DestBlock& dest) {
  const RunningMaximum running(arg_max, mode);
  Standings standings;
  std::array<int, kColumns> passes;
  for (unsigned column = 0; column < kColumns; ++column) {
    const Candidate old = running.read(dest, column);
    const int history = mode.dest_32b ? dest.low[0][column] : 0;
    standings.signs[column] = old.sign;
    standings.magnitudes[column] = old.magnitude;
    standings.winners[column] = history & kWinnerMask;
    passes[column] = next_pass(history);
  }

  for (unsigned turn = 0; turn < kFaceRows; ++turn) {
    // The bottom rows can raise the maximum, but are never named as the winner.
    const bool in_top = turn < kBlockRows;
    const unsigned row = in_top ? kTopRowOrder[turn] : turn;
    const SrcRow& datums = in_top ? a_top[row] : a_bottom[row - kBlockRows];
#pragma GCC unroll 1
    for (unsigned column = 0; column < kColumns; ++column) {
      const Candidate challenger = scaled(datums[column], b[row], mode.a);
      const int leads = challenger.rank() >= standings.leader(column).rank() ? -1 : 0;
      replace(standings.signs[column], leads, challenger.sign);
      replace(standings.magnitudes[column], leads, challenger.magnitude);
      replace(standings.winners[column], in_top ? leads : 0, winner_code(passes[column], row));
    }
  }

  for (unsigned column = 0; column < kColumns; ++column) {
    running.write(dest, column, standings.leader(column));
    if (arg_max && mode.dest_32b)
      dest.low[0][column] = static_cast<uint16_t>(passes[column] | standings.winners[column]);
  }
  for (unsigned row = 1; row < kPoolRows; ++row) {
    dest.high[row] = {};
    if (!mode.dest_32b) continue;
    for (uint16_t& low : dest.low[row]) low = static_cast<uint16_t>(arg_max ? next_pass(low) : 0);
  }
}

}  // namespace

void max_pool(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcRow& b, bool arg_max,
              MatrixMode mode, DestBlock& dest) {
  kRecompiled<pool>(a_top, a_bottom, b, arg_max, mode, dest);
}

}  // namespace tensim
