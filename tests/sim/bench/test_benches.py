"""The SystemC benches: the examples, and the scenarios of bench_scenarios."""
import re
import subprocess
from pathlib import Path

from harness import TENSIM, JobTest

BUILD = Path(TENSIM).parent.parent
EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
CHIPS = ["blackhole", "wormhole"]
FINISH = """
    la t0, tensim_done; li t1, 1; sw t1, 0(t0)
    j .
    .balign 256
tensim_done: .word 0
"""
POLL = """
    la t0, flag
loop: fence
    lw t1, 0(t0)
branch: beqz t1, loop
    li t0, 0x40000; lw t1, 0(t0); la t0, output; sw t1, 0(t0); fence
""" + FINISH + """
output: .word 0
    .balign 1024
flag: .word 0; .size flag, 4; .type flag, @object
"""
# GPR 1 gets the line of 0x40000, and then ATCAS waits for a 1 there and makes it 2.
ATOMIC = "".join(f".word {(word << 2 | word >> 30) & 0xFFFFFFFF}\n"
                 for word in [0x45400002, 0x64000001 | 2 << 18 | 1 << 14]) + "ebreak"
FORMATS = "FP32 FP16 BFP8a BFP4a TF32 BF16 BFP8 BFP4 INT32 INT16 FP8 BFP2a - - INT8 BFP2".split()


