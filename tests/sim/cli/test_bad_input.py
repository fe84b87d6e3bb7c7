"""Mistakes on the command line and in the text of a job."""
from harness import COPY_JOB, HEADER, CopyJobTest


class CommandLine(CopyJobTest):
    def test_help_and_version(self):
        self.assertRegex(self.tensim("--version").stdout, r"^tensim \d+\.\d+\.\d+\n$")
        self.assertIn("disasm", self.tensim("--help").stdout)
        self.assertRegex(self.tensim("run", "--help").stdout, "(?s)--max-cycles.*Exit status")

    def test_mistakes_exit_with_2(self):
        for arguments, problem in [
            ([], "Usage"),
            (["walk"], "walk"),
            (["run"], "job is required"),
            (["run", "job.yaml", "--scheduler", "slow"], "'slow' is not fast or clocked"),
            (["run", "job.yaml", "--simd", "mmx"], "this host supports: auto, reference"),
            (["run", "absent.yaml"], "cannot read absent.yaml: No such file"),
            (["run", "."], "it is a folder"),
            (["disasm", "program.s"], "program.s is not an ELF file"),
        ]:
            self.assertIn(problem, self.tensim(*arguments, status=2).stderr)


class JobText(CopyJobTest):
    def test_the_ways_that_people_save_a_file_make_no_difference(self):
        job = COPY_JOB + ("arguments: [a.address, a.address, 16]\n"
                          "buffers:\n  a: {format: uint8, layout: row_major, shape: [64]}\n")
        reference = self.run_job(job).stdout
        shouted = job.upper().replace("COPY.ELF", "copy.elf")
        for variant in [job.replace("\n", "\r\n").encode(), job.encode("utf-8-sig"),
                        job.encode("utf-16"), job.replace("\n", "  \n\n"), job.rstrip(), shouted,
                        job.replace("16", "0X10"), job.replace("16", "016"), f"---\n{job}---\n",
                        job.replace("\n", "\r").encode()]:
            self.assertEqual(self.run_job(variant).stdout, reference)

    def test_yaml(self):
        self.assert_refused(HEADER + "kernels: [a}\n", 3, "not valid YAML")
        self.assert_refused(HEADER + "kernels:\n\t- source: a\n", 4, "spaces, not tabs")
        self.assert_refused(COPY_JOB + "---\ntile: [1, 2]\n", 5, "a second YAML document")
        self.assert_refused(HEADER + "tile:\u00A0[1, 2]\n", 3, "non-breaking space")
        self.assert_refused("- a\n", 1, "the file needs a mapping")
        self.assert_refused(",\n", 1, "format: 1")
        self.assert_refused(HEADER + "kernels: " + "[" * 9000, 3, "nested too deeply")

    def test_format(self):
        self.assert_refused("", 1, "a job needs the line 'format: 1'")
        self.assert_refused("mesh: 4\nformat: 2\n", 2, "format 2, and this tensim reads format 1")
        self.assert_refused("format: one\n", 1, "needs an integer")

    def test_keys(self):
        self.assert_refused(COPY_JOB + "\nbufers: {}\n", 5, "unknown key 'bufers'; the keys here")
        self.assert_refused(COPY_JOB + "chip: blackhole\n", 4, "duplicate key 'chip'")
        self.assert_refused(COPY_JOB + "Chip: blackhole\n", 4, "duplicate key 'Chip'")
        self.assert_refused(COPY_JOB + "buffers:\n  a:\n  a:\n", 6, "duplicate key 'a'")
        self.assert_refused(HEADER, 1, "missing key 'kernels'")

    def test_chip_and_tile(self):
        self.assert_refused(COPY_JOB.replace("blackhole", "other"), 2, "no chip is called 'other'")
        self.assert_refused(COPY_JOB + "tile: [0, 0]\n", 4, "has no Tensix tile at [0, 0]")
        self.assert_refused(COPY_JOB + "tile: 1,2\n", 4, "needs the form [x, y]")
        self.write("chip.yaml", "nonsense: 1\n")
        self.assert_refused(COPY_JOB.replace("blackhole", "chip.yaml"), 2, "chip.yaml:")

    def test_kernels(self):
        for kernels, problem in [
            ("[]", "'kernels' cannot be empty"),
            ("{cores: brisc}", "either 'source' or 'elf'"),
            ("{source: a, elf: b}", "either 'source' or 'elf'"),
            ("{elf: copy.elf}", "'cores' with one core"),
            ("{elf: copy.elf, cores: brisc, defines: {A: 1}}", "no effect on a ready 'elf'"),
            ("{source: a, cores: trisc3}", "cannot be 'trisc3'; use one of brisc, trisc0"),
            ("{source: a, cores: [brisc, brisc]}", "has brisc twice"),
            ("[{source: a}, {source: b, cores: trisc1}]", "trisc1 already has the kernel of line"),
            ("{source: a, defines: {A=1}}", "'A=1' is not a macro name"),
            ("{source: a, defines: [A]}", "'defines' needs a mapping"),
            ("{source: absent.cpp}", "cannot read absent.cpp: No such file"),
            ("{source: program.s, include: absent}", "there is no folder absent"),
        ]:
            self.assert_refused(f"{HEADER}kernels: {kernels}\n", 3, problem)

    def test_arguments(self):
        for words, problem in [
            ("0x100000000", "does not fit in 32 bits"),
            ("-2147483649", "does not fit in 32 bits"),
            ("99999999999999999999", "does not fit in 32 bits"),
            ("1e39", "does not fit in a float32"),
            ("a.size", "'a.size' is not an integer, a float"),
            ("a.address", "there is no buffer 'a'"),
            ("trisc0.absent", "the ELF of trisc0 has no symbol 'absent'"),
            ("brisc.x", "brisc has no kernel"),
            ("[1]", "needs a single value"),
            ("0," * 65, "there are 65 arguments, but trisc0 takes 64"),
            ("0," * 1025, "more than 1024 items"),
        ]:
            self.assert_refused(f"{COPY_JOB}arguments: [{words}]\n", 4, problem)

    def test_buffers(self):
        for keys, problem in [
            ("shape: 4", "missing key 'format'"),
            ("format: float64", "cannot be 'float64'; use one of float32"),
            ("format: uint8", "needs 'shape', 'input' or 'expect'"),
            ("format: uint8, shape: [4, 0]", "needs an integer from 1"),
            ("format: uint8, shape: 4, expect: ", "'expect' needs a value"),
            ("format: bfp8_b, layout: row_major", "must be 'tile' for bfp8_b"),
            ("format: uint8, tolerance: {absolute: 1}", "no effect without 'expect'"),
            ("format: uint8, expect: a, tolerance: {relative: 1%}", "0 or more, not '1%'"),
            ("format: uint8, shape: 4, address: 0x20004", "not a multiple of 16"),
            ("format: uint8, shape: 4, address: a.address", "an integer or CORE.SYMBOL"),
        ]:
            self.assert_buffer_refused(keys, problem)
        self.assert_refused(COPY_JOB + "buffers: {brisc: {}}\n", 4, "cannot name a buffer")

    def test_placement(self):
        tile = "format: float32, shape: [32, 32], address:"
        self.assert_refused(
            f"{COPY_JOB}buffers:\n  a: {{{tile} 0x20000}}\n  b: {{{tile} 0x20FF0}}\n", 6,
            "buffer 'b' (0x20ff0 to 0x21fef) overlaps buffer 'a' (0x20000 to 0x20fff) from line 5")
        self.assert_buffer_refused(f"{tile} 0x7010", "overlaps the image of trisc0")
        self.assert_buffer_refused(f"{tile} 0x17F010", "runs past the end of L1 at 0x180000")
        self.assert_buffer_refused(f"{tile} trisc0.tensim_args", "past the 256 bytes of")
        self.assert_buffer_refused("format: uint8, shape: [1504, 1024]", "past the end of L1")
        self.assert_buffer_refused(
            "format: uint8, shape: [0x40000000, 0x40000000, 0x40000000]", "bytes left in L1")

    def test_boot_protocol(self):
        for text, problem in [
            ("start: {writes: {address: 2, value: 1}}", "not a multiple of 4"),
            ("start: {writes: {address: 0x17FFFC, value: [1, 2]}}", "is not within L1"),
            ("done: []", "'done' cannot be empty"),
            ("done: {address: 0xFFB00000, value: 1}", "must be in L1"),
            ("done: {address: 16, value: 0x100, mask: 0xFF}", "bits outside the mask"),
            ("done: {address: 16, value: 0}", "already holds before the cores start"),
        ]:
            self.assert_refused(f"{COPY_JOB}{text}\n", 4, problem)

    def test_a_huge_job_is_refused(self):
        self.assertIn("limit of 1 MiB", self.run_job("#" * (2**20 + 1), status=2).stderr)
