#include "models/tensix/pack/sideband.hpp"

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim {
namespace {

// The first two repeat for each thread, and the first three for each packer.
constexpr uint32_t kLastSize = 0x18;
constexpr uint32_t kTotalSize = 0x1C;
constexpr uint32_t kZeroFlags = 0x20;
constexpr uint32_t kRegisterBases = 0x38;
constexpr uint32_t kScalers = 0x3C;
constexpr uint32_t kThreadStride = 0x40;
constexpr uint32_t kPackerStride = 0x100;
constexpr unsigned kScalerBits = 9;

bool is_scalers(uint32_t offset) {
  return offset == kScalers || offset == kScalers + kPackerStride;
}

// The register of packer 0 and thread 0 that this one repeats, if any.
std::optional<uint32_t> repeated_register(uint32_t offset) {
  const uint32_t first = offset % kThreadStride;
  const bool per_thread = (first == kLastSize || first == kTotalSize) &&
                          offset % kPackerStride / kThreadStride < kThreads;
  const bool exists = offset < kWormholePackers * kPackerStride &&
                      (per_thread || offset % kPackerStride == kZeroFlags);
  return exists ? std::optional(first) : std::nullopt;
}

}  // namespace

void PackerSideband::record_tile(unsigned packer, unsigned thread, uint32_t lines,
                                 bool counts_header) {
  packers_[packer].last_thread = thread;
  packers_[packer].last_lines = lines;
  packers_[packer].total_lines[thread] += lines + (counts_header ? 1 : 0);
}

void PackerSideband::record_exponent(unsigned packer, uint32_t exponent, bool binned) {
  Packer& record = packers_[packer];
  if (packer == 0) largest_exponents_[0] = std::max<uint32_t>(largest_exponents_[0], exponent);
  uint8_t& bin = record.histogram[exponent % record.histogram.size()];
  if (binned && bin != UINT8_MAX) ++bin;
}

void PackerSideband::clear_histograms() {
  for (Packer& packer : packers_) packer.histogram = {};
  largest_exponents_ = {};
}

// The value is a count of tiles, and above it their size, scaled for the output format.
std::optional<PackerSideband::RegisterWrite> PackerSideband::register_write(
    isa::wormhole::PACR_SETREG operands, FormatCode out) const {
  const unsigned base = operands.addr_sel();
  const uint32_t address =
      map::kLocalRam + (bits(register_bases_, 20 + 2 * base, 2) << 18 | operands.stream_id() << 12 |
                        bits(register_bases_, 10 * base, 10) << 2);
  if (address < map::kTdmaRegisters) throw_undefined("PACR_SETREG below the tile's registers");
  if (address >= map::kMopConfig) return std::nullopt;
  const uint32_t scaled = operands.value() * scalers_[static_cast<unsigned>(out) % 4];
  return RegisterWrite{address, operands.value() | bits(scaled, 0, 17) << 12};
}

// The zero flags are always clear, as only compression sets them.
PackerSideband::Signals PackerSideband::signals(unsigned source, unsigned which, unsigned thread,
                                                const PackerConfig& config) {
  enum Source : unsigned { kSizes, kFlags, kHeaders, kHistograms = 6, kResetSizes = 8, kLargest };
  Signals values{};
  if (source == kSizes) {
    for (unsigned i = 0; i < kWormholePackers; ++i) {
      values[i] =
          uint32_t{packers_[i].total_lines[thread]} << 16 | packers_[i].last_lines_of(thread);
    }
  } else if (source >= kHeaders && source < kHistograms) {
    const PackContext context(config, source - kHeaders);
    values[0] = bits(packers_[context.index()].last_lines_of(thread) + 1, 0, 16);
    values[1] = context.get(cfg::THCON_SEC0_REG1_Out_data_format) << 16 |
                (context.compresses() ? 0 : 1U << 20);
  } else if (source >= kHistograms && source < kResetSizes) {
    std::memcpy(values.data(),
                &packers_[which % 4].histogram[(source - kHistograms) * sizeof values],
                sizeof values);
  } else if (source == kResetSizes) {
    for (unsigned i = 0; i < kWormholePackers; ++i) {
      if (bit(which, i)) packers_[i].total_lines = {};
    }
  } else if (source == kLargest) {
    values[0] = *std::max_element(largest_exponents_.begin(), largest_exponents_.end());
  }
  return values;
}

std::optional<uint32_t> PackerSideband::read(uint32_t offset) const {
  constexpr uint32_t kEveryFifoEmpty = 0x55;
  if (offset == kRegisterBases) return register_bases_ << 8 | kEveryFifoEmpty;
  if (is_scalers(offset)) {
    uint32_t value = 0;
    for (unsigned i = 0; i < 3; ++i) value |= scalers_[i] << kScalerBits * i;
    for (unsigned i = 0; i < kWormholePackers; ++i) value |= packers_[i].busy ? 1U << (27 + i) : 0;
    return value;
  }
  const std::optional<uint32_t> first = repeated_register(offset);
  if (!first) return std::nullopt;
  if (first == kZeroFlags) return 0;
  const Packer& packer = packers_[offset / kPackerStride];
  const unsigned thread = offset % kPackerStride / kThreadStride;
  return first == kLastSize ? packer.last_lines_of(thread) : packer.total_lines[thread];
}

bool PackerSideband::write(uint32_t offset, uint32_t value) {
  const std::optional<uint32_t> first = repeated_register(offset);
  if (offset == kRegisterBases) {
    register_bases_ = value;
  } else if (is_scalers(offset)) {
    for (unsigned i = 0; i < 3; ++i) scalers_[i] = bits(value, kScalerBits * i, kScalerBits);
  } else if (first == kTotalSize) {
    for (unsigned i = 0; i < kWormholePackers; ++i) {
      if (!bit(value, 16 + i)) continue;
      packers_[i].total_lines = {};
      packers_[i].output_offset = bits(value, 0, 16);
    }
  } else {
    return first.has_value();
  }
  return true;
}

}  // namespace tensim
