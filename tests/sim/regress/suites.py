"""Suites of quick jobs in a scratch folder, and a view of the processes that work on them."""
import os
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

from harness import COPY_PROGRAM, HEADER, TENSIM, JobTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
FILES = ["--summary", "summary.json", "--junit", "junit.xml"]


def job(value=7, words=1, out="shape: 64", more="", elf="../copy.elf"):
    """Copies `words` words, of which the first is `value`, to the buffer `out`."""
    return HEADER + f"""kernels: [{{elf: {elf}, cores: trisc0}}]
start: {{writes: {{address: 0x40000, value: {value}}}}}
arguments: [0x40000, out.address, {words}]
buffers:
  out: {{format: uint32, layout: row_major, {out}}}
{more}
"""


WRONG = job(out="expect: ../zeros.bin")
ENDLESS = job(more="done: {address: 0x50000, value: 1}")
# The compiler waits for ever to read a pipe, and uses no processor meanwhile.
STUCK = HEADER + "kernels: [{source: ../stuck.cpp, cores: trisc0}]\n"


class SuiteTest(JobTest):
    def setUp(self):
        super().setUp()
        self.assemble("copy.elf", COPY_PROGRAM)
        self.write("zeros.bin", bytes(256))
        self.write("stuck.cpp", '#include "pipe"\n')
        os.mkfifo(self.folder / "pipe")

    def suite(self, **jobs):
        for name, text in jobs.items():
            self.write(f"suite/{name}.yaml", text)

    def regress(self, *arguments, status=0):
        """Returns what it prints. `cases` then holds those of the summary, by name."""
        output = self.tensim("regress", *FILES, *arguments, status=status).stdout
        self.take_summary()
        return output

    def take_summary(self):
        self.summary = self.json("summary.json")
        self.cases = {case["name"]: case for case in self.summary["cases"]}

    def column(self, key):
        return {name: case[key] for name, case in self.cases.items()}

    def refusal(self, *arguments):
        return self.tensim("regress", *arguments, status=2).stderr

    def listed(self, *arguments):
        return self.tensim("regress", "--list", *arguments).stdout.splitlines()

    def junit(self):
        return ElementTree.fromstring(self.read("junit.xml"))

    def shell(self, command):
        return subprocess.run(["sh", "-c", command], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, errors="replace", timeout=120)

    def start(self, *arguments, **options):
        process = subprocess.Popen([TENSIM, "regress", *arguments], cwd=self.folder, text=True,
                                   env=self.environment, stdout=subprocess.PIPE, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def processes(self):
        """The command of each process that works in this test's folder, by its number."""
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if (entry / "cwd").readlink().is_relative_to(self.folder):
                    found[int(entry.name)] = os.fsdecode((entry / "cmdline").read_bytes())
            except OSError:
                pass
        return found

    def wait_for(self, condition):
        deadline = time.monotonic() + 100
        while not (answer := condition()):
            self.assertLess(time.monotonic(), deadline, self.processes())
            time.sleep(0.1)
        return answer

    def wait_for_process(self, part):
        return self.wait_for(
            lambda: [number for number, text in self.processes().items() if part in text])[0]

    def wait_for_compiler(self):
        return self.wait_for_process("cc1plus")
