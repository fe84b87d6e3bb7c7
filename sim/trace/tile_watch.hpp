// Turns the models' events into happenings.
#pragma once

#include <unordered_map>

#include "sim/profile/activity_tracker.hpp"
#include "sim/trace/timeline.hpp"

namespace tensim::trace {

// Of a node that has no lanes. Others' transfers can still end there.
class ArrivalWatch final : public NodeObserver {
 public:
  ArrivalWatch(Timeline& timeline, const Agenda& agenda) : timeline_(timeline), agenda_(agenda) {}

  using NodeObserver::on;
  void on(const event::NocArrival& event) override;

 private:
  Timeline& timeline_;
  const Agenda& agenda_;
};

class TileWatch final : public profile::ActivityTracker {
 public:
  TileWatch(Timeline& timeline, GridPoint tile, const Agenda& agenda)
      : ActivityTracker(agenda), timeline_(timeline), tile_(tile), arrivals_(timeline, agenda) {}

  void forget_code() { code_.clear(); }

  using ActivityTracker::on;
  // tile_watch.cpp
  void on(const event::CoreExecute& event) override;
  void on(const event::CoreStall& event) override;
  void on(const event::Activity& event) override;
  void on(const event::Push& event) override;
  void on(const event::Issue& event) override;
  void on(const event::WaitMet& event) override;
  void on(const event::Completion& event) override;
  // resource_watch.cpp
  void on(const event::CoreLoad& event) override;
  void on(const event::CoreStore& event) override;
  void on(const event::UnitAccess& event) override;
  void on(const event::SemaphoreChange& event) override;
  void on(const event::SrcAction& event) override;
  void on(const event::SrcOwnerChange& event) override;
  void on(const event::DestAccess& event) override;
  void on(const event::CoreDestAccess& event) override;
  void on(const event::DestClear& event) override;
  // noc_watch.cpp
  void on(const event::NocStart& event) override;
  void on(const event::NocSent& event) override;
  void on(const event::NocArrival& event) override;

 private:
  // An instruction of a core, reached through one chain of calls.
  struct Code {
    const SourceFrame* line = nullptr;
    uint32_t word = 0;
    Cycle executed_at = 0;
  };
  // The latest instructions of a thread, by their numbers. Far fewer can be under way.
  struct ThreadHistory {
    static constexpr uint32_t kKept = 256;
    std::array<std::pair<Cycle, uint32_t>, kKept> pushes{};  // The cycle and the word.
    std::array<Cycle, kKept> issues{};
    uint32_t issued = 0;
  };

  void on_change(Part part, Cycle at, const profile::PartState& state) override;
  Cycle shown_now() const { return timeline_.shown(now()); }
  void file(const Happening::What& what) { timeline_.file({shown_now(), tile_, what}); }
  void set_value(unsigned lane, uint32_t value);
  void set_dest_user(unsigned halves, DestUser user);
  // Only while this tile runs, since finding a source line inspects it.
  Code& code_at(CoreId core, uint32_t pc, uint32_t caller);
  Moment moment_of(const riscv::BusAccess& access);
  Moment moment_of(const Instruction& instruction);

  Timeline& timeline_;
  GridPoint tile_;
  ArrivalWatch arrivals_;
  std::unordered_map<uint64_t, Code> code_;
  std::array<ThreadHistory, kThreads> threads_;
  std::array<uint32_t, kLanes> values_{};  // For a thread or a unit, its instruction.
  std::optional<Moment> last_src_action_;
  uint64_t transfers_ = 0;
};

}  // namespace tensim::trace
