// A run as the target of GDB.
#pragma once

#include <set>

#include "sim/debug/gdb/target.hpp"
#include "sim/debug/memory_users.hpp"
#include "sim/debug/sliced_run.hpp"

namespace tensim::debug {

// Breakpoints and watchpoints are found by looking at each cycle, and leave memory alone.
class Debugger final : public gdb::Target {
 public:
  Debugger(const job::Plan& plan, Simulator& simulator, SlicedRun& run,
           PerTile<MemoryUsers>& tiles);

  const gdb::Inventory& inventory() const override { return inventory_; }
  std::string status_of(gdb::ThreadId thread) override;
  uint32_t read_register(gdb::ThreadId thread, unsigned number) override;
  bool write_register(gdb::ThreadId thread, unsigned number, uint32_t value) override;
  std::string read_memory(gdb::ThreadId thread, uint32_t address, uint32_t count) override;
  bool write_memory(gdb::ThreadId thread, uint32_t address, std::string_view bytes) override;
  bool insert(const gdb::Point& point, gdb::ThreadId selected) override;
  void remove(const gdb::Point& point) override;
  std::string monitor(std::string_view command, gdb::ThreadId selected) override;
  gdb::Stop resume(std::span<const gdb::Motion> motions,
                   const std::function<bool()>& is_interrupted) override;

 private:
  // GDB has one address space for all threads, so a watchpoint stays with the one that set it.
  struct Watch {
    gdb::ThreadId owner = 0;
    bool is_inserted = true;
    std::vector<uint8_t> contents = {};          // In L1, before the cycle under way.
    std::set<gdb::ThreadId> explained_for = {};  // Selected when the user was told whose it is.
  };

  // debugger.cpp
  GridPoint place_of(gdb::ThreadId thread) const { return places_[thread]; }
  void note_edit();
  // debugger_running.cpp
  bool has_breakpoint(gdb::ThreadId thread);
  std::optional<gdb::Stop> replay(std::span<const gdb::Motion> motions);
  std::optional<gdb::Stop> replay_cycle(gdb::ThreadId thread, const gdb::Motion& motion,
                                        Cycle cycle, bool may_stop);
  void follow_one_cycle();
  gdb::Stop ending(std::span<const gdb::Motion> motions, gdb::ThreadId mover);
  std::string drain(gdb::ThreadId thread);
  // debugger_watches.cpp
  bool covers(const gdb::Point& point, const Watch& watch, gdb::ThreadId thread) const;
  std::optional<gdb::Point> watchpoint_hit(gdb::ThreadId thread, const MemoryUse& use) const;
  std::span<const uint8_t> watched_l1(const gdb::Point& point, const Watch& watch);
  void start_watching();
  void note_uses_by_others();
  std::string describe_watch(const gdb::Point& point, const Watch& watch) const;
  std::string move_watches_to(gdb::ThreadId thread);

  const job::Plan& plan_;
  Simulator& simulator_;
  SlicedRun& run_;
  PerTile<MemoryUsers>& tiles_;
  gdb::Inventory inventory_;
  // For each thread.
  std::vector<CoreHistory> cores_;
  std::vector<GridPoint> places_;
  std::vector<uint32_t> entries_;

  std::set<gdb::Point> breakpoints_;
  std::map<gdb::Point, Watch> watches_;
  std::string remarks_;  // For the next stop.
  bool has_told_of_end_ = false;
};

}  // namespace tensim::debug
