"""Stall accounting, against cycles worked out by hand and against the models' own counters."""
import collections
import os
from pathlib import Path

from harness import HEADER, JobTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
CORES = ("brisc", "trisc0", "trisc1", "trisc2", "ncrisc")
# ecall pauses the core, so that `busy_cycles` counts only the program.
FINISH = """
    la t0, tensim_done; li t1, 1; sw t1, 0(t0); ecall
    .balign 16
tensim_done: .word 0
"""
FLAG = 0x40000
WALL_CLOCK = 0xFFB121F0
SEMAPHORE_3 = 0xFFE8002C
DELAY = f"li a0, {WALL_CLOCK}; li a1, 3000; 1: lw a2, 0(a0); bltu a2, a1, 1b\n"


def total(part):
    return part["busy"] + sum(part["stalls"].values())


def by_name(owner):
    return {part["part"]: {"busy": part["busy"], **part["stalls"]} for part in owner["parts"]}


class AccountingTest(JobTest):
    def account(self, job, *flags):
        """The report, which must add up and be the same under both schedulers."""
        reports = []
        for more in (["--scheduler", "fast"], ["--scheduler", "clocked"], ["--no-stalls"]):
            self.tensim("run", job, "--report", "report.json", *flags, *more)
            reports.append(self.json("report.json"))
        report = reports[0]
        self.assertEqual(report, reports[1])
        self.assertEqual({**report, "stalls": None}, reports[2])

        stalls = report["stalls"]
        by_tile, by_line = collections.Counter(), collections.Counter()
        self.assertEqual(len(stalls["tiles"]), len(report["tiles"]))
        for tile, counted in zip(stalls["tiles"], report["tiles"]):
            self.assert_tile_adds_up(tile, counted, report["cycles"], "wormhole" in flags)
            for name, reasons in by_name(tile).items():
                by_tile.update({(name, reason): n for reason, n in reasons.items()})
        for line in stalls["lines"]:
            for reason, cycles in {"busy": line["busy"], **line["stalls"]}.items():
                by_line[line["part"], reason] += cycles
        self.assertEqual(+by_line, +by_tile)
        if stalls["limit"]:
            self.assertLess(stalls["limit"]["cycles"], report["cycles"])
        return report

    def assert_tile_adds_up(self, tile, counted, cycles, four_packers):
        self.assertEqual([total(part) for part in tile["parts"]], [cycles] * 16)
        parts = by_name(tile)
        for unit in counted["units"]:
            name, busy = unit["name"], parts[unit["name"]]["busy"]
            if name in CORES:  # Whose counter goes on through polling and the final loop.
                waiting = sum(n for reason, n in parts[name].items()
                              if reason.startswith("poll") or reason == "finished")
                self.assertTrue(busy <= unit["busy_cycles"] <= busy + waiting, name)
            elif name == "packer" and four_packers:
                self.assertGreaterEqual(busy, unit["busy_cycles"])
            else:
                self.assertEqual(busy, unit["busy_cycles"], name)
        # The kernel's own readings of the clock.
        keys = ("core", "name", "count", "cycles")
        self.assertCountEqual([{key: zone[key] for key in keys} for zone in tile["zones"]],
                              counted["zones"])
        for zone in tile["zones"]:
            self.assertEqual([total(part) for part in zone["parts"]], [zone["cycles"]] * 12)


class CoreTest(AccountingTest):
    def run_cores(self, *flags, **programs):
        kernels = []
        for index, (core, program) in enumerate(programs.items()):
            self.assemble(f"{core}.elf", program + FINISH, address=0x8000 * (index + 1))
            kernels.append(f"{{elf: {core}.elf, cores: {core}}}")
        self.write("job.yaml", HEADER + f"kernels: [{', '.join(kernels)}]\n")
        self.report = self.account("job.yaml", *flags)
        return by_name(self.report["stalls"]["tiles"][0])

    def cost_of_100(self, body, *settings):
        """What 100 more turns of a loop add to each reason."""
        flags = [word for setting in settings for word in ("--set", setting)]
        runs = []
        for turns in (20, 120):
            program = f"li s0, {turns}; li a0, {FLAG}; li a1, 7\n1: {body}\n" \
                      "addi s0, s0, -1; bnez s0, 1b\n"
            runs.append(collections.Counter(self.run_cores(*flags, trisc0=program)["trisc0"]))
        return dict(runs[1] - runs[0])

    def test_pipeline_stalls_are_what_the_parameters_say(self):
        divide = ("riscv.divide_min_cycles=20", "riscv.divide_max_cycles=20")
        self.assertEqual(self.cost_of_100("divu a2, a0, a1", *divide),
                         {"busy": 300, "divide": 1900})
        self.assertEqual(self.cost_of_100("mul a2, a0, a1; add a3, a3, a2",
                                          "riscv.multiply_latency=6"),
                         {"busy": 400, "multiply": 500})
        # The same word is read in every turn, but nothing waits for it to change.
        self.assertEqual(self.cost_of_100("lw a2, 0(a0); add a3, a3, a2",
                                          "riscv.data_cache_lines=0", "riscv.load_latency_l1=30"),
                         {"busy": 400, "load_use": 2900})

    def test_the_other_pipeline_stalls_are_named(self):
        stores = self.cost_of_100("sw a1, 0(a0); sw a1, 32(a0)",
                                  "riscv.l1_partial_store_interval=40")
        self.assertGreater(stores["store_queue"], 3000)
        alternating = self.cost_of_100("andi a2, s0, 1; beqz a2, 2f; nop; 2: nop")
        self.assertGreater(alternating["branch"], 100)
        self.assertGreater(self.cost_of_100(".rept 8192; nop; .endr")["instruction_cache"], 10000)

    def test_a_wait_is_named_for_what_it_polls(self):
        loops = {"plain": "1: lw a1, 0(a0); beqz a1, 1b",
                 "counting": "1: addi a2, a2, 1; lw a1, 0(a0); beqz a1, 1b",
                 "calling": "j 1f; 2: lw a1, 0(a0); ret; 1: call 2b; beqz a1, 1b"}
        for address, value, reason in ((FLAG, 1, "poll_l1"), (SEMAPHORE_3, 0, "poll_semaphore")):
            for name, loop in loops.items():
                with self.subTest(f"{reason}, {name}"):
                    parts = self.run_cores(
                        trisc0=f"li a0, {address}; {loop}\n",
                        trisc1=DELAY + f"li a0, {address}; li a1, {value}; sw a1, 0(a0)\n",
                        trisc2="")
                    self.assertGreater(parts["trisc0"][reason], self.report["cycles"] - 200)
                    self.assertAlmostEqual(parts["trisc1"]["poll_clock"], 3000, delta=200)
                    self.assertLess(parts["trisc0"]["busy"], 25)
                    self.assertGreater(parts["trisc2"]["finished"], 2900)
                    self.assertEqual(parts["ncrisc"], {"busy": 0, "reset": self.report["cycles"]})

    def test_a_loop_up_to_a_count_in_memory_is_work(self):
        program = f"li a0, {FLAG}; li a1, 500; sw a1, 0(a0)\n" \
                  "1: addi a2, a2, 1; lw a1, 0(a0); bltu a2, a1, 1b\n"
        busy = self.run_cores(trisc0=program)["trisc0"]["busy"]
        self.assertEqual(busy, self.report["tiles"][0]["units"][1]["busy_cycles"])
        self.assertGreater(busy, 1500)
        self.assertEqual(self.report["stalls"]["bottleneck"]["part"], "trisc0")


