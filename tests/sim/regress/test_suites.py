"""Which cases a regression runs, its verdicts, its files, and the commands that it prints."""
import os

import yaml

from harness import HEADER
from suites import ENDLESS, EXAMPLES, WRONG, SuiteTest, job

STATUSES = {"mismatch": 1, "bad-input": 2, "race": 3, "hang": 4}


class Finding(SuiteTest):
    def test_other_yaml_is_passed_over_and_a_broken_job_is_not(self):
        self.suite(chip="format: 1\nbase: wormhole\n", rules="format: 1\nsuppress: []\n",
                   no_rules="format: 1\n", empty="", list="- a\n", foreign="name: CI\n",
                   huge="format: 1\nbaseline:\n" + "#" * 2**20,
                   misspelt="format: 1\nkernals: []\n", unversioned="chip: blackhole\n",
                   torn=job()[:-9], newer="format: 2\nmesh: 4\n")
        self.write("suite/deep/er/good.YML", job(elf="../../../copy.elf"))
        self.write("suite/.hidden/bad.yaml", "[")
        (self.folder / "suite/deep/loop").symlink_to("..")
        (self.folder / "suite/dangling.yaml").symlink_to("nothing")
        self.regress("suite", "suite/deep", status=1)
        broken = ["dangling", "empty", "misspelt", "newer", "torn", "unversioned"]
        self.assertEqual(self.column("outcome"), {"deep/er/good.YML": "pass"}
                         | {f"{name}.yaml": "bad-input" for name in broken})
        self.assertEqual(len(self.summary["suite"]["other_files"]), 6)
        self.assertRegex(self.cases["misspelt.yaml"]["message"], "^suite/misspelt.yaml:2: unknown")

    def test_nothing_to_run_is_an_error(self):
        self.suite(chip="base: wormhole\n")
        self.assertIn("there is no job in suite", self.refusal("suite"))
        self.assertIn("cannot read absent", self.refusal("absent"))
        self.suite(a=job())
        self.assertIn("leave no case", self.refusal("suite", "--filter", "b.yaml"))

    def test_selection(self):
        self.suite(a=job(), b=job("$(v)", more="matrix: {v: [1, 2], chip: blackhole}"))
        b = ["b.yaml[chip=blackhole,v=1]", "b.yaml[chip=blackhole,v=2]"]
        for flags, names in [
            ([], ["a.yaml", *b]),
            (["--filter", "a.y", "--filter", "[*v=2]"], ["a.yaml", b[1]]),
            (["--exclude", "v=?"], ["a.yaml"]),
            (["--case", "v=1"], b[:1]),
            (["--chip", "Wormhole"], ["a.yaml[chip=wormhole]"]),
            (["--chip", "wormhole", "--chip", "blackhole"],
             ["a.yaml[chip=wormhole]", "a.yaml[chip=blackhole]", *b]),
        ]:
            self.assertEqual(self.listed(*flags, "suite"), names)

    def test_bad_flags_are_refused_before_anything_runs(self):
        self.suite(a=job())
        for flags, problem in [
            ("--jitter-runs=2", "go after --"),
            ("-- --jiter 2", "--jiter"),
            ("-- --scheduler slow", "not fast or clocked"),
            ("-- --chip=wormhole", "goes before any --"),
            ("-- --report r.json", "cannot be given"),
            ("-- --html ../a.html", "every case would write"),
            ("--chip grayskull", "no chip is called"),
            ("--chip wormhole --chip WORMHOLE", "two chips"),
            ("--suppressions zeros.bin", "zeros.bin:1"),
            ("--shard 0/2", "from 1 to 2"),
            ("--shard 2", "I/N"),
            ("--update-baseline", "requires --baseline"),
            ("--baseline b.yaml --threshold nan", "not a percentage"),
            ("--junit suite/a.yaml", "already an input"),
            ("--junit x --summary ./x", "already an input or an output"),
            ("--summary suite/a.yaml/x", "cannot make the folder"),
        ]:
            self.assertIn(problem, self.refusal("suite", *flags.split()))
        self.assertFalse((self.folder / "tensim-results").exists())


