// Plays the queues against each other in simulated time. Internal, and for one thread at a time.
#pragma once

#include <deque>

#include "runtime/device/launcher.hpp"

namespace tensim::runtime::detail {

// One program runs at a time. Transfers run beside it, and share the PCI Express link. Of the
// commands that could act in a cycle, the one that was enqueued first does.
class CommandProcessor {
 public:
  CommandProcessor(const Geometry& geometry, const DeviceOptions& options,
                   const explain::Suppressions& suppressions);

  Cycle now() const { return launcher_.now(); }
  trace::Recorder& recorder() { return launcher_.recorder(); }
  Progress& progress() { return launcher_.simulator().progress(); }
  void push(Command command) { queues_[command.queue].commands.push_back(std::move(command)); }
  // Then what happens next does not depend on what the host enqueues later.
  bool every_queue_is_busy() const;

  // Does one thing, in a short time and not beyond `horizon`. Returns the command that it finished,
  // if it did. Throws DeviceError.
  std::optional<Command> step(Cycle horizon);

 private:
  struct Queue {
    std::deque<Command> commands;
    Sequence finished = 0;
    // These are about the first command.
    bool started = false;
    uint64_t pages_moved = 0;
    Cycle next_pages_at = kNever;
  };

  bool can_act(const Queue& queue) const;
  // Returns true if that finishes the command.
  bool act(Queue& queue);
  void request_pages(Queue& queue, const Transfer& transfer, Cycle earliest);
  void move_pages(Queue& queue, const Transfer& transfer);
  Command retire(Queue& queue);

  const Geometry& geometry_;
  Launcher launcher_;
  std::vector<Queue> queues_;
  Queue* launching_ = nullptr;
  std::array<Cycle, 2> link_free_at_{};  // By direction.
};

}  // namespace tensim::runtime::detail
