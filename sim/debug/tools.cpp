#include "sim/debug/tools.hpp"

#include <fmt/format.h>

#include "sim/debug/debugger.hpp"
#include "sim/debug/dump.hpp"
#include "sim/debug/job_prints.hpp"
#include "sim/debug/loopback.hpp"
#include "sim/engine/progress.hpp"
#include "sim/input/text.hpp"

namespace tensim::debug {

namespace {

// Debug information should never change the code, and where it does, the plain ELF stays.
job::Plan with_marks(job::LineMarks marks, job::Job job, const job::ChosenChip& chip,
                     const job::Plan& plain) {
  for (job::KernelSpec& kernel : job.kernels) kernel.line_marks = marks;
  job::Plan marked = job::make_plan(job, chip, plain.library_root);
  for (job::TilePlan& tile : marked.tiles) {
    for (job::CoreImage& image : tile.images.cores) {
      const job::CoreImage& running = *plain.find(tile.place)->images.find(image.core);
      if (!load_alike(*image.elf, *running.elf)) image.elf = running.elf;
    }
  }
  return marked;
}

}  // namespace

struct Tools::Parts {
  Parts(const Options& options, const job::Plan& plan, Simulator& simulator)
      : options(options), plan(plan), simulator(simulator) {}

  RunEnd drive(std::span<const WordCondition> conditions, Cycle limit);
  void serve_gdb();

  const Options& options;
  const job::Plan& plan;
  Simulator& simulator;
  std::optional<job::Plan> for_dumps;
  std::optional<job::Plan> for_gdb;
  std::optional<DumpPoints> dumps;
  std::optional<JobPrints> prints;
  std::optional<SlicedRun> run;
  std::optional<Loopback> socket;
  std::optional<PerTile<MemoryUsers>> tiles;
  std::optional<Debugger> debugger;
  std::optional<gdb::Session> session;  // Once the run has ended, only if GDB waits for the status.
};

Tools::Tools(const Options& options, const job::Job& job, const job::ChosenChip& chip,
             const job::Plan& plan, Simulator& simulator, const SimulatorOptions& simulating,
             Cycle max_cycles)
    : parts_(std::make_unique<Parts>(options, plan, simulator)) {
  if (options.dump) check_dump_folder(*options.dump);
  if (!options.dump_at.empty()) {
    parts_->for_dumps = with_marks(job::LineMarks::for_dumps, job, chip, plan);
    parts_->dumps.emplace(options.dump_at, options.dump.value(), *parts_->for_dumps, simulator);
  }
  if (options.gdb_port) {
    const int64_t port = parse_integer(*options.gdb_port).value_or(-1);
    if (port < 0 || port > UINT16_MAX)
      throw InputError(fmt::format("--gdb: '{}' is not a port from 0 to 65535", *options.gdb_port));
    parts_->socket.emplace(port);
    parts_->for_gdb = with_marks(job::LineMarks::for_gdb, job, chip, plan);
    parts_->tiles.emplace(simulator.chip());
  }
  parts_->prints.emplace(job, chip, plan, simulator, simulating, max_cycles);
}

Tools::~Tools() = default;

job::Driver Tools::driver() {
  if (!parts_->dumps && !parts_->socket && !parts_->prints->follows_the_run()) return {};
  return std::bind_front(&Parts::drive, parts_.get());
}

RunEnd Tools::Parts::drive(std::span<const WordCondition> conditions, Cycle limit) {
  run.emplace(simulator, conditions, limit, dumps ? &*dumps : nullptr, prints->start());
  if (socket) serve_gdb();
  return run->finish();
}

void Tools::Parts::serve_gdb() {
  debugger.emplace(*for_gdb, simulator, *run, *tiles);
  const bool has_several = debugger->inventory().processes.size() > 1;
  fmt::print(stderr,
             "waiting for GDB on 127.0.0.1:{0}; in another terminal, run\n"
             "  gdb-multiarch -q {1}-ex 'target remote 127.0.0.1:{0}'\n",
             socket->port(), has_several ? "-ex 'set schedule-multiple on' " : "");
  socket->accept();
  simulator.progress().is_quiet = true;
  const gdb::Parting parting = session.emplace(*debugger, *socket).serve();
  if (parting == gdb::Parting::finished) return;
  simulator.progress().is_quiet = false;
  session.reset();
  socket.reset();
  if (parting == gdb::Parting::killed)
    throw InputError(fmt::format("GDB killed the run at cycle {}", run->cycle()));
  fmt::print(stderr, "{} at cycle {}; the run goes on\n",
             parting == gdb::Parting::detached ? "GDB detached" : "the connection to GDB was lost",
             run->cycle());
}

void Tools::finish(const job::Outcome& outcome) {
  if (parts_->session) parts_->session->report_exit(outcome.exit_status);
  parts_->prints->compare_with(outcome);
  if (parts_->options.dump) {
    write_dump(parts_->plan, parts_->simulator,
               fmt::format("cycle {}, at the end of the run", outcome.report.cycles),
               *parts_->options.dump);
  }
}

}  // namespace tensim::debug
