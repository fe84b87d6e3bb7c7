"""Each limit of docs/limits.md."""
import os

import numpy as np

from harness import COPY_JOB, HEADER
from suites import ENDLESS, SuiteTest, job


def matrix(*lengths):
    """Line 4 of a job, and a line that uses each parameter."""
    parameters = ", ".join(f"p{i}: {list(range(length))}" for i, length in enumerate(lengths))
    uses = ", ".join(f"$(p{i})" for i in range(len(lengths)))
    return f"matrix: {{{parameters}}}\narguments: [{uses}]\n"


class Limits(SuiteTest):
    def sparse(self, name, mebibytes):
        os.truncate(self.write(name, b""), (mebibytes << 20) + 1)

    def test_sizes_of_files(self):
        self.write("job.yaml", COPY_JOB + "buffers: {a: {format: uint8, dram: 0, input: a.bin}}")
        self.write("array.yaml", self.read("job.yaml").replace(b"a.bin", b"a.npy"))
        self.write("elf.yaml", HEADER + "kernels: {elf: a.elf, cores: brisc}")
        for name, mebibytes, command in [
            ("big", 1, "run big"), ("big", 1, "run job.yaml --chip big"),
            ("big", 1, "run job.yaml --suppressions big"), ("a.bin", 128, "run job.yaml"),
            ("a.npy", 128, "run array.yaml"), ("a.elf", 64, "run elf.yaml"),
            ("big", 32, "regress job.yaml --baseline big"), ("big", 256, "regress --merge big"),
            ("big", 256, "compare big big"), ("big", 16, "coverage big"),
        ]:
            self.sparse(name, mebibytes)
            self.assertIn(f"{name}: it is larger than the limit of {mebibytes} MiB",
                          self.tensim(*command.split(), status=2).stderr)

    def test_yaml(self):
        self.assert_refused(COPY_JOB + f"arguments: {[0] * 1025}", 4, "more than 1024 items")
        self.assert_refused(COPY_JOB + "a: " + "[" * 31 + "]" * 31, 4, "unknown key")
        self.assert_refused(COPY_JOB + "a: " + "[" * 32 + "]" * 32, 4, "the limit is 32")
        self.assert_refused(COPY_JOB + "tile: &self [*self]", 4, "the limit is 32")

    def test_aliases(self):
        self.run_job(COPY_JOB + "arguments: [&same 0x40000, *same, 1]")
        layers = "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 10}]\n" for i in range(20))
        self.assert_refused(f"{COPY_JOB}a0: &a0\n{layers}", 1, "limit of 1048576 values")
        self.assert_refused(f"{COPY_JOB}a0: &a0 {'x' * 999}\n{layers}", 1, "16 MiB of text")

    def test_references(self):
        text = f"matrix: {{a: {{b: {{c: {'x' * 20000}}}}}}}\narguments: {'$(a.c)' * 1000}"
        self.assert_refused(COPY_JOB + text, 1, "16 MiB of text")
        self.assert_refused(COPY_JOB + "arguments: $($(a))\nmatrix: {a: a}", 4, "not in the matrix")
        self.assert_refused(COPY_JOB + "arguments: tile.x + 1 + 1", 4, "is not an integer")

    def test_bases_of_a_chip(self):
        for depth in range(66):
            self.write(f"{depth}.yaml", f"base: {depth - 1}.yaml" if depth else "base: wormhole")
        self.run_job(COPY_JOB, "--chip", "64.yaml")
        self.assertIn("more than 64 files deep",
                      self.run_job(COPY_JOB, "--chip", "65.yaml", status=2).stderr)

    def test_tensors(self):
        with open(self.folder / "a.npy", "wb") as file:
            np.lib.format.write_array_header_1_0(
                file, {"descr": "|u1", "fortran_order": False, "shape": (2**26 + 1,)})
        for keys, problem in [
            (f"shape: {[1] * 33}", "more than 32 dimensions"),
            (f"shape: {[2**31 - 1] * 32}, dram: 0", "is larger than"),
            ("shape: [8193, 8192], dram: 0", "limit of 67108864 values"),
            ("input: a.npy, dram: 0", "limit of 67108864 values"),
            ("shape: [20000000, 1], layout: row_major, interleaved: dram", "limit of 536870912"),
        ]:
            self.assert_refused(f"{COPY_JOB}buffers: {{a: {{format: uint8, {keys}}}}}", 4, problem)

    def test_matrices(self):
        for text, problem in [
            (matrix(73, 137), "limit of 10000 combinations"),
            (matrix(*[100] * 16), "limit of 10000 combinations"),
            (matrix(*[1] * 17), "limit of 16 parameters"),
            (f"matrix: {{a: {'x' * 101}}}", "1 to 100 bytes"),
            (f"regress: {{flags: {'x' * 4096}}}", "more than 4096 bytes"),
        ]:
            self.assert_refused(COPY_JOB + text, 4, problem)

    def test_cases_in_a_suite(self):
        self.suite(a=COPY_JOB + matrix(100, 100))
        chips = [f"--chip={self.write(f'{i}.yaml', 'base: wormhole')}" for i in range(11)]
        self.assertIn("more than the limit of 100000 cases", self.refusal("suite", *chips))

    def test_numbers_in_flags(self):
        self.suite(a=job())
        for flag, value, limit in [("--timeout", 10**6 + 1, "1000000"), ("--jobs", 501, "500"),
                                   ("--shard", "1/1001", "1000"), ("--slurm", 1001, "1000"),
                                   ("--max-cycles", 2**63, str(2**63 - 1))]:
            self.assertIn(f" to {limit}", self.refusal("suite", flag, str(value)))
        for flag, value, limit in [("--max-cycles", 2**63, "below 2^63"),
                                   ("--jitter-runs", 100001, "to 100000")]:
            self.assertIn(limit, self.run_job(COPY_JOB, flag, str(value), status=2).stderr)

    def test_the_greatest_cycle_limit_works(self):
        self.suite(a=job(), b=ENDLESS + "regress: {expect: hang}")
        self.regress("suite", "--max-cycles", str(2**63 - 1))
