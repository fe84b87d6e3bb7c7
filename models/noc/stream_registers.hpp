#pragma once

#include <unordered_map>

#include "models/isa/generation.hpp"
#include "models/noc/watched_registers.hpp"

namespace tensim {

// The registers of the NoC overlay's idle streams, in which circular buffers keep their counts.
// Streams never run.
class StreamRegisters final : public sc_core::sc_module, public WatchedRegistersIf {
 public:
  StreamRegisters(const sc_core::sc_module_name& name, Generation chip);

  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;
  Watchpoint* watchpoint(uint32_t address) override;

 private:
  static constexpr unsigned kStreams = 64;

  // The registers that are more than storage, by their index within a stream.
  struct Layout {
    uint32_t remote_source;
    uint32_t buffer_start;
    uint32_t buffer_size;
    uint32_t phase_advance;
    uint32_t space_update;
    uint32_t space;  // One for each destination.
  };

  Layout layout_;
  std::unordered_map<uint32_t, uint32_t> words_;
  std::array<Watchpoint, kStreams> watchpoints_;
};

}  // namespace tensim
