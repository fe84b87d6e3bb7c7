"""Kernels from source, and the cache of their builds."""
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from harness import COMPILER, HEADER, JobTest

OUT = ("arguments: out.address\n"
       "buffers: {out: {format: uint32, layout: row_major, shape: 5, save: out.bin}}\n")


def job_with(keys="", source="kernel.cpp"):
    return f"{HEADER}kernels: {{source: {source}, cores: trisc0, {keys}}}\n{OUT}"


class Builds(JobTest):
    def test_each_core_gets_its_macro_and_its_own_variables(self):
        macros = ["BRISC", "TRISC_UNPACK", "TRISC_MATH", "TRISC_PACK", "NCRISC"]
        self.write_kernel("".join(
            f"#ifdef LLK_{macro}\nstatic volatile int local = {i + 10}; out[{i}] = local;\n#endif\n"
            for i, macro in enumerate(macros)))
        self.run_job(f"{HEADER}kernels: {{source: kernel.cpp}}\n{OUT}")
        self.assertEqual(self.words("out.bin"), [0, 11, 12, 13, 0])
        self.run_job(f"{HEADER}kernels:\n- source: kernel.cpp\n"
                     f"- {{source: kernel.cpp, cores: [brisc, ncrisc]}}\n{OUT}")
        self.assertEqual(self.words("out.bin"), [10, 11, 12, 13, 14])

    def test_variables_are_in_local_ram_even_if_all_are_zero(self):
        self.write_kernel("static int zero; out[0] = reinterpret_cast<std::uint32_t>(&zero);")
        self.run_job(job_with())
        self.assertEqual(self.words("out.bin")[0], 0xFFB00000)

    def test_defines_and_names_reach_the_compiler_as_text(self):
        name = "-a $(b) `c`;.kernel"
        self.write_kernel("out[0] = sizeof TEXT; out[1] = FLAG; out[2] = SUM;", name)
        self.run_job(job_with("""defines: {TEXT: '"$HOME; x"', FLAG: , SUM: 2 + 3}""", f"'{name}'"))
        self.assertEqual(self.words("out.bin")[:3], [9, 1, 5])

    def test_a_compile_error_has_both_lines(self):
        for body, preamble, problem in [("oops;", "", "kernel.cpp:4:1: error: "),
                                        ("", '#include "absent.h"', "absent.h: No such file"),
                                        ("f();", "void f();", "undefined reference to `f()'")]:
            self.write_kernel(body, preamble=preamble)
            errors = self.run_job(job_with(), status=2).stderr
            self.assertIn("error: job.yaml:3: kernel.cpp does not compile for trisc0:\n", errors)
            self.assertIn(problem, errors)

    def test_warnings_are_shown(self):
        self.write_kernel("int idle;")
        self.assertIn("unused variable", self.run_job(job_with()).stderr)

    def test_a_missing_compiler(self):
        self.write_kernel("")
        self.environment["PATH"] = str(self.folder)
        self.assert_refused(job_with(), 3, "install the package gcc-riscv64-unknown-elf")

    def test_a_header_is_an_input(self):
        self.write("out.bin", "// A header.\n")
        self.write_kernel("", preamble='#include "out.bin"')
        self.assert_refused(job_with(), 5, "would overwrite an input")


class Cache(JobTest):
    def setUp(self):
        super().setUp()
        self.write_kernel("out[0] = VALUE + EXTRA;", preamble="#include <value.h>")
        self.write("late/value.h", "#define VALUE 1\n")
        (self.folder / "early").mkdir()

    def entries(self):
        return {path: path.stat().st_ino for path in (self.folder / "cache/tensim").iterdir()}

    def result(self, extra=0):
        self.run_job(job_with(f"include: [early, late], defines: {{EXTRA: {extra}}}"))
        return self.words("out.bin")[0]

    def test_only_a_change_of_content_rebuilds(self):
        self.assertEqual(self.result(), 1)
        first = self.entries()
        header = self.folder / "late/value.h"
        os.utime(header, (0, 0))
        self.assertEqual((self.result(), self.entries()), (1, first))
        header.write_text("#define VALUE 2\n")
        os.utime(header, (0, 0))
        self.assertEqual(self.result(), 2)
        self.assertEqual(self.result(extra=10), 12)
        self.write("early/value.h", "#define VALUE 3\n")
        self.assertEqual(self.result(), 3)

    def test_another_compiler_rebuilds(self):
        self.result()
        wrapper = f'#!/bin/sh\nexec {shutil.which(COMPILER)} "$@"\n'
        self.write(f"bin/{COMPILER}", wrapper).chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.result()
        self.assertEqual(len(self.entries()), 2)

    def test_a_damaged_or_unusable_cache_does_no_harm(self):
        self.result()
        (entry,) = self.entries()
        entry.write_bytes(entry.read_bytes()[:500])
        self.assertEqual(self.result(), 1)
        self.assertGreater(entry.stat().st_size, 500)
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "kernel.cpp")
        self.assertEqual(self.result(), 1)

    def test_parallel_runs_share_one_entry(self):
        self.write("job.yaml", job_with("include: late, defines: {EXTRA: 6}"))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.tensim("run", "job.yaml"), range(4)))
        self.assertEqual((self.words("out.bin")[0], len(self.entries())), (7, 1))