class Verdicts(SuiteTest):
    def test_each_failure_is_reported_with_a_command_that_reproduces_it(self):
        self.assemble("wild.elf", ".word 0xffffffff\ntensim_done: .word 0")
        self.write("narrow.yaml", "base: wormhole\ntensix_columns: [2]\n")
        self.suite(good=job(), endless=ENDLESS,
                   wild=HEADER + "kernels: {elf: ../wild.elf, cores: trisc0}",
                   long=job(words=64, more="regress: {max_cycles: 20}"),
                   wrong=job("$(v)", out="expect: ../zeros.bin, save: absent/out.bin",
                             more="matrix: {v: [0, 5]}"))
        output = self.regress("suite", "--max-cycles", "5000", status=1)
        self.assertEqual(self.column("outcome"), {
            "endless.yaml": "hang", "good.yaml": "pass", "long.yaml": "hang", "wild.yaml": "race",
            "wrong.yaml[v=0]": "pass", "wrong.yaml[v=5]": "mismatch"})
        self.assertEqual((self.summary["format"], self.summary["failures"]), (1, 4))
        self.assertIn("FAIL: 2 passed, 4 failed", output)
        self.assertEqual(self.cases["long.yaml"]["cycles"], 20)

        suite = self.junit().find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                         ["6", "4", "0"])
        failure = suite.find("testcase[@name='wrong.yaml[v=5]'][@classname='wrong.yaml']/failure")
        self.assertEqual(failure.get("message"), "mismatch: 1 of 64 values in 'out' are wrong")
        self.assertIn("got 5 (0x5), expected 0", failure.text)

        failures = [case for case in self.cases.values() if not case["passed"]]
        output += self.regress("suite/good.yaml", "--chip", "narrow.yaml", status=1)
        self.assertEqual(self.junit().get("errors"), "1")
        for case in [*failures, self.cases["good.yaml[chip=narrow.yaml]"]]:
            self.assertIn(f"  reproduce: {case['command']}\n", output)
            again = self.shell(case["command"])
            self.assertEqual(again.returncode, STATUSES[case["outcome"]], case["command"])
            self.assertEqual(again.stderr + again.stdout, case["log"])

    def test_expected_failures(self):
        self.suite(known=WRONG + "regress: {expect: mismatch}")
        self.assertIn("mismatch, as expected", self.regress("suite"))
        self.suite(mended=job(more="regress: {expect: mismatch}"),
                   other=WRONG + "regress: {expect: race}")
        self.regress("suite", status=1)
        self.assertEqual(self.column("passed"),
                         {"known.yaml": True, "mended.yaml": False, "other.yaml": False})
        self.assertEqual(self.shell(self.cases["mended.yaml"]["command"]).returncode, 1)

    def test_names_and_messages_of_any_bytes(self):
        names = [b"-a b'\"$(false)`\\<&>]]>", b"\xff\x01\n\xef\xbf\xbe\xc2\xa0", b"%FF", b"\xff",
                 "\N{GREEK SMALL LETTER PI}".encode(), b"x" * 250]
        text = job(elf="copy.elf", out='expect: zeros.bin, save: "$(v)"',
                   more="matrix: {v: [\"it's <$x>\"]}")
        files = ["./" + os.fsdecode(name) + ".yaml" for name in names]
        for file in files:
            self.write(file, text)
        self.write("key.yaml", HEADER.encode() + b'"\\e[2J\xff\\uFFFE<": 1\n')
        output = self.regress(*files, "key.yaml", status=1)
        self.assertNotIn("\x1b", output)
        self.assertEqual(len(self.cases), len(names) + 1)
        self.assertEqual([case.get("name") for case in self.junit().iter("testcase")],
                         list(self.cases))
        self.assertIn("\N{GREEK SMALL LETTER PI}.yaml[v=it's <$x>]", self.cases)
        for case in self.cases.values():
            self.assertEqual(self.shell(case["command"]).returncode, STATUSES[case["outcome"]])

        for file in files:
            self.write(file, text.replace("value: 7", "value: 0"))
        self.regress(*files, "--baseline", "baseline.yaml", "--update-baseline")
        self.assertEqual(len(yaml.safe_load(self.read("baseline.yaml"))["baseline"]), len(names))
        self.regress(".", "--exclude", "key", "--baseline", "baseline.yaml", "--strict")


