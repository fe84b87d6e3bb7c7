// A tile, or the whole chip, as a module in an ordinary sc_main. It runs a job, counts what the
// packer writes, and leaves run_job.vcd and run_job.coverage.json in the working directory.
//
//   run_job JOB.yaml [blackhole|wormhole] [tile|chip]
#include <iostream>
#include <tensim/chip.hpp>
#include <tensim/monitor.hpp>
#include <tensim/tile.hpp>

using namespace sc_core;
namespace bench = tensim::bench;

struct PackedBytes : tlm::tlm_analysis_if<bench::L1Transaction> {
  void write(const bench::L1Transaction& access) override {
    if (access.kind == bench::L1Transaction::write) count += access.bytes.size();
  }
  size_t count = 0;
};

class JobBench : public sc_module {
 public:
  SC_HAS_PROCESS(JobBench);
  JobBench(const sc_module_name& name, bench::Device& device, std::string job)
      : sc_module(name), device_(device), job_(std::move(job)) {
    device.clock(clock_);
    device.reset(reset_);
    SC_THREAD(run);
  }

  bool passed = false;

 private:
  void run() {
    wait(4.5, SC_NS);
    reset_ = false;
    device_.load_job(job_);
    device_.start();
    passed = device_.wait_until_done();
    std::cout << (passed ? "passed" : "FAILED") << " in " << device_.cycles() << " cycles\n";
    wait(1, SC_NS);  // For the waveform.
    sc_stop();
  }

  sc_clock clock_{"clock", 1, SC_NS};
  sc_signal<bool> reset_{"reset", true};
  bench::Device& device_;
  std::string job_;
};

int run(bench::Device& device, bench::Monitor& monitor, const std::string& job) {
  JobBench test("test", device, job);
  PackedBytes packed;
  monitor.packer.l1.bind(packed);

  sc_trace_file* waves = sc_create_vcd_trace_file("run_job");
  waves->set_time_unit(1, SC_PS);
  device.trace(waves);
  monitor.trace(waves);
  sc_start();
  sc_close_vcd_trace_file(waves);
  std::cout << "the packer wrote " << packed.count << " bytes\n";
  return test.passed ? 0 : 1;
}

int sc_main(int argc, char* argv[]) {
  if (argc < 2) {
    std::cerr << "usage: run_job JOB.yaml [blackhole|wormhole] [tile|chip]\n";
    return 2;
  }
  // By default SystemC ends the simulation at the first error. Show these kinds, and carry on.
  for (const char* type : {"tensim/cfg-cross-thread", "tensim/wrong-result"})
    sc_report_handler::set_actions(type, SC_ERROR, SC_DISPLAY);

  const bench::Options options{.chip = argc > 2 ? argv[2] : "blackhole",
                               .coverage = "run_job.coverage.json"};
  if (argc > 3 && argv[3] == std::string("chip")) {
    bench::Chip chip("chip", options);
    bench::Monitor monitor("monitor", chip, {1, 2});
    return run(chip, monitor, argv[1]);
  }
  bench::Tile tile("tile", options);
  bench::Monitor monitor("monitor", tile);
  return run(tile, monitor, argv[1]);
}
