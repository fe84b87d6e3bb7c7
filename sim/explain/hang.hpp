// Says why a chip has stopped: who waits for whom, and where that starts.
#pragma once

#include <functional>

#include "sim/engine/simulator.hpp"

namespace tensim::explain {

// What the host knows and the chip does not. The functions may be left out.
struct HangContext {
  std::vector<GridPoint> tiles;  // The Tensix tiles in use.
  // Whether the host still waits for this core. Any other that has halted has finished.
  std::function<bool(GridPoint, CoreId)> is_awaited = {};
  // The variable at an address of L1, or nothing.
  std::function<std::string(GridPoint, uint32_t)> name_of_word = {};
};

// A finding of kind `hang`, with the waits nearest to the cause first and no source lines.
Finding explain_hang(Simulator& simulator, const HangContext& context, std::string message);

// For a host that leaves without saying what it waited for. Firmware idles by polling L1, so that
// counts only if the host was seen to give up.
std::optional<Finding> hang_at_exit(Simulator& simulator, const std::vector<GridPoint>& tiles,
                                    bool host_gave_up);

}  // namespace tensim::explain
