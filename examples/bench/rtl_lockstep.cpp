// dest_mapper.sv in lockstep with the model's DEST. Both get the same random accesses and mode
// writes on one clock, and after each edge the RTL's output must equal the model's transaction.
//
//   rtl_lockstep [BUG [SEED]]        BUG is 0 (none), 1 or 2. The stimulus goes to rtl_lockstep.log
#include <Vdest_mapper.h>

#include <fstream>
#include <queue>
#include <random>
#include <sstream>
#include <tensim/monitor.hpp>
#include <tensim/units.hpp>

namespace bench = tensim::bench;
namespace cfg = tensim::cfg;

constexpr unsigned kCycles = 20'000;

class Lockstep : public sc_core::sc_module, public tlm::tlm_analysis_if<bench::DestTransaction> {
 public:
  SC_HAS_PROCESS(Lockstep);
  Lockstep(const sc_core::sc_module_name& name, uint32_t bug, uint32_t seed)
      : sc_module(name), seeded_bug_("seeded_bug", bug), random_(seed) {
    model_.clock(clock_);
    monitor_.dest.bind(*this);
    rtl_.clock(clock_);
    rtl_.mode_write(mode_write_);
    rtl_.mode_remap(remap_);
    rtl_.mode_swizzle(swizzle_);
    rtl_.row(row_);
    rtl_.wide(wide_);
    rtl_.storage_row(storage_row_);
    rtl_.seeded_bug(seeded_bug_);
    SC_THREAD(run);
  }

  void write(const bench::DestTransaction& access) override { expected_.push(access); }

 private:
  // It drives and samples at falling edges.
  void run() {
    for (unsigned cycle = 0; cycle < kCycles; ++cycle) {
      drive(cycle);
      wait(clock_.posedge_event());
      wait(clock_.negedge_event());
      if (expected_.size() != 1) SC_REPORT_FATAL("lockstep", "the model has lost step");
      compare(expected_.front());
      expected_.pop();
    }
    std::cout << "the RTL and the model agree for " << kCycles << " cycles\n";
    sc_core::sc_stop();
  }

  void drive(unsigned cycle) {
    const bool writes_mode = random_() % 64 == 0;
    const bool remap = random_() % 2 != 0;
    const bool swizzle = random_() % 2 != 0;
    const uint32_t row = random_() % 1024;
    const bool wide = random_() % 2 != 0;
    log_ << cycle << ' ' << writes_mode << ' ' << remap << ' ' << swizzle << ' ' << row << ' '
         << wide << '\n';

    mode_write_ = writes_mode;
    remap_ = remap;
    swizzle_ = swizzle;
    row_ = row;
    wide_ = wide;

    if (writes_mode) {
      model_.set(cfg::DEST_ACCESS_CFG_remap_addrs, remap);
      model_.set(cfg::DEST_ACCESS_CFG_swizzle_32b, swizzle);
    }
    model_.dest.read(row, wide);
  }

  void compare(const bench::DestTransaction& access) {
    if (storage_row_.read() == access.storage_row) return;
    std::ostringstream text;
    text << "cycle " << access.cycle << ": the RTL maps " << (access.wide ? "wide " : "") << "row "
         << row_.read() << " to " << storage_row_.read() << ", and the model to "
         << access.storage_row << " (remap " << access.remap << ", swizzle " << access.swizzle
         << ')';
    log_.flush();
    SC_REPORT_ERROR("lockstep", text.str().c_str());
  }

  sc_core::sc_clock clock_{"clock", 1, sc_core::SC_NS, 0.5, 0.5, sc_core::SC_NS};
  bench::Backend model_{"model"};
  bench::Monitor monitor_{"monitor", model_};
  std::queue<bench::DestTransaction> expected_;
  Vdest_mapper rtl_{"rtl"};
  sc_core::sc_signal<bool> mode_write_, remap_, swizzle_, wide_;
  sc_core::sc_signal<uint32_t> row_, storage_row_, seeded_bug_;
  std::mt19937 random_;
  std::ofstream log_{"rtl_lockstep.log"};
};

int sc_main(int argc, char* argv[]) {
  Lockstep test("test", argc > 1 ? std::stoul(argv[1]) : 0, argc > 2 ? std::stoul(argv[2]) : 1);
  sc_core::sc_start();
  return 0;
}
