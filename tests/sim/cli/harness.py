"""Runs the tensim program on jobs in a scratch folder."""
import json
import os
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np

TENSIM = os.environ["TENSIM"]
COMPILER = "riscv64-unknown-elf-g++"
HEADER = "format: 1\nchip: blackhole\n"

# Copies args[2] words from args[0] to args[1], under the default protocol.
COPY_PROGRAM = """
    la t0, tensim_args; lw a0, 0(t0); lw a1, 4(t0); lw a2, 8(t0)
1:  beqz a2, 2f
    lw t1, 0(a0); sw t1, 0(a1); addi a0, a0, 4; addi a1, a1, 4; addi a2, a2, -1
    j 1b
2:  la t0, tensim_done; li t1, 1; sw t1, 0(t0)
3:  j 3b
    .balign 16
tensim_args: .zero 256; .size tensim_args, 256
tensim_done: .word 0
"""
# Lines 1 to 3 of a job.
COPY_JOB = HEADER + "kernels: [{elf: copy.elf, cores: trisc0}]\n"


class JobTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(contents, str)
        path.write_bytes(textwrap.dedent(contents).encode() if is_text else contents)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def json(self, name):
        return json.loads(self.read(name))

    def save(self, name, array):
        np.save(self.folder / name, array)

    def load(self, name):
        return np.load(self.folder / name)

    def words(self, name):
        return np.frombuffer(self.read(name), "<u4").tolist()

    def assemble(self, name, program, *flags, address=0x8000):
        self.write("program.s", ".option norelax; .globl _start; _start:\n" + program + "\n")
        subprocess.run(
            [COMPILER, "-march=rv32im", "-mabi=ilp32", "-nostdlib", f"-Wl,-Ttext={address:#x}",
             *flags, "program.s", "-o", name], cwd=self.folder, check=True)

    def write_kernel(self, body, name="kernel.cpp", preamble=""):
        """The body starts on line 4. `out` points at the first argument's address."""
        self.write(name, f"#include <cstdint>\n{preamble}\n"
                   "void run_kernel(const std::uint32_t* args) { [[maybe_unused]] auto* out = "
                   f"reinterpret_cast<volatile std::uint32_t*>(args[0]);\n{body}\n}}\n")

    def tensim(self, *arguments, status=0):
        result = subprocess.run(
            [TENSIM, *arguments], cwd=self.folder, env=self.environment, capture_output=True,
            text=True, errors="replace", timeout=120, check=False)
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def run_job(self, text, *flags, status=0):
        self.write("job.yaml", text)
        return self.tensim("run", "job.yaml", *flags, status=status)

    def run_with_report(self, text, *flags, status=0):
        output = self.run_job(text, "--report", "report.json", *flags, status=status).stdout
        return output, self.json("report.json")

    def assert_refused(self, text, line, problem):
        """The job gets one message, which names this line of it."""
        with self.subTest(problem):
            result = self.run_job(text, status=2)
            self.assertEqual(result.stdout, "")
            self.assertRegex(result.stderr, rf"\Aerror: job\.yaml:{line}: [^\n]*\n\Z")
            self.assertIn(problem, result.stderr)


class CopyJobTest(JobTest):
    """Has copy.elf, which saves compiling a kernel."""

    def setUp(self):
        super().setUp()
        self.assemble("copy.elf", COPY_PROGRAM)

    def assert_buffer_refused(self, keys, problem):
        self.assert_refused(COPY_JOB + f"buffers:\n  a: {{{keys}}}\n", 5, problem)
