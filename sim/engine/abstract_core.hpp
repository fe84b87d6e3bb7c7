// An abstract interpreter: a register holds a known value or any. Values that differ from one turn
// of a loop to the next, such as counters, become any, and a branch on those goes both ways.
#pragma once

#include "models/chip/chip.hpp"
#include "sim/engine/core_explorer.hpp"

namespace tensim::exploring {

using riscv::Decoded;
using riscv::Format;
using riscv::Op;

struct Value {
  std::optional<uint32_t> bits;
  uint32_t load = 0;  // The index in `loads_` of the shared word that it comes from, or 0.
};

struct Path {
  uint32_t pc = 0;
  uint32_t stack = 0;
  std::array<Value, 32> x{};
  std::map<uint32_t, Value> stored;  // Local RAM and NoC command buffers, by word.
};

struct Load {
  uint32_t pc = 0;
  uint32_t stack = 0;
  WordValue word;
  bool of_csr = false;
  unsigned branches = 0;  // That it has decided.
};

class Explorer {
 public:
  // A hopeful explorer skips what it cannot follow, and lets every test of shared state go both
  // ways.
  Explorer(Chip& chip, GridPoint place, CoreId id, PossibleWords& words, bool hopeful)
      : chip_(chip),
        tile_(chip.tile(place)),
        core_(tile_.core(id)),
        id_(id),
        words_(words),
        hopeful_(hopeful) {}

  // False if it lost track of a path.
  bool explore();
  std::optional<EndlessLoop::Poll> commonest_poll() const;
  std::vector<Signal> signals;

 private:
  static constexpr unsigned kMaxSteps = 20000;
  static constexpr unsigned kMaxHopefulSteps = 4000;
  static constexpr size_t kExactTurns = 16;
  static constexpr uint32_t kMaxCopyBytes = 1024;

  bool step(Path path);
  bool branch(Path& path, const Decoded& instruction);
  bool jump(Path& path, const Decoded& instruction, std::optional<uint32_t> target);
  bool load(Path& path, const Decoded& instruction, std::optional<uint32_t> address);
  bool store(Path& path, uint32_t address, uint32_t bytes, Value value);
  bool send(const Path& path, const Niu& niu, uint32_t command_register);
  bool push(const Path& path, std::optional<uint32_t> word);
  bool go_on(Path path, unsigned rd = 0, Value value = {});
  void revisit(Path path);
  bool widen(Path& wide, const Path& other);
  Value read_from(const Path& path, WordValue word, bool of_csr);
  Value private_word(const Path& path, uint32_t address);
  Site site(uint32_t pc, uint32_t stack) const;

  Chip& chip_;
  TensixTile& tile_;
  riscv::Core& core_;
  CoreId id_;
  PossibleWords& words_;
  bool hopeful_;
  std::vector<Path> open_;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Path>> loop_heads_;  // By pc and stack.
  std::vector<Load> loads_{1};
};

}  // namespace tensim::exploring