class Files(SuiteTest):
    def test_cases_that_run_at_once_keep_their_files_apart(self):
        self.write_kernel("out[0] = args[1];")
        self.suite(a=HEADER + """
matrix: {v: [1, 2, 3]}
regress: {flags: [--jitter, $(v)]}
kernels: {source: ../kernel.cpp, cores: trisc0}
arguments: [out.address, $(v)]
buffers: {out: {format: uint32, layout: row_major, shape: 1, save: out.bin}}""")
        self.regress("suite", "-j3", "--output", "out", "--", "--log", "pushes.txt", "--no-stalls")
        for value, case in enumerate(self.cases.values(), 1):
            self.assertEqual(self.words(case["folder"] + "/saved/out.bin"), [value])
            self.assertIsNone(self.json(case["folder"] + "/report.json")["stalls"])
            self.assertEqual(sorted(os.listdir(self.folder / case["folder"])),
                             ["log.txt", "pushes.txt", "report.json", "saved"])
        self.assertEqual(os.listdir(self.folder / "suite"), ["a.yaml"])
        self.assertEqual(len(os.listdir(self.folder / "cache/tensim")), 1)

    def test_coverage_is_the_sum_over_the_cases_that_were_simulated(self):
        self.suite(a=job(), b=WRONG, broken="kernels: []\n")
        self.regress("suite", "--chip", "blackhole", "--chip", "wormhole", "--coverage", "sum.json",
                     status=1)
        parts = list(self.folder.glob("tensim-results/*/coverage.json"))
        self.assertEqual(len(parts), 4)
        self.tensim("coverage", *parts, "-o", "by_hand.json")
        self.assertEqual(self.json("sum.json"), self.json("by_hand.json"))

    def test_a_run_leaves_nothing_of_the_one_before(self):
        self.suite(a=job(out="shape: 1, save: out.bin"))
        self.regress("suite")
        self.suite(a="kernels: []\n")
        self.regress("suite", status=1)
        self.assertEqual(os.listdir(self.folder / self.cases["a.yaml"]["folder"]), ["log.txt"])

    def test_suppressions_of_the_job_come_before_those_of_the_flag(self):
        for name in ("all.yaml", "suite/own.yaml"):
            self.write(name, "format: 1\nsuppress: {kind: noc}\n")
        self.suite(a=job(), b=job(more="regress: {suppressions: own.yaml}"))
        self.regress("suite", "--suppressions", "all.yaml")
        for case, name in zip(self.cases.values(), ["all.yaml:2", "own.yaml:2"]):
            [use] = self.json(case["folder"] + "/report.json")["suppressions"]
            self.assertEqual(os.path.basename(use["rule"]), name)


class Examples(SuiteTest):
    def test_matrix(self):
        self.assertEqual(len(self.listed(EXAMPLES / "matrix")), 12)
        self.regress(EXAMPLES / "matrix", "-j1", "--case", "chip=wormhole,fidelity=LoFi")
        self.assertEqual(len(self.cases), 2)

    def test_a_race_is_expected(self):
        self.regress(EXAMPLES / "remap_race", "--filter", "16bit_racy", "--chip", "blackhole")
        self.assertEqual(self.column("outcome"), {"job_16bit_racy.yaml[chip=blackhole]": "race"})