class BenchTest(JobTest):
    def setUp(self):
        super().setUp()
        # One cache for all, since several run the same kernels.
        self.environment["XDG_CACHE_HOME"] = str(BUILD / "tests" / "bench_cache")

    def execute(self, program, *arguments, status=0, stdin=""):
        result = subprocess.run(
            [BUILD / program, *map(str, arguments)], cwd=self.folder, env=self.environment,
            input=stdin, capture_output=True, text=True, timeout=120, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout


class Scenarios(BenchTest):
    def play(self, *names):
        for name in names:
            for chip in CHIPS:
                with self.subTest(name, chip=chip):
                    self.execute("tests/bench_scenarios", name, chip)

    def test_sockets_and_reports(self):
        self.assemble("poll.elf", POLL)
        self.assemble("atomic.elf", ATOMIC)
        self.assemble("wild.elf", "li t0, 0xFFD00000; lw t1, 0(t0)" + FINISH)
        self.play("transport", "dmi", "dmi_wakes_an_atomic", "faults_and_hangs", "grid")

    def test_an_elf_takes_as_long_as_in_a_job(self):
        self.assemble("count.elf", "li t1, 50; 1: addi t1, t1, -1; bnez t1, 1b;"
                      "li t0, 0x40000; lw t1, 0(t0)" + FINISH)
        self.write("known.yaml", "format: 1\nsuppress: [{kind: undefined}]\n")
        for chip in CHIPS:
            _, report = self.run_with_report(
                f"format: 1\nchip: {chip}\nkernels: [{{elf: count.elf, cores: ncrisc}}]\n")
            self.assertIn(f"took {report['cycles']} cycles",
                          self.execute("tests/bench_scenarios", "two_tiles", chip))

    def test_jobs(self):
        job = (EXAMPLES / "datacopy/job_16bit.yaml").read_text()
        self.write("job.yaml", job.replace("kernel.cpp", f"{EXAMPLES}/datacopy/kernel.cpp")
                   .replace("../data", f"{EXAMPLES}/data"))
        self.play("reset", "scoreboard_in_a_tile")

    def test_host_memory(self):
        self.write_kernel("""
            noc_async_read({2, 0, 0x100}, args[0], 64); noc_async_full_barrier();
            noc_async_write(args[0], {2, 0, 0x200}, 64); noc_async_full_barrier();
            """, preamble='#include "noc.h"')
        self.write("job.yaml", "format: 1\nchip: blackhole\narguments: [0x40000]\n"
                   "kernels: [{source: kernel.cpp, cores: brisc}]\n")
        self.execute("tests/bench_scenarios", "host_memory", "blackhole")

    def test_units_alone(self):
        self.play("unpackers", "matrix", "vector", "dest_port")

    def test_a_bench_can_close_the_holes_in_conversions(self):
        for chip in CHIPS:
            self.execute("tests/bench_scenarios", "listed_formats", chip)
            holes = self.json("coverage.json")["coverage"][chip]["format_pairs"]
            self.assertEqual(set(holes.values()), {0})
            pairs = [re.split(r"\.|->", name) for name in holes if "pack" in name]
            size = {"FP32": 4, "TF32": 4, "INT32": 4, "FP16": 2, "BF16": 2, "INT16": 2}
            self.execute("tests/bench_scenarios", "listed_formats", chip, stdin="".join(
                f"{path} {FORMATS.index(old)} {FORMATS.index(new)} {size.get(new, 1)}\n"
                for path, old, new in pairs))
            self.assertEqual(self.json("coverage.json")["coverage"][chip]["format_pairs"],
                             {name: int("pack" in name) for name in holes})


class RunJob(BenchTest):
    def run_both(self, job, chip, module, status=0):
        self.tensim("run", EXAMPLES / job, "--chip", chip, "--report", "report.json",
                    "--coverage", "run.json", status=status)
        output = self.execute("examples/run_job", EXAMPLES / job, chip, module,
                              status=min(status, 1))
        report = self.json("report.json")
        self.assertIn(f"{'FAILED' if status else 'passed'} in {report['cycles']} cycles", output)
        self.assertEqual(self.json("run_job.coverage.json"), self.json("run.json"))
        return output, report

    def test_cycles_and_coverage_equal_those_of_tensim_run(self):
        for job, chip, module in [
                ("datacopy/job_16bit.yaml", "blackhole", "tile"),
                ("datacopy/job_16bit.yaml", "wormhole", "tile"),
                ("tutorial/fast.yaml", "blackhole", "tile"),
                ("metal_add/job.yaml", "wormhole", "chip"),
                ("grid/job.yaml", "blackhole", "chip")]:
            with self.subTest(job, chip=chip):
                self.run_both(job, chip, module)

    def test_waveform(self):
        output = self.execute("examples/run_job", EXAMPLES / "datacopy/job_16bit.yaml")
        self.assertIn(f"the packer wrote {64 * 128 * 2} bytes", output)
        waves = self.read("run_job.vcd").decode()
        scopes, codes = [], {}
        for words in map(str.split, waves.splitlines()):
            if words[:1] == ["$scope"]:
                scopes.append(words[2])
            elif words[:1] == ["$upscope"]:
                scopes.pop()
            elif words[:1] == ["$var"]:
                codes[".".join([*scopes[1:], words[4]])] = words[3]
        self.assertEqual(waves.count(f"\n1{codes['tile.done']}\n"), 1)
        self.assertGreater(waves.count(f"\n1{codes['monitor.packer.busy']}\n"), 0)
        self.assertGreater(waves.count(f" {codes['monitor.pc_1']}\n"), 100)

    def test_a_race_is_reported_as_it_happens(self):
        output, report = self.run_both("remap_race/job_16bit_racy.yaml", "blackhole", "tile", 3)
        errors = re.findall(r": tensim/([-a-z]+): .*?In file: (\S+).*? @ (\d+) ns",
                            output, re.DOTALL)
        self.assertEqual([kind for kind, _, _ in errors],
                         [finding["kind"] for finding in report["findings"]] + ["wrong-result"])
        for (_, line, time), finding in zip(errors, report["findings"]):
            first_edge = 5
            self.assertEqual(int(time) - first_edge, max(a["cycle"] for a in finding["accesses"]))
            self.assertRegex(line, r"\.(cpp|h):\d+$")

    def test_a_tile_refuses_a_job_for_others(self):
        output = self.execute("examples/run_job", EXAMPLES / "grid/job.yaml", status=1)
        self.assertIn("is only one tile", output)


def storage_row(row, wide, remap, swizzle, ignores_bit_4=False):
    bits = [row >> index & 1 for index in range(10)]
    if remap:
        bits[3:6] = bits[4], bits[5], bits[3]
    if wide and swizzle:
        bits[2:4] = bits[3], bits[2] ^ (bits[4] and not ignores_bit_4)
    if wide:
        bits = [*bits[:3], 0, *bits[3:8], bits[8] | bits[9]]
    return sum(bit << index for index, bit in enumerate(bits))


class Remap(BenchTest):
    def test_flipping_in_mid_pack(self):
        output = self.execute("examples/remap_in_mid_pack")
        drained, racy = [list(map(int, rows.split()))
                         for rows in re.findall("L1 holds rows (.*)", output)]
        self.assertEqual(drained, list(range(32)))
        late = list(map(int, re.findall(r": row (\d+) is read", output)))
        self.assertEqual(late, list(range(late[0], 32)))
        row_at = {storage_row(row, True, False, False): row for row in range(64)}
        self.assertEqual(racy, [row_at[storage_row(row, True, row in late, row in late)]
                                for row in range(32)])
        self.assertNotEqual(racy, drained)
        self.assertIn("checked 1024 values", output)

    def test_lockstep_with_rtl(self):
        if not (BUILD / "examples/rtl_lockstep").exists():
            self.skipTest("it was built without Verilator")
        self.assertIn("agree for 20000 cycles", self.execute("examples/rtl_lockstep"))
        for bug in [1, 2]:
            for seed in [1, 2, 3]:
                output = self.execute("examples/rtl_lockstep", bug, seed, status=1)
                self.assertIn(f"lockstep: cycle {self.first_wrong_cycle(bug)}:", output)

    def first_wrong_cycle(self, bug):
        mode = [0, 0]
        for line in self.read("rtl_lockstep.log").splitlines():
            cycle, writes, remap, swizzle, row, wide = map(int, line.split())
            old, mode = mode, [remap, swizzle] if writes else mode
            wrong = storage_row(row, wide, *(old if bug == 1 else mode), ignores_bit_4=bug == 2)
            if wrong != storage_row(row, wide, *mode):
                return cycle
        return None
