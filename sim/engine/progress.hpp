// The line that a terminal shows during a long run. There is one for the whole process.
#pragma once

#include <cstdint>
#include <optional>

namespace tensim {

class Chip;

// One chip's part in it.
class Progress {
 public:
  ~Progress();

  // Does nothing unless standard error is a terminal.
  void follow(Chip& chip);
  // The chip is about to run. After a long pause, that counts as a new run.
  void resume() const;

  std::optional<uint64_t> operations_done;  // If empty, Tensix instructions are counted.
  bool is_quiet = false;

 private:
  void update();

  const Chip* chip_ = nullptr;
  uint64_t counted_cycles_ = 0;
};

// Call it before printing, from any thread. The line comes back if the run goes on.
void erase_progress();

}  // namespace tensim
