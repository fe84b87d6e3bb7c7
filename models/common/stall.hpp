#pragma once

#include <string_view>

#include "models/common/stepping.hpp"

namespace tensim {

enum class StallReason : uint8_t {
  none,
  unit_busy,
  previous_instruction,
  wait_release,
  semaphore,
  mutex,
  srca_data,
  srcb_data,
  srca_space,
  srcb_space,
  unpacker0_room,
  unpacker1_room,
  dest_hazard,
  move_shadow,
  scalar_drain,
  unpacker0_drain,
  unpacker1_drain,
  packer_drain,
  matrix_drain,
  vector_drain,
  vector_result,
  dest_half,
  mover_drain,
  mover_room,
  l1_condition,
  stream,
  auto_sync,
  config_drain,
  register_store,
  frontend_drain,
  mop_drain,
  fifo_full,
  mailbox_empty,
  mailbox_full,
  pc_buffer_empty,
  pc_buffer_full,
  pc_buffer_barrier,
  store_queue,
};

// What is waited for, as it follows the words "waits for".
std::string_view describe(StallReason reason);

// Why something cannot happen in this cycle. False when it can.
struct Stall {
  StallReason reason = StallReason::none;
  // Woken when it is worth trying again. Null means: try in the next cycle.
  WaitList* until = nullptr;

  explicit operator bool() const { return reason != StallReason::none; }

  // Arranges for `part` to try again, and returns what its step() should.
  Cycle retry(const Stepper& part, Cycle now) const {
    if (until == nullptr) return now + 1;
    until->add(part);
    return kNever;
  }
};

}  // namespace tensim
