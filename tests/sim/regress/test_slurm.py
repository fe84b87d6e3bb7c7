"""--slurm, on the real Slurm that scripts/with-slurm starts around this test."""
import os
import re
import signal
import subprocess
from pathlib import Path

from suites import FILES, STUCK, WRONG, SuiteTest, job


def queue():
    return subprocess.check_output(["squeue", "--noheader"], text=True)


class Slurm(SuiteTest):
    @classmethod
    def setUpClass(cls):
        cls.configuration = Path(os.environ["SLURM_CONF"]).read_text()
        assert "ClusterName=tensim\n" in cls.configuration, "run this under scripts/with-slurm"

    def test_the_daemons_listen_on_loopback_only(self):
        rows = [line.split() for file in Path("/proc/net").glob("tcp*")
                for line in file.read_text().splitlines()]
        ports = [f":{int(port):04X}" for port in re.findall(r"Port=(\d+)", self.configuration)]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1][-5:] in ports]
        self.assertCountEqual(listening, ["0100007F" + port for port in ports])

    def test_the_shards_are_collected(self):
        self.suite(a=job("$(v)", more="matrix: {v: [1, 2]}"), b=WRONG)
        output = self.regress("suite", "--slurm", "2", "--output", "it's 100%j", "--baseline",
                              "baseline.yaml", "--update-baseline", "--coverage", "sum.json",
                              "--", "--no-stalls", status=1)
        self.tensim("coverage", *self.folder.glob("*/*/coverage.json"), "-o", "by_hand.json")
        self.assertEqual(self.json("sum.json"), self.json("by_hand.json"))
        self.assertEqual(self.column("outcome"),
                         {"a.yaml[v=1]": "pass", "a.yaml[v=2]": "pass", "b.yaml": "mismatch"})
        self.assertIn("2 added", output)
        self.assertIsNone(self.json(self.cases["b.yaml"]["folder"] + "/report.json")["stalls"])
        self.assertEqual(self.shell(self.cases["b.yaml"]["command"]).returncode, 1)
        logs = sorted(self.folder.glob("it's 100%j/slurm-*/shard-*.log"))
        self.assertEqual(["of shard 2/2" in log.read_text() for log in logs], [False, True])

    def test_shards_that_die_are_reported(self):
        self.suite(a=job(), b=STUCK, c=STUCK)
        regression = self.start("suite", "--slurm", "3", *FILES)
        number = re.match(r"Slurm job (\d+)", regression.stdout.readline())[1]
        self.wait_for_process("suite/b.yaml")
        self.wait_for_process("suite/c.yaml")
        os.kill(self.wait_for_process("\0--shard\0002/3"), signal.SIGKILL)
        subprocess.run(["scancel", f"{number}_3"], check=True)
        self.assertEqual(regression.wait(), 1)
        self.take_summary()
        self.assertEqual([name for name, case in self.cases.items() if case["passed"]], ["a.yaml"])
        self.assertEqual(
            self.cases["shard 2/3"]["message"],
            f"Slurm job {number}_2 died before it finished, in state FAILED; "
            "no result for its 1 case")
        self.assertEqual(self.cases["shard 3/3"]["outcome"], "lost")
        self.assertIn("in state CANCELLED", self.cases["shard 3/3"]["message"])
        self.wait_for(lambda: not self.processes())

    def test_an_interrupt_cancels_the_array(self):
        self.suite(a=job(), b=job())
        self.environment |= {"SQUEUE_NAMES": "other", "SCANCEL_NAME": "other"}
        regression = self.start("suite", "--slurm", "9", "--sbatch=--hold", *FILES)
        self.assertIn("2 shards", regression.stdout.readline())
        self.assertIn("2 pending (JobHeldUser)", regression.stdout.readline())
        regression.send_signal(signal.SIGINT)
        self.assertEqual(regression.wait(), -signal.SIGINT)
        self.wait_for(lambda: not queue())
        self.assertEqual(self.junit().get("errors"), "2")

    def test_an_array_that_is_cancelled_before_it_starts(self):
        self.suite(a=job(), b=job())
        regression = self.start("suite", "--slurm", "2", "--sbatch=--hold", *FILES)
        number = re.match(r"Slurm job (\d+)", regression.stdout.readline())[1]
        subprocess.run(["scancel", number], check=True)
        self.assertEqual(regression.wait(), 1)
        self.take_summary()
        self.assertEqual(self.column("outcome"), {"shard 1/2": "lost", "shard 2/2": "lost"})
        self.assertIn("in state CANCELLED", self.cases["shard 1/2"]["message"])

    def test_a_submission_that_fails(self):
        self.suite(a=job())
        self.assertIn("invalid partition",
                      self.refusal("suite", "--slurm", "2", "--sbatch=--partition=absent"))
        self.environment["PATH"] = str(self.folder)
        self.assertIn("needs sbatch", self.refusal("suite", "--slurm", "2"))
