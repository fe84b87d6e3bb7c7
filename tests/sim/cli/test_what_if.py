"""--set and `tensim compare`."""
import json

from harness import COPY_JOB, CopyJobTest

JOB = COPY_JOB + "arguments: [0x20000, 0x30000, 50]\n"


def released_report(cycles, *tiles):
    """As the first release wrote it. Each tile is a list of (core, name, count, cycles)."""
    keys = ("core", "name", "count", "cycles")
    return json.dumps({
        "format": 1, "passed": True, "cycles": cycles, "findings": [], "mismatches": [],
        "tiles": [{"tile": [1 + x, 2], "units": [{"name": "matrix", "busy_cycles": cycles // 2}],
                   "zones": [dict(zip(keys, zone)) for zone in zones], "dropped_zones": 0}
                  for x, zones in enumerate(tiles)]})


class SetTest(CopyJobTest):
    def test_it_is_the_same_as_a_chip_description(self):
        self.write("slow.yaml", "base: blackhole\n"
                   "riscv: {load_latency_l1: 32, mispredict_bubble: 9}\n")
        plain = self.run_with_report(JOB)[1]
        described = self.run_with_report(JOB, "--chip", "slow.yaml")[1]
        self.tensim("run", "--set", "riscv.load_latency_l1=5", "--set=riscv.mispredict_bubble=9",
                    "--set", " RISCV.Load_Latency_L1 = 0x20", "job.yaml", "--report", "set.json")
        settings = {"riscv.load_latency_l1": 32, "riscv.mispredict_bubble": 9}
        self.assertEqual(self.json("set.json"), {**described, "settings": settings})
        self.assertGreater(described["cycles"], plain["cycles"])

    def test_bad_settings(self):
        for setting, problem in {
            "dram.latency": "needs the form KEY=VALUE",
            "dram.latncy=1": "no parameter is called 'dram.latncy'; dram has latency, ",
            "hop_latency=1": "did you mean noc.hop_latency?",
            "speed=1": "the sections are riscv, ",
            "l1_bytes=131072": "'l1_bytes' is not a timing parameter",
            "riscv.fusion_width=5": "needs an integer from 1 to 4, not '5'",
            "dram.latency=-1": "not '-1'",
            "dram.latency=1.5": "not '1.5'",
            "dram.latency=": "not ''",
            "noc.flit_bytes=24": "needs a multiple of 16, not 24",
        }.items():
            with self.subTest(setting):
                result = self.run_job(JOB, "--set", setting, status=2)
                self.assertRegex(result.stderr, r"\A--set: ")
                self.assertIn(problem, result.stderr)


class CompareTest(CopyJobTest):
    def test_stall_reasons(self):
        def run(name, latency):
            self.run_job(JOB, "--report", name, "--set", "riscv.data_cache_lines=0",
                         "--set", f"riscv.load_latency_l1={latency}")
            report = self.json(name)
            return report["cycles"], report["stalls"]["tiles"][0]["parts"][1]["stalls"]["load_use"]

        (a, a_loads), (b, b_loads) = run("a.json", 10), run("b.json", 30)
        output = self.tensim("compare", "a.json", "b.json").stdout
        self.assertIn("--set riscv.load_latency_l1=30\n", output)
        self.assertRegex(output, rf"\nwhole run +{a} +{b} +\+{b - a} +\+{(b - a) / a:.1%}\n"
                                 rf"  trisc0 load_use +{a_loads} +{b_loads} ")

        self.write("old.json", released_report(1000, []))
        output = self.tensim("compare", "old.json", "b.json").stdout
        self.assertIn("A: old.json\n   It has no stall accounting.\n", output)
        self.assertNotIn("load_use", output)

    def test_zones_of_released_reports(self):
        self.write("a.json", released_report(
            1000, [("trisc1", "math", 4, 700), ("trisc0", "init", 1, 50)],
            [("trisc1", "math", 4, 900)]))
        second = released_report(600, [("trisc2", "init", 1, 30), ("trisc1", "math", 2, 400)])
        self.write("b.json", b"\xef\xbb\xbf" + second.encode() + b"\r\n")
        table = self.tensim("compare", "a.json", "b.json").stdout.split("\n\n")[1]
        self.assertEqual([" ".join(row.split()) for row in table.splitlines()], [
            "cycles A B change",
            "whole run 1000 600 -400 -40.0%",
            "matrix busy 500 300 -200",
            "trisc1 zone math 800 400 -400 -50.0%",
            "(passes) 4 2 -2",
            "trisc0 zone init 50 - only in A",
            "trisc2 zone init - 30 only in B"])

    def test_bad_reports(self):
        self.write("good.json", released_report(10, []))
        for text, problem in {
            "": "is not a tensim report: parse error at line 1",
            '{\n"format": 1,\n]': "parse error at line 3",
            "[1]": "it has no 'format'",
            '{"format": 2}': "needs a newer tensim",
            '{"format": 1, "passed": true}': "key 'cycles' not found",
            '{"format": 1, "passed": true, "cycles": "9"}': "'cycles' is not a number",
            '{"format": 1, "passed": true, "cycles": 9, "tiles": 3}': "'tiles' is not a list",
        }.items():
            with self.subTest(text):
                self.write("bad.json", text)
                result = self.tensim("compare", "good.json", "bad.json", status=2)
                self.assertRegex(result.stderr, r"\Aerror: bad\.json: [^\n]*\n\Z")
                self.assertIn(problem, result.stderr)
        result = self.tensim("compare", "none.json", "good.json", status=2)
        self.assertIn("none.json", result.stderr)
