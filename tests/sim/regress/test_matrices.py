"""A job's matrix, and `tensim run` on one of its cases."""
import hashlib

from harness import COPY_JOB, HEADER
from suites import SuiteTest, job

MATRIX = """matrix:
  chip: [blackhole, wormhole]
  Value: [7, 0x10]
  size:
    small: {shape: [2], file: s}
    large: {shape: [2, 2], file: l}
  exclude: {chip: blackhole, size: small}
"""
JOB = job("$(value)", out="shape: $(size.shape), save: $(SIZE.file)_$(size).bin", more=MATRIX,
          elf="copy.elf")


class Cases(SuiteTest):
    def test_they_are_the_combinations_less_those_excluded(self):
        self.write("job.yaml", JOB)
        self.assertEqual(self.listed("job.yaml"), [
            f"job.yaml[chip={chip},size={size},value={value}]"
            for chip in ("blackhole", "wormhole") for value in ("7", "0x10")
            for size in ("small", "large") if (chip, size) != ("blackhole", "small")])

    def test_run_takes_the_first_with_the_wanted_values(self):
        for flags, case, file, words in [
            ([], "blackhole,size=large,value=7", "l_large", [7, 0, 0, 0]),
            (["--case", "SIZE = Small, value=0x10"], "wormhole,size=small,value=0x10", "s_small",
             [16, 0]),
            (["--chip", "Wormhole"], "wormhole,size=small,value=7", "s_small", [7, 0]),
        ]:
            self.assertEqual(self.run_job(JOB, *flags).stderr, f"case: chip={case}\n")
            self.assertEqual(self.words(f"{file}.bin"), words)

    def test_the_parameter_chip_replaces_the_key(self):
        self.write("narrow.yaml", "base: wormhole\ntensix_columns: [2]\n")
        text = COPY_JOB + "matrix: {chip: [blackhole, narrow.yaml]}\n"
        self.run_job(text.replace("chip: blackhole\n", ""))
        self.assertIn("narrow has no Tensix tile at [1, 2]",
                      self.run_job(text, "--case", "chip=narrow.yaml", status=2).stderr)

    def test_a_case_that_does_not_exist(self):
        for text, case, problem in [
            (JOB, "sise=small", "no parameter 'sise'; it has chip, value, size"),
            (JOB, "size=huge", "no value 'huge'; it has small, large"),
            (JOB, "size=small,chip=blackhole", "excludes chip=blackhole,size=small"),
            (JOB, "small", "PARAMETER=VALUE"),
            (JOB, "size=small,size=large", "given twice"),
            (COPY_JOB, "size=small", "has no 'matrix'"),
        ]:
            self.assertIn(problem, self.run_job(text, "--case", case, status=2).stderr)

    def test_defines_from_several_places(self):
        self.write_kernel("out[0] = A; out[1] = B; out[2] = sizeof TEXT;")
        self.run_job(HEADER + """
matrix: {a: {one: {defines: {A: 1}}}, b: 2}
kernels: {source: kernel.cpp, cores: trisc0,
          defines: [$(a.defines), {B: $(b), TEXT: '"$$(b)"'}]}
arguments: out.address
buffers: {out: {format: uint32, layout: row_major, shape: 3, save: out.bin}}""")
        self.assertEqual(self.words("out.bin"), [1, 2, len("$(b)") + 1])

    def test_without_a_matrix_a_reference_is_plain_text(self):
        self.run_job(job(out="shape: 1, save: $(a)$$(b)", elf="copy.elf"))
        self.assertEqual(self.words("$(a)$$(b)"), [7])

    def test_mistakes(self):
        for text, problem in [
            ("matrix: {a: [1, 2]}", "'a' has no effect; write $(a)"),
            ("matrix: {a: []}", "cannot be empty"),
            ("matrix: {}", "needs a parameter"),
            ("matrix: {a: [x, X]}", "has the value X twice"),
            ("matrix: {a: 1, A: 2}", "duplicate key 'A'"),
            ("matrix: {a: '1, 2'}", "put several in [ ]"),
            ("matrix: {a: [{B: 1}]}", "name the value"),
            ("matrix: {a-b: 1}", "cannot be a name"),
            ("matrix: {a: {x: {f: 1}, y: {g: 1}}}", "needs the same fields as 'x'"),
            ("matrix: {a: 1, b: $(a)}", "cannot itself use $(a)"),
            ("matrix: {a: 1, exclude: {a: 2}}", "no value '2'"),
            ("matrix: {a: 1, exclude: {a: 1}}", "leaves no case"),
            ("arguments: [$(a), $(b)]\nmatrix: {a: 1}", "$(b) is not in the matrix"),
            ("regress: {expect: bad-input}", "use one of pass, mismatch, race, hang, not-"),
            ("regress: {timeout: 1 min}", "a number of seconds"),
            ("regress: {flags: --jitter 7}", "an item for each word"),
            ("regress: {flags: [--html, /a.html]}", "every case would write /a.html"),
        ]:
            self.assert_refused(f"{COPY_JOB}{text}\n", 4, problem)


class Outputs(SuiteTest):
    def test_the_report_has_a_hash_of_each_buffer_but_unchanged_inputs(self):
        more = "  kept: {format: uint32, layout: row_major, input: zeros.bin}"
        text = job(out="input: zeros.bin", more=more, elf="copy.elf")
        expected = hashlib.sha256(b"\7" + bytes(255)).hexdigest()
        self.assertEqual(self.run_with_report(text)[1]["outputs"], {"out": expected})

    def test_saves_go_to_another_folder_and_stay_apart(self):
        more = "  other: {format: uint32, layout: row_major, shape: 1, save: b/same.bin}"
        self.run_job(job(out="shape: 1, save: a/same.bin", more=more, elf="copy.elf"),
                     "--save-to", "new/folder")
        self.assertEqual(self.words("new/folder/out.same.bin"), [7])
        self.assertEqual(self.words("new/folder/other.same.bin"), [0])
