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
  bool negative = false;
  int magnitude = 0;

  int rank() const { return negative ? -magnitude : magnitude; }
};
constexpr Candidate kLowest{true, low_bits(kIntegerInputBits)};

Candidate scaled(uint32_t datum, uint32_t scale, SrcStyle style) {
  // The tests for zero see eight bits of exponent, whatever the style.
  if (src_fields(scale, SrcStyle::tf32).exponent == 0) return kLowest;
  if (src_fields(datum, SrcStyle::tf32).exponent == 0) return {};
  const Fields src = src_fields(datum, style);
  if (style == SrcStyle::int8) return {src.negative, src.fraction};
  const int exponent = src.exponent + src_fields(scale, style).exponent;
  return {src.negative, exponent << kSrcFractionBits | src.fraction};
}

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
    if (integer_) return {old.negative, old.fraction & low_bits(kIntegerInputBits)};
    return {old.negative,
            (old.exponent + bias_) << kSrcFractionBits | old.fraction >> kFractionGap};
  }

  void write(DestBlock& dest, unsigned column, Candidate maximum) const {
    write_dest(dest, 0, column, format_, discarded_ ? Fields{} : fields_of(maximum));
  }

 private:
  Fields fields_of(Candidate maximum) const {
    if (integer_) return {maximum.negative, 0, maximum.magnitude & low_bits(kIntegerOutputBits)};
    const int exponent = maximum.magnitude >> kSrcFractionBits;
    if (exponent == 0) return {};
    return {maximum.negative, exponent - bias_,
            (maximum.magnitude & low_bits(kSrcFractionBits)) << kFractionGap};
  }

  bool integer_;
  bool discarded_;  // An integer leaves no room for the winner's name, which prevails.
  DestFormat format_;
  int bias_;
};

}  // namespace

void max_pool(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcRow& b, bool arg_max,
              MatrixMode mode, DestBlock& dest) {
  const RunningMaximum running(arg_max, mode);
  for (unsigned column = 0; column < kColumns; ++column) {
    Candidate maximum = running.read(dest, column);
    const auto takes_lead = [&](uint32_t datum, uint32_t scale) {
      const Candidate challenger = scaled(datum, scale, mode.a);
      const bool leads = challenger.rank() >= maximum.rank();
      if (leads) maximum = challenger;
      return leads;
    };

    const int history = mode.dest_32b ? dest.low[0][column] : 0;
    const int pass = next_pass(history);
    int winner = history & kWinnerMask;
    for (const unsigned row : kTopRowOrder) {
      if (takes_lead(a_top[row][column], b[row])) winner = winner_code(pass, row);
    }
    // The bottom rows can raise the maximum, but are never named as the winner.
    for (unsigned row = 0; row < kBlockRows; ++row) {
      takes_lead(a_bottom[row][column], b[kBlockRows + row]);
    }

    running.write(dest, column, maximum);
    if (arg_max && mode.dest_32b) dest.low[0][column] = static_cast<uint16_t>(pass | winner);
    for (unsigned row = 1; row < kPoolRows; ++row) {
      dest.high[row][column] = 0;
      if (!mode.dest_32b) continue;
      uint16_t& low = dest.low[row][column];
      low = static_cast<uint16_t>(arg_max ? next_pass(low) : 0);
    }
  }
}

}  // namespace tensim
