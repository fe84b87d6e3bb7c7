// Follows the cores of one tile past their print sites.
#pragma once

#include <deque>

#include "sim/debug/backlog.hpp"
#include "sim/debug/print_writer.hpp"

namespace tensim::debug {

struct PrintedLine {
  Cycle cycle;
  GridPoint tile;
  CoreId core;
  std::string text;
};

class TilePrinter final : public Backlog {
 public:
  explicit TilePrinter(const Agenda& agenda) : Backlog(agenda) { times_parts = true; }

  void load(const CoreView& view, std::shared_ptr<const job::PrintSites> sites);
  void unload() { cores_ = {}; }
  // Between cycles. Returns the cycle of the first print that is held back, which at the end of a
  // program none is.
  Cycle collect(std::vector<PrintedLine>& lines, bool is_end);

  using Backlog::on;
  void on(const event::CoreExecute& execute) override;
  void on(const event::CoreLoad& load) override;
  void on(const event::Issue& issue) override;
  void on(const event::WaitMet& wait) override;
  void on(const event::Completion& completion) override;

 private:
  // An item that the core has passed. It may wait for a load's answer, and a slice for the thread.
  struct Passed {
    const job::PrintSite* site;
    Cycle cycle;
    std::array<uint32_t, 32> registers;
    Mark mark;
    uint32_t math_offset;  // In DEST, as the last instruction before it issued.
    std::optional<PrintValue> value = {};
    bool awaits_thread = false;
  };
  struct AwaitedLoad {
    uint32_t pc;
    riscv::Decoded instruction;
    bool is_in_register = true;  // No later instruction has overwritten that.
  };
  struct PrintingCore {
    CoreView view;
    std::shared_ptr<const job::PrintSites> sites;
    std::optional<uint32_t> answered_pc = {};
    std::optional<AwaitedLoad> awaited = {};
    std::deque<Passed> passed = {};
    PrintWriter writer = {};
    PrintedLine line = {};
  };

  void pass(PrintingCore& core, const job::PrintSite& site, const CoreRegisters& registers);
  void catch_up(Cycle units_at, bool is_end = false);
  void add_text(PrintingCore& core, Cycle cycle, std::string_view text);
  void end_line(PrintingCore& core);

  std::array<std::optional<PrintingCore>, kCores> cores_;
  size_t held_back_ = 0;
  std::vector<PrintedLine> lines_;
};

}  // namespace tensim::debug
