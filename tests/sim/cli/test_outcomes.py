"""What a run prints and reports: cycles, zones, hangs and faults."""
import re
from pathlib import Path

from harness import HEADER, JobTest

JOB = HEADER + "kernels: {source: kernel.cpp, cores: trisc1}\n"
ALL_TRISCS = HEADER + "kernels: {source: kernel.cpp}\n"

# Closes a zone by hand, so that its length is known.
ZONE = ('#include "tensim_kernel.h"\n'
        "void zone(const char* name, std::uint32_t start, std::uint32_t end) {"
        "  const auto i = tensim_zones.closed; tensim_zones.closed = i + 1;"
        "  if (i >= tensim::kZoneCapacity) return;"
        "  auto& r = tensim_zones.records[i]; r.name = name; r.start = start; r.end = end; }")


def on_math(body):
    """The body is on line 5."""
    return f"#ifdef LLK_TRISC_MATH\n{body}\n#endif"


def tensix(word):
    return f'asm volatile(".word {(word << 2 | word >> 30) & 0xFFFFFFFF:#x}");'


class Passing(JobTest):
    def test_cycles_and_utilisation_under_both_schedulers(self):
        self.write_kernel('for (int i = 0; i < 500; ++i) asm volatile("nop");')
        output, report = self.run_with_report(JOB)
        self.assertEqual(self.run_with_report(JOB, "--scheduler", "clocked"), (output, report))
        cycles = report["cycles"]
        self.assertEqual((report["format"], report["passed"], report["findings"]), (1, True, []))
        self.assertTrue(output.startswith(f"PASS: {cycles} cycles\n"))
        (tile,) = report["tiles"]
        busy = {unit["name"]: unit["busy_cycles"] for unit in tile["units"]}
        self.assertEqual((tile["tile"], busy["trisc0"]), ([1, 2], 0))
        self.assertTrue(1000 <= busy["trisc1"] <= cycles)
        self.assertRegex(output, rf"trisc1 +{busy['trisc1']} +{busy['trisc1'] / cycles:.1%}\n")

        self.run_job(JOB, "--max-cycles", str(cycles))
        output, report = self.run_with_report(JOB, "--max-cycles", str(cycles // 2), status=4)
        self.assertIn("hang: the run reached the limit of --max-cycles", output)
        self.assertEqual((report["cycles"], report["findings"][0]["kind"]), (cycles // 2, "hang"))

    def test_a_chip_file_of_the_users_own(self):
        self.write_kernel("")
        chip = (Path(__file__).parents[3] / "configs/blackhole.yaml").read_text()
        self.write("slow.yaml", re.sub(r"mispredict_bubble: \d+", "mispredict_bubble: 40", chip))
        _, usual = self.run_with_report(JOB)
        _, slow = self.run_with_report(JOB.replace("blackhole", "slow.yaml"))
        self.assertGreater(slow["cycles"], usual["cycles"])

    def test_zones_add_up_by_name_and_overflow_is_flagged(self):
        self.write_kernel(r'zone("a \"b\"", 0xFFFFFFFE, 3);'
                          'for (int i = 0; i < 130; ++i) zone("loop", i, i + 2);', preamble=ZONE)
        output, report = self.run_with_report(JOB)
        self.assertEqual(report["tiles"][0]["zones"], [
            {"core": "trisc1", "name": 'a "b"', "count": 1, "cycles": 5},
            {"core": "trisc1", "name": "loop", "count": 127, "cycles": 254}])
        self.assertEqual(report["tiles"][0]["dropped_zones"], 3)
        self.assertRegex(output, r"trisc1 +loop +127 +254\nwarning: 3 more zones")


class Failing(JobTest):
    def failure(self, job, status, kind):
        output, report = self.run_with_report(job, status=status)
        (finding,) = report["findings"]
        self.assertEqual((finding["kind"], finding["severity"]), (kind, "error"))
        self.assertRegex(output, rf"\AFAIL: {report['cycles']} cycles\n\n{kind}: ")
        self.assertLess(report["cycles"], 10000)
        return output, finding

    def test_a_deadlock_names_the_waits_and_the_core_that_left_too_early(self):
        self.write_kernel(on_math(tensix(0x26000000)))  # MVMUL, with nothing unpacked.
        output, finding = self.failure(ALL_TRISCS, 4, "hang")
        self.assertIn("deadlock (trisc1.tensim_done is 0x0, not 0x1)", output)
        self.assertRegex(output, r"thread1 waits .*Src.*\n"
                         r" +tile 1,2 trisc1 pc 0x\w+: MVMUL\n +at kernel.cpp:5 \S+\n")
        self.assertIn("likely cause: trisc0 finished too early", output)
        self.assertNotIn("trisc2", output)
        self.assertIn("thread1 waits", finding["message"])
        (access,) = [each for each in finding["accesses"] if each["instruction"] == "MVMUL"]
        self.assertEqual((access["tile"], access["core"], access["source"]),
                         ([1, 2], "trisc1", "kernel.cpp:5"))
        self.assertIn(f"{access['pc']:x}:  98000000  MVMUL", self.listing_with("MVMUL"))

    def listing_with(self, text):
        listings = (self.tensim("disasm", elf).stdout for elf in self.folder.glob("cache/*/*"))
        return next(listing for listing in listings if text in listing)

    def test_inlined_library_code_gives_the_users_line_too(self):
        self.write_kernel(tensix(0x26000000) + "\nckernel::tensix_sync();",
                          preamble='#include "ckernel_riscv.h"')
        output, finding = self.failure(JOB, 4, "hang")
        self.assertRegex(output,
                         r"at kernel.cpp:5 \(run_kernel\)\n"
                         r" +in \S*llk/include/\w+\.h:\d+ \(tensix_sync\)\n")
        self.assertIn("llk/include", str([each["inlined"] for each in finding["accesses"]]))

    def test_ebreak_is_a_failed_assertion(self):
        self.write_kernel(on_math('asm volatile("ebreak");'))
        output, _ = self.failure(ALL_TRISCS, 4, "hang")
        self.assertRegex(output, r"trisc1 failed an assertion.*\n.*\n +at kernel.cpp:5 \S+\n\Z")

    def test_a_core_that_halts_before_it_is_done_is_shown(self):
        self.write_kernel('for (;;) asm volatile("");')
        _, finding = self.failure(JOB, 4, "hang")
        self.assertEqual([access["source"] for access in finding["accesses"]], ["kernel.cpp:4"])

    def test_undefined_behaviour(self):
        self.write_kernel("*reinterpret_cast<volatile int*>(0x40000000) = 1;")
        output, _ = self.failure(JOB, 3, "undefined")
        self.assertRegex(output, r"tile 1,2 trisc1 pc 0x\w+: .*0x40000000\n +at kernel.cpp:4 \S+\n")

    def test_something_not_modelled(self):
        self.write_kernel('asm volatile("mret");')  # There are no interrupts to return from.
        output, _ = self.failure(JOB, 5, "not-modelled")
        self.assertRegex(output, r"tile 1,2 trisc1 pc 0x\w+: .*\n +at kernel.cpp:4 \S+\n")
