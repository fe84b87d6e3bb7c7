// The parts of a tile whose time is accounted for.
#pragma once

#include "models/common/types.hpp"

namespace tensim {

enum class Part : uint8_t {
  brisc,
  trisc0,
  trisc1,
  trisc2,
  ncrisc,
  thread0,
  thread1,
  thread2,
  unpacker0,
  unpacker1,
  matrix,
  vector,
  packer,
  config_unit,
  scalar_unit,
  mover,
};

inline constexpr unsigned kParts = 16;
inline constexpr std::array<std::string_view, kParts> kPartNames = {
    "brisc",     "trisc0",    "trisc1", "trisc2", "ncrisc", "thread0",     "thread1",     "thread2",
    "unpacker0", "unpacker1", "matrix", "vector", "packer", "config_unit", "scalar_unit", "mover"};

constexpr unsigned index_of(Part part) { return static_cast<unsigned>(part); }
constexpr std::string_view name_of(Part part) { return kPartNames[index_of(part)]; }
constexpr Part part_of(CoreId core) { return static_cast<Part>(core); }
constexpr Part thread_part(unsigned thread) { return static_cast<Part>(kCores + thread); }
constexpr Part unpacker_part(unsigned index) {
  return index == 0 ? Part::unpacker0 : Part::unpacker1;
}
constexpr bool is_core(Part part) { return part < Part::thread0; }
constexpr bool is_unit(Part part) { return part > Part::thread2; }

}  // namespace tensim
