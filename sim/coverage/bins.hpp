// What the bins are called, and which of them a chip can reach.
#pragma once

#include <vector>

#include "models/numeric/matrix_types.hpp"
#include "models/observe/events.hpp"
#include "sim/coverage/coverage.hpp"

namespace tensim::coverage {

struct ConversionBin {
  enum class Path : uint8_t { unpack_to_src, unpack_to_dest, pack };
  Path path;
  FormatCode from;
  FormatCode to;

  std::string name() const;
  auto operator<=>(const ConversionBin&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct ArithmeticBin {
  SrcStyle a;
  SrcStyle b;
  bool dest_32b;

  std::string name() const;
  auto operator<=>(const ArithmeticBin&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class DestUser : uint8_t { unpacker, matrix, vector, packer, core };

struct DestBin {
  DestUser user;
  event::Use use;
  bool wide;
  bool remap;
  bool swizzle;  // Only with `wide`.

  std::string name() const;
  auto operator<=>(const DestBin&) const = default;  // NOLINT(modernize-use-nullptr)
};

std::string half_bin(DestUser user, unsigned half);
std::string phase_bin(unsigned phase);
inline constexpr const char* kHighHalfBin = "16b_as_high_half";
// Not being at work, for some other cause than having none or jitter.
bool is_stall(StallReason reason);

// The names in each group, in the order in which to list them.
using Plan = std::array<std::vector<std::string>, kGroupNames.size()>;
Plan plan_for(Generation chip);

}  // namespace tensim::coverage
