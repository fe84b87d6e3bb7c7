"""Comparing with a baseline, and updating it."""
import hashlib
import re
import resource

from suites import WRONG, SuiteTest, job

COMPARE = ["--baseline", "suite/baseline.yaml"]
UPDATE = [*COMPARE, "--update-baseline"]


class BaselineTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.suite(a=job(), b=job("$(v)", words=20, more="matrix: {v: [1, 2]}"))
        self.regress("suite", *UPDATE)
        self.before = self.text()

    def text(self):
        return self.read("suite/baseline.yaml").decode()

    def differences(self):
        """The cases whose lines were removed, and those whose lines were added."""
        old, new = (set(text.splitlines(True)) for text in (self.before, self.text()))
        return [sorted(" ".join(re.findall(r'(?:job|case): "(.*?)"', line)) for line in lines)
                for lines in (old - new, new - old)]


class Comparing(BaselineTest):
    def test_the_file(self):
        digest = hashlib.sha256(b"\7" + bytes(255)).hexdigest()[:16]
        cycles = self.cases["a.yaml"]["cycles"]
        self.assertEqual(self.before.splitlines()[1:4], [
            "format: 1", "baseline:",
            f'  - {{job: "a.yaml", cycles: {cycles}, outputs: {{"out": "{digest}"}}}}'])
        self.regress("suite", *COMPARE, "--strict", "--threshold", "0")
        self.assertEqual(set(self.column("baseline").values()), {"same"})

    def test_a_changed_output_fails(self):
        self.suite(a=job(8))
        self.assertIn("changed: output 'out' differs", self.regress("suite", *COMPARE, status=1))
        self.assertEqual(self.summary["failures"], 1)
        again = self.shell("cd suite/.. && " + self.cases["a.yaml"]["command"])
        self.assertEqual(again.returncode, 1)
        self.assertIn("0 passed, 1 failed (1 changed)", again.stdout)
        self.assertEqual(self.text(), self.before)

    def test_the_threshold(self):
        cycles = self.cases["a.yaml"]["cycles"]
        self.write("suite/baseline.yaml", self.before.replace(f": {cycles},", ": 8,", 1))
        growth = (cycles - 8) * 12.5
        self.regress("suite/a.yaml", *COMPARE, "--threshold", f"{growth}%")
        self.regress("suite/a.yaml", *COMPARE, "--threshold", f"{growth - 0.01}", status=1)
        self.assertEqual(self.junit().find(".//failure").get("message"),
                         f"slower: from 8 to {cycles} cycles (+{growth:.2f}%)")
        self.assertEqual(self.shell(self.cases["a.yaml"]["command"]).returncode, 1)
        self.write("suite/baseline.yaml", self.before.replace(f": {cycles},", ": 9999,", 1))
        self.assertIn("faster: a.yaml, from 9999", self.regress("suite/a.yaml", *COMPARE))

    def test_new_and_vanished_cases(self):
        (self.folder / "suite/a.yaml").rename(self.folder / "suite/c.yaml")
        self.suite(b=job("$(v)", words=20, more="matrix: {v: [1]}"))
        self.assertIn("new: c.yaml\nvanished: a.yaml\nvanished: b.yaml[v=2]\n",
                      self.regress("suite", *COMPARE))
        self.regress("suite", *COMPARE, "--strict", status=1)
        self.assertEqual(self.junit().get("failures"), "3")
        self.regress("suite", *UPDATE)
        self.assertEqual(self.differences(), [["a.yaml", "b.yaml v=2"], ["c.yaml"]])

    def test_paths_start_from_the_baseline(self):
        again = self.shell('cd suite && "$TENSIM" regress b.yaml --baseline baseline.yaml --strict')
        self.assertEqual(again.returncode, 0, again.stdout)
        self.write("moved.yaml", self.before)
        self.assertIn("none of the jobs", self.refusal("suite", "--baseline", "moved.yaml"))
        self.assertIn("there is no baseline", self.refusal("suite", "--baseline", "absent.yaml"))

    def test_the_ways_that_people_save_it_make_no_difference(self):
        for text in [self.before.encode("utf-8-sig"), self.before.replace('"', ""),
                     re.sub('"[0-9a-f]{16}"', lambda digest: digest[0].upper(), self.before),
                     self.before.replace("a.yaml", "./a.yaml").replace("cycles", "Cycles")]:
            self.write("suite/baseline.yaml", text)
            self.regress("suite/a.yaml", *COMPARE, "--strict")


class Updating(BaselineTest):
    def test_only_the_lines_of_changed_cases_change(self):
        self.before = self.before.replace("\n", "\r\n")
        self.write("suite/baseline.yaml", self.before.encode())
        self.suite(a=job(8))
        self.assertIn("0 added, 1 changed, 0 removed", self.regress("suite", *UPDATE))
        self.assertEqual(self.differences(), [["a.yaml"], ["a.yaml"]])

    def test_a_part_of_the_suite_leaves_the_rest(self):
        self.write("suite/baseline.yaml", self.before + self.before.splitlines(True)[3].replace(
            "a.yaml", "../elsewhere/gone.yaml"))
        self.before = self.text()
        for flags in ("suite --filter a.yaml", "suite --shard 2/3", "suite/a.yaml"):
            self.regress(*flags.split(), *UPDATE)
            self.assertEqual(self.text(), self.before)
        self.regress("suite", "--chip", "wormhole", "--exclude", "b.yaml", *UPDATE)
        self.regress("suite", *UPDATE)
        self.assertEqual(self.differences(), [[], ["a.yaml chip=wormhole"]])

    def test_failed_and_broken_jobs_keep_their_entries_and_get_none(self):
        self.suite(a=WRONG, b="kernels: [", c=WRONG, d=WRONG + "regress: {expect: mismatch}")
        self.regress("suite", *UPDATE, status=1)
        self.assertEqual((self.text(), self.summary["vanished"]), (self.before, []))

    def test_shards_update_one_file_at_once(self):
        (self.folder / "suite/baseline.yaml").unlink()
        shards = [self.start("suite", "--shard", f"{index}/3", *UPDATE) for index in (1, 2, 3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.assertEqual(self.text(), self.before)

    def test_dying_while_it_writes_loses_nothing(self):
        self.suite(a=job(8))
        self.regress("suite", *COMPARE, status=1)

        def limit_files():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        merge = self.start("--merge", "summary.json", *UPDATE, preexec_fn=limit_files)
        self.assertIn("PASS: 3 passed", merge.stdout.read())
        self.assertNotEqual(merge.wait(), 0)
        self.assertEqual(self.text(), self.before)

    def test_a_bad_file_is_refused_and_kept(self):
        for text, problem in [
            (self.before.replace("format: 1", "format: 2"), ":2: this baseline is in format 2"),
            (self.before + self.before.splitlines(True)[3], ":7: a.yaml is listed twice"),
            (self.before.replace('"}}', '0"}}'), ":4: 'out' needs 16 hexadecimal digits"),
            (self.before.replace("cycles: ", "cycles: -"), ":4: 'cycles' needs an integer"),
            (self.before + "<<<<<<< HEAD\n" + self.before, ":7: not valid YAML"),
            (self.before[:-20], "not valid YAML"),
            ("format: 1\nsuppress: []\n", ":2: unknown key 'suppress'"),
        ]:
            self.write("suite/baseline.yaml", text)
            self.assertIn(problem, self.refusal("suite", *UPDATE))
            self.assertEqual(self.text(), text)
