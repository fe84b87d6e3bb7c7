// A TRISC runs ahead of its Tensix thread. This tells when the thread has caught up with a point in
// the core's program.
#pragma once

#include "sim/debug/core_view.hpp"

namespace tensim::debug {

class Backlog : public NodeObserver {
 public:
  // The number of the last instruction that a core has pushed.
  using Mark = uint32_t;

  explicit Backlog(const Agenda& agenda) : agenda_(agenda) {}

  Mark mark(const CoreView& core) const;
  // Whether everything up to the mark has taken effect. The units have acted in the cycles before
  // `units_at`. Cores that are not TRISCs have no backlog.
  bool has_finished(const CoreView& core, Mark mark, Cycle units_at) const;

  using NodeObserver::on;
  void on(const event::Push& push) override;
  void on(const event::Issue& issue) override;
  void on(const event::WaitMet& wait) override;
  void on(const event::Completion& completion) override;

 protected:
  const Agenda& agenda_;

 private:
  struct Work {
    Mark push_number;
    uint32_t issue_number;
    unsigned completions_left;
    Cycle finishes_at;
  };
  struct ThreadWork {
    Mark pushed = 0;
    std::optional<Mark> latched_wait;
    std::vector<Work> in_units;
  };

  std::array<ThreadWork, kThreads> threads_;
};

}  // namespace tensim::debug
