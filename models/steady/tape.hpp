#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "models/memory/early_reads.hpp"
#include "models/memory/line.hpp"

namespace tensim {

class L1Memory;

// The moves of data in one turn of a loop, in their order. A move reads and writes only data: all
// that it needs of the control state, such as addresses and formats, it has by value. It may use a
// unit's queue as a buffer, since no data is in one between turns.
class Tape {
 public:
  template <typename Move>
  [[gnu::cold, gnu::noinline]] void add(Move move) {
    moves_.emplace_back(std::move(move));
  }
  // The turn does something that cannot be taped.
  void spoil() { is_spoilt_ = true; }
  // The cores fetch or load these bytes of L1, so no move may write them.
  void rely_on(uint32_t address, uint32_t count);
  void note_written(AddressBounds bytes) { written_.push_back(bytes); }

  // Call it as the turn ends. Returns false if the tape is of no use.
  bool seal(const L1Memory& l1);
  // Whether L1 still has what the cores read, and nobody waits for what the moves write.
  bool suits(const L1Memory& l1) const;
  void play(Cycle cycles_later);
  // For a move that needs to know when it is.
  Cycle cycles_later() const { return cycles_later_; }

 private:
  using Line = std::array<uint8_t, kLineBytes>;

  bool is_spoilt_ = false;
  Cycle cycles_later_ = 0;
  std::vector<std::function<void()>> moves_;
  std::map<uint32_t, Line> relied_on_;  // By address.
  std::vector<AddressBounds> written_;
};

// Makes a move, and adds it to the tape if there is one.
template <typename Move>
[[gnu::always_inline]] inline void move_data(Tape* tape, Move move) {
  move();
  if (rarely(tape != nullptr)) tape->add(move);
}

}  // namespace tensim
