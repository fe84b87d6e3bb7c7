#include "sim/coverage/bins.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"
#include "models/common/stall.hpp"
#include "models/tensix/pack/pack_conversion.hpp"
#include "models/tensix/unpack/unpack_conversion.hpp"
#include "sim/coverage/modifiers.hpp"

namespace tensim::coverage {
namespace {

using Names = std::vector<std::string>;
using event::Use;

constexpr unsigned kFormatCodes = 16;
constexpr unsigned kPhases = 4;
constexpr std::array kDestUserNames = {"unpacker", "matrix", "vector", "packer", "core"};

// The models themselves say which conversions exist.
bool exists_on(Generation chip, const ConversionBin& bin) {
  const auto passes = [](const auto& validate) {
    try {
      validate();
      return true;
    } catch (const Fault&) {
      return false;
    }
  };
  if (bin.path != ConversionBin::Path::pack) {
    const UnpackConversion unpack{.in = bin.from, .out = bin.to, .chip = chip};
    return passes([&] { unpack.validate(bin.path == ConversionBin::Path::unpack_to_dest); });
  }
  return std::ranges::any_of(std::array{false, true}, [&](bool wide) {
    const PackConversion pack{.dest_32b = wide, .intermediate = bin.from, .out = bin.to};
    return passes([&] { pack.validate(); });
  });
}

Names format_pairs_of(Generation chip) {
  using enum ConversionBin::Path;
  using enum SrcStyle;
  Names names;
  for (const ConversionBin::Path path : {unpack_to_src, unpack_to_dest, pack}) {
    for (unsigned pair = 0; pair < kFormatCodes * kFormatCodes; ++pair) {
      const ConversionBin bin{path, static_cast<FormatCode>(pair / kFormatCodes),
                              static_cast<FormatCode>(pair % kFormatCodes)};
      if (exists_on(chip, bin)) names.push_back(bin.name());
    }
  }
  for (const auto& [a, b] : {std::pair{bf16, bf16}, {tf32, bf16}, {tf32, tf32}, {fp16, fp16}}) {
    for (const bool wide : {false, true}) names.push_back(ArithmeticBin{a, b, wide}.name());
  }
  names.push_back(ArithmeticBin{int8, int8, true}.name());
  return names;
}

std::vector<Use> uses_by(DestUser user) {
  switch (user) {
    case DestUser::unpacker: return {Use::write};
    case DestUser::matrix: return {Use::read, Use::write, Use::update, Use::clear};
    case DestUser::packer: return {Use::read};
    default: return {Use::read, Use::write};
  }
}

// Only Blackhole remaps DEST, and shows it to the cores.
Names dest_modes_of(Generation chip) {
  using enum DestUser;
  const bool blackhole = chip == Generation::blackhole;
  Names names;
  for (const DestUser user : {unpacker, matrix, vector, packer, core}) {
    if (user == core && !blackhole) continue;
    for (const Use use : uses_by(user)) {
      for (unsigned mode = 0; mode < 8; ++mode) {
        const DestBin bin{user, use, (mode & 4) != 0, (mode & 1) != 0, (mode & 2) != 0};
        const bool is_mapped = bin.remap || bin.swizzle;
        if ((bin.wide || !bin.swizzle) && (!is_mapped || (blackhole && user != core)))
          names.push_back(bin.name());
      }
    }
    for (const unsigned half : {0, 1}) names.push_back(half_bin(user, half));
  }
  names.emplace_back(kHighHalfBin);
  return names;
}

bool is_stall_on(Generation chip, StallReason reason) {
  switch (reason) {
    case StallReason::vector_result:
    case StallReason::stream:
    case StallReason::auto_sync:
    case StallReason::float_result:
    case StallReason::serialising:
    case StallReason::local_ram_clear: return chip == Generation::blackhole;
    default: return is_stall(reason);
  }
}

}  // namespace

std::string ConversionBin::name() const {
  constexpr std::array kPaths = {"unpack_to_src", "unpack_to_dest", "pack"};
  return fmt::format("{}.{}->{}", kPaths[static_cast<unsigned>(path)], traits_of(from).name,
                     traits_of(to).name);
}

std::string ArithmeticBin::name() const {
  constexpr std::array kStyles = {"BF16", "TF32", "FP16", "INT8"};
  return fmt::format("matrix.{}*{}->{}b", kStyles[static_cast<unsigned>(a)],
                     kStyles[static_cast<unsigned>(b)], dest_32b ? 32 : 16);
}

std::string DestBin::name() const {
  constexpr std::array kUses = {"read", "write", "update", "clear"};
  constexpr std::array kMappings = {"linear", "remap", "swizzle", "remap+swizzle"};
  std::string access = fmt::format("{}.{}.{}b", kDestUserNames[static_cast<unsigned>(user)],
                                   kUses[static_cast<unsigned>(use)], wide ? 32 : 16);
  if (user == DestUser::core) return access;
  return fmt::format("{}={}", access, kMappings[(remap ? 1 : 0) + (swizzle ? 2 : 0)]);
}

std::string half_bin(DestUser user, unsigned half) {
  return fmt::format("{}.half={}", kDestUserNames[static_cast<unsigned>(user)],
                     half == 0 ? "lower" : "upper");
}

std::string phase_bin(unsigned phase) { return fmt::format("fidelity_phase={}", phase); }

bool is_stall(StallReason reason) {
  using enum StallReason;
  return std::ranges::count(std::array{none, jitter, idle, finished, reset}, reason) == 0;
}

Plan plan_for(Generation chip) {
  Plan plan;
  for (const OpcodeBins& opcode : opcode_bins(chip)) {
    if (opcode.mnemonic == nullptr) continue;
    plan[kOpcodes].emplace_back(opcode.mnemonic);
    for (const Modifier& modifier : opcode.modifiers) {
      for (uint32_t left = modifier.bins; left != 0; left &= left - 1)
        plan[kModifiers].push_back(modifier.name_of(opcode.mnemonic, std::countr_zero(left)));
    }
  }
  for (unsigned phase = 0; phase < kPhases; ++phase) plan[kModifiers].push_back(phase_bin(phase));
  plan[kFormatPairs] = format_pairs_of(chip);
  plan[kDestModes] = dest_modes_of(chip);
  for (unsigned index = 0; index < kStallReasons; ++index) {
    const auto reason = static_cast<StallReason>(index);
    if (is_stall_on(chip, reason)) plan[kStalls].emplace_back(name_of(reason));
  }
  return plan;
}

}  // namespace tensim::coverage
