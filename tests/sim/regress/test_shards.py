"""Splitting a suite, and merging its parts."""
import json
import shutil

import yaml

from suites import EXAMPLES, WRONG, SuiteTest, job


class Shards(SuiteTest):
    def setUp(self):
        super().setUp()
        self.suite(a=job("$(v)", more="matrix: {v: [1, 2, 3]}"), b=job())

    def shard(self, index, count, *flags, status=0, name=None):
        name = name or f"{index}of{count}.json"
        self.tensim("regress", "suite", "--shard", f"{index}/{count}", "--summary", name, *flags,
                    status=status)
        return name

    def test_they_are_dealt_in_turn(self):
        cases = self.listed("suite")
        for index in range(3):
            self.assertEqual(self.listed("suite", "--shard", f"{index + 1}/3"), cases[index::3])

    def test_a_merge_equals_one_run_whatever_the_order_and_the_checkout(self):
        self.suite(c=WRONG)
        self.regress("suite", status=1)
        whole = [case | {"seconds": 0} for case in self.summary["cases"]]
        shutil.copytree(self.folder / "suite", self.folder / "other/suite")
        shutil.copy(self.folder / "copy.elf", self.folder / "other")
        shutil.copy(self.folder / "zeros.bin", self.folder / "other")
        self.shell('cd other && "$TENSIM" regress suite --shard 2/2 --summary ../2.json')
        self.regress("--merge", "2.json", self.shard(1, 2, status=1), status=1)
        self.assertEqual([case | {"seconds": 0} for case in self.summary["cases"]], whole)
        self.assertEqual([self.junit().get("tests"), self.junit().get("failures")], ["5", "1"])

    def test_a_missing_shard_is_a_failure_even_if_it_is_empty(self):
        self.regress("--merge", self.shard(1, 5), self.shard(5, 5), self.shard(2, 5), status=1)
        self.assertEqual(list(self.cases), ["a.yaml[v=1]", "a.yaml[v=2]", "shard 3/5", "shard 4/5"])
        self.assertEqual(self.junit().get("errors"), "2")
        self.assertIn("PASS  b.yaml", self.shell(self.cases["shard 4/5"]["command"]).stdout)
        self.regress("--merge", "1of5.json", "2of5.json", self.shard(3, 5), self.shard(4, 5),
                     status=1)

    def test_repeated_and_foreign_shards_are_refused(self):
        first = self.shard(1, 4)
        others = {first: "are both shard 1/4", self.shard(2, 3): "one of 4 shards",
                  self.shard(2, 4, "--", "--no-check", name="flags"): "not of the same run"}
        self.suite(b=job(8))
        others[self.shard(2, 4)] = "not of the same run"
        for other, problem in others.items():
            self.assertIn(problem, self.refusal("--merge", first, other))

    def test_damaged_summaries_are_refused(self):
        good = self.json(self.shard(1, 2))
        case = good["cases"][0]
        for contents, problem in [
            (good | {"format": 2}, "needs a newer tensim"),
            (good | {"cases": [case]}, "does not hold the 2 cases"),
            (good | {"cases": [case, case]}, "does not hold the 2 cases"),
            (good | {"cases": [case | {"cycles": -1}]}, "'cycles' is not an integer"),
            (good | {"cases": [case | {"outcome": "hang"}]}, "is not the 'expected' one"),
            (good | {"cases": [case | {"outputs": {"out": "x"}}]}, "does not give hashes"),
            (good | {"shard": {"index": 3, "count": 2}}, "'index' is not from 1 to 2"),
            (self.json(case["folder"] + "/report.json"), "is not a summary"),
            (json.dumps(good)[:-9], "is not a summary"),
            ('{"a":' * 100000, "nested too deeply"),
        ]:
            self.write("bad.json", contents if isinstance(contents, str) else json.dumps(contents))
            self.assertIn(problem, self.refusal("--merge", "bad.json"))

    def test_the_commands_of_the_github_workflow(self):
        workflow = yaml.safe_load((EXAMPLES / "ci/github-actions.yml").read_text())
        [shard, merge] = [step["run"] for each in workflow["jobs"].values()
                          for step in each["steps"] if "tensim regress" in step.get("run", "")]
        self.environment |= {name: str(value) for name, value in workflow["env"].items()}
        self.environment |= {"SUITE": "suite", "BASELINE": "baseline.yaml", "SHARDS": "2"}
        program = 'tensim() { "$TENSIM" "$@"; }; set -e; '
        self.regress("suite", "--baseline", "baseline.yaml", "--update-baseline")
        (self.folder / "suite/b.yaml").unlink()
        for index in (1, 2):
            self.assertEqual(self.shell(f"SHARD={index}; {program}{shard}").returncode, 0)
        merged = self.shell(program + merge)
        self.assertEqual(merged.returncode, 1, merged.stderr)
        self.assertIn("3 passed, 1 failed (1 vanished)", merged.stdout)
