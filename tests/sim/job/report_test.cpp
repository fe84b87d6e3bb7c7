#include "sim/job/report.hpp"

#include <catch2/catch.hpp>

#include "sim/input/input_error.hpp"
#include "sim/job/run_options.hpp"

using namespace tensim;
using Catch::Contains;

TEST_CASE("run options are read from one string") {
  CHECK(parse_run_options("").scheduler == SchedulerKind::fast);
  CHECK(parse_run_options(" ").report.empty());
  const RunOptions options =
      parse_run_options("--scheduler Clocked  --report 'my runs/r.json' --max-cycles=0x100");
  CHECK(options.scheduler == SchedulerKind::clocked);
  CHECK(options.report == "my runs/r.json");
  CHECK(options.max_cycles == 256);
  CHECK(parse_run_options("--max-cycles 010").max_cycles == 10);
}

TEST_CASE("bad run options are named") {
  CHECK_THROWS_AS(parse_run_options("--help"), InputError);
  CHECK_THROWS_WITH(parse_run_options("--fast"), Contains("--fast"));
  CHECK_THROWS_WITH(parse_run_options("--scheduler slow"), Contains("'slow' is not fast or"));
  CHECK_THROWS_WITH(parse_run_options("--max-cycles 0"), Contains("not a positive integer"));
  CHECK_THROWS_WITH(parse_run_options("--max-cycles=-1"), Contains("not a positive integer"));
  CHECK_THROWS_WITH(parse_run_options("--report"), Contains("--report"));
}

TEST_CASE("a fault becomes a finding and an exit status") {
  Fault fault(Fault::Kind::not_modelled, "the mover");
  CHECK(finding_of(fault).kind == "not-modelled");
  CHECK(finding_of(fault).accesses.empty());
  CHECK(exit_status_of(fault) == 5);

  fault.kind = Fault::Kind::undefined;
  fault.site = Site{{1, 2}, CoreId::trisc1, 0x40, 7, "NOP"};
  CHECK(finding_of(fault).kind == "undefined");
  CHECK(finding_of(fault).accesses.at(0).site.pc == 0x40);
  CHECK(exit_status_of(fault) == 3);
}

TEST_CASE("a hang's message says who waits for what") {
  const Report report{9,
                      {{"hang",
                        Severity::error,
                        "it did not finish",
                        {{{}, "thread1 waits for SrcA"}, {{}, "trisc1 too"}}}}};
  CHECK_FALSE(report.passed());
  CHECK_THAT(report_json(report), Contains("finish: thread1 waits for SrcA; trisc1 too\""));
}

TEST_CASE("a warning does not fail a run, and any text stays valid JSON") {
  const Report report{0, {{"undefined", Severity::warning, "a\"b\n\xFF", {}}}};
  CHECK(report.passed());
  CHECK_THAT(report_json(report), Contains("\"a\\\"b\\n\xEF\xBF\xBD\""));
}
