// bench_scenarios NAME CHIP runs one scenario, among the files that test_benches.py has made.
#include <iostream>
#include <utility>

#include "tests/sim/bench/scenario.hpp"

namespace scenario {
namespace {

unsigned failures = 0;
bool completed = false;
std::vector<Reported> reports;

void keep_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
  if (!std::string_view(report.get_msg_type()).starts_with("tensim/"))
    return sc_core::sc_report_handler::default_handler(report, actions);
  std::cout << report.what() << '\n';
  reports.push_back({report.get_msg_type(), report.get_msg(), report.get_time()});
}

}  // namespace

std::map<std::string, void (*)(const tensim::bench::Options&)>& all() {
  static std::map<std::string, void (*)(const tensim::bench::Options&)> scenarios;
  return scenarios;
}

void check(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::cout << file << ':' << line << ": failed: " << text << '\n';
  ++failures;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

sc_core::sc_clock& the_clock() {
  static auto* clock = new sc_core::sc_clock("clock", 1, sc_core::SC_NS, 0.5, 0.5, sc_core::SC_NS);
  return *clock;
}

void pass(unsigned cycles) { sc_core::wait(cycles, sc_core::SC_NS); }

void run(const std::function<void()>& body) {
  sc_core::sc_spawn([&] {
    body();
    completed = true;
    sc_core::sc_stop();
  });
  sc_core::sc_start(200, sc_core::SC_US);
}

std::vector<Reported> take_reports() { return std::exchange(reports, {}); }

bool reported_only(const std::string& type, const std::string& words) {
  const std::vector<Reported> taken = take_reports();
  return taken.size() == 1 && taken[0].type == type &&
         taken[0].text.find(words) != std::string::npos;
}

}  // namespace scenario

int sc_main(int argc, char* argv[]) {
  if (argc != 3) return 2;
  sc_core::sc_report_handler::set_handler(scenario::keep_report);
  scenario::all().at(argv[1])({.chip = argv[2], .coverage = "coverage.json"});
  CHECK(scenario::completed);
  CHECK(scenario::take_reports().empty());
  return scenario::failures == 0 ? 0 : 1;
}