class ZoneTest(AccountingTest):
    def test_nested_and_repeated_zones_past_the_log(self):
        self.write_kernel("""
            {
              ZONE_SCOPED("outer")
              for (int i = 0; i < 5; ++i) {
                ZONE_SCOPED("divides")
                out[0] = out[0] / args[1] + 1000000;
              }
            }
            for (int i = 0; i < 200; ++i) { ZONE_SCOPED("many") }
            """, preamble='#include "profiler.h"')
        self.write("job.yaml", HEADER + "kernels: [{source: kernel.cpp, cores: brisc}]\n"
                   "arguments: [0x40000, 3]\n")
        stalls = self.account("job.yaml", "--set", "riscv.divide_min_cycles=20",
                              "--set", "riscv.divide_max_cycles=20")["stalls"]
        self.assertEqual([(zone["name"], zone["count"], by_name(zone)["brisc"].get("divide"))
                          for zone in stalls["tiles"][0]["zones"]],
                         [("divides", 5, 95), ("outer", 1, 95), ("many", 122, None)])
        self.assertEqual([(line["source"], line["stalls"]["divide"]) for line in stalls["lines"]
                          if "divide" in line["stalls"]], [("kernel.cpp:9", 95)])


class ExampleTest(AccountingTest):
    def setUp(self):
        super().setUp()
        self.environment = dict(os.environ)  # Its cache has the kernels that other tests built.

    def test_accounts_add_up_on_both_chips(self):
        for chip in ("blackhole", "wormhole"):
            for job in ("matmul/job", "sfpu/job_32bit", "metal_add/job", "grid/job"):
                with self.subTest(f"{job} on {chip}"):
                    self.account(EXAMPLES / f"{job}.yaml", "--chip", chip)

    def test_accounts_add_up_with_jitter(self):
        self.account(EXAMPLES / "metal_add/job.yaml", "--jitter", "3")

    def test_tutorial(self):
        slow = self.account(EXAMPLES / "tutorial/slow.yaml")
        source = (EXAMPLES / "tutorial/slow_reader.cpp").read_text().splitlines()
        barrier = f"slow_reader.cpp:{source.index('    noc_async_read_barrier();') + 1}"
        found = slow["stalls"]["bottleneck"]
        self.assertEqual((found["part"], found["reason"]), ("ncrisc", "poll_noc_read"))
        self.assertTrue(found["source"].endswith(barrier), found)
        waits = {(line["part"], reason, line["waits_on"]) for line in slow["stalls"]["lines"]
                 for reason in line["stalls"]}
        self.assertLessEqual({("trisc0", "poll_buffer_data", "circular buffer 0"),
                              ("brisc", "poll_buffer_data", "circular buffer 16"),
                              ("thread2", "semaphore", "semaphore 1 (MATH_PACK)")}, waits)
        # Two operands of 2048 bytes for each of 64 tiles, through a link of 64 bytes a cycle.
        limit = slow["stalls"]["limit"]
        self.assertEqual((limit["resource"], limit["cycles"], limit["data_tiles"]),
                         ("noc0_in", 4096, 64))

        output = self.tensim("run", EXAMPLES / "tutorial/slow.yaml").stdout
        self.assertIn(f"\n{found['sentence']}\n{limit['sentence']}\n", output)
        self.assertRegex(output, rf"\nncrisc +\d+%  poll_noc_read \d+% at {barrier}")

        for job, named, least_gain, most_gain in (("batched", "ncrisc", 1.6, 3),
                                                  ("fast", "brisc", 2.8, 6)):
            self.tensim("run", EXAMPLES / f"tutorial/{job}.yaml", "--report", "better.json")
            better = self.json("better.json")
            found = better["stalls"]["bottleneck"]
            self.assertEqual((found["part"], found["reason"]), (named, "busy"))
            self.assertTrue(least_gain < slow["cycles"] / better["cycles"] < most_gain, job)
