// The cores, threads and unpackers of a stopped chip, and whom each of them needs.
#pragma once

#include "sim/explain/hang.hpp"

namespace tensim::explain {

struct Agent {
  enum class State {
    blocked,  // The hardware holds it.
    polling,  // It runs in a loop that it cannot leave by itself.
    running,
    asserted,  // Paused at ebreak.
    halted,    // In an endless loop, while the host still waits for it.
    finished,
    in_reset,
  };

  Wait wait;
  State state = State::blocked;
  std::optional<size_t> needs = {};  // Whoever could end its wait.
  bool needs_by_convention = false;  // For want of evidence.
  std::string wanted = {};           // What that one should do: "post semaphore 1".
  std::vector<Access> history = {};

  bool is_waiting() const { return state == State::blocked || state == State::polling; }
  bool is_absent() const { return state == State::finished || state == State::in_reset; }
};

// Every core of the tiles, and the threads and unpackers that wait.
std::vector<Agent> survey(Simulator& simulator, const HangContext& context);

// Fills in whom each needs, and words its wait in terms of what it waits on.
void link(std::vector<Agent>& agents, Simulator& simulator, const HangContext& context);

}  // namespace tensim::explain
