#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace tensim {

// For a condition that is no branch's own, where [[unlikely]] cannot go.
[[gnu::always_inline]] constexpr bool rarely(bool condition) {
  return __builtin_expect(static_cast<int>(condition), 0) != 0;
}

// See models/steady.
class ControlState;
class Tape;

using Cycle = uint64_t;
inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();
// Unlike std::max it takes values, so the host never has to choose between two addresses.
constexpr Cycle later_of(Cycle a, Cycle b) { return a < b ? b : a; }

// Where a tile sits on the chip, in NoC 0 coordinates.
struct GridPoint {
  unsigned x = 0;
  unsigned y = 0;
  bool operator==(const GridPoint&) const = default;
};

enum class CoreId : uint8_t { brisc, trisc0, trisc1, trisc2, ncrisc };
inline constexpr unsigned kCores = 5;
inline constexpr unsigned kThreads = 3;
inline constexpr std::array<std::string_view, kCores> kCoreNames = {"brisc", "trisc0", "trisc1",
                                                                    "trisc2", "ncrisc"};

constexpr unsigned index_of(CoreId core) { return static_cast<unsigned>(core); }
constexpr std::string_view name_of(CoreId core) { return kCoreNames[index_of(core)]; }
constexpr bool is_trisc(CoreId core) { return core != CoreId::brisc && core != CoreId::ncrisc; }
// The Tensix thread that a TRISC feeds, and the reverse.
constexpr unsigned thread_of(CoreId trisc) { return index_of(trisc) - 1; }
constexpr CoreId trisc_of(unsigned thread) { return static_cast<CoreId>(thread + 1); }

}  // namespace tensim
