"""Mistakes in the files that a job names."""
import os

import numpy as np

from harness import COPY_JOB, COPY_PROGRAM, HEADER, CopyJobTest


class DataFiles(CopyJobTest):
    def test_arrays(self):
        for array, keys, problem in [
            (np.zeros((2, 3)), "float32, shape: [3, 2]", "shape [2, 3], but buffer 'a' has shape"),
            (np.zeros(4, np.complex64), "float32", "type <c8, which is not real"),
            (np.array(["a"]), "float32", "type <U1, which is not real, integer or Boolean"),
            (np.zeros(2, "f4,i4"), "float32", "not a NumPy array of real, integer or Boolean"),
            (np.zeros((0, 3)), "float32", "is empty"),
            (np.array([[0, -128]]), "int8", "at [0, 1], but int8 holds integers from -127 to 127"),
            (np.array([0.5]), "uint32", "has 0.5 at [0], but uint32 holds integers"),
            (np.array([np.nan], np.float16), "float16", "float16 holds no NaN"),
            (np.array([np.inf], np.float16), "bfp8_b", "holds only finite values"),
        ]:
            self.save("a.npy", array)
            self.assert_buffer_refused(f"input: a.npy, format: {keys}", problem)

    def test_input_and_expectation_of_different_shapes(self):
        self.save("a.npy", np.zeros((32, 32)))
        self.save("b.npy", np.zeros(1024))
        job = COPY_JOB + "buffers:\n  a:\n    format: tf32\n    input: a.npy\n    expect: b.npy\n"
        self.assert_refused(job, 8, "b.npy has shape [1024], but buffer 'a' has shape [32, 32]")

    def test_damaged_arrays(self):
        self.save("whole.npy", np.zeros(8, np.float32))
        whole = self.read("whole.npy")
        for contents, problem in [
            (whole[:-1], "is truncated: it has 31 of 32 data bytes"),
            (whole[:40], "not a NumPy array"),
            (whole[:9], "not a NumPy array"),
            (b"1,2,3\n", "not a NumPy array"),
            (whole[:10] + b" " * 117 + whole[127:], "not a NumPy array"),
            (whole.replace(b"(8,)", b"    "), "not a NumPy array"),
            (whole.replace(b"(8,)", b"(4x)"), "not a NumPy array"),
            (whole.replace(b"(8,)", b"(-8)"), "not a NumPy array"),
            (whole.replace(b"'<f4'", b"''   "), "not a NumPy array"),
            (whole.replace(b"(8,), }" + b" " * 12, b"(8,999999999999), }"), "limit of 67108864"),
        ]:
            self.write("a.npy", contents)
            self.assert_buffer_refused("format: float32, input: a.npy", problem)
        self.write("a.bin", whole)
        self.assert_buffer_refused("format: uint8, input: a.bin", "is a NumPy file")

    def test_raw_files(self):
        self.write("a.bin", bytes(1000))
        self.write("empty.bin", b"")
        os.mkfifo(self.folder / "pipe")
        for keys, problem in [
            ("input: a.bin", "not a whole number of 1088-byte bfp8_b tiles"),
            ("input: a.bin, shape: [32, 64]", "a.bin has 1000 bytes, but buffer 'a'"),
            ("input: empty.bin", "empty.bin is empty"),
            ("expect: absent.bin", "cannot read absent.bin: No such file"),
            ("input: pipe", "not a regular file"),
        ]:
            self.assert_buffer_refused(f"format: bfp8_b, {keys}", problem)


class Elfs(CopyJobTest):
    def test_truncated(self):
        whole = self.read("copy.elf")
        for size in [10, 60, len(whole) // 2, len(whole) - 1]:
            self.write("copy.elf", whole[:size])
            self.assert_refused(COPY_JOB, 3, f"copy.elf is truncated: it has {size} bytes")

    def test_for_another_processor(self):
        whole = self.read("copy.elf")
        self.write("copy.elf", whole[:18] + b"\x28" + whole[19:])
        self.assert_refused(COPY_JOB, 3, "copy.elf is not RV32: it is for another processor")

    def test_misaligned_section_headers(self):
        whole = self.read("copy.elf")
        offset = int.from_bytes(whole[32:36], "little")
        self.write("copy.elf", whole[:32] + (offset - 1).to_bytes(4, "little") + whole[36:])
        self.assert_refused(COPY_JOB, 3, "copy.elf is damaged: its section headers are misaligned")

    def test_debug_entries_that_are_reached_by_many_paths(self):
        # Each of 64 nested blocks names its first child as its sibling too.
        self.assemble("copy.elf", '.file 1 "copy.c"; .loc 1 7' + COPY_PROGRAM + """
            .section .debug_abbrev
            .byte 1, 0x11, 1, 0x10, 0x17, 0x11, 1, 0x12, 1, 0, 0  # A unit: lines, low and high pc.
            .byte 2, 0x0b, 1, 1, 0x13, 0, 0, 0                    # A block: sibling.
            .section .debug_info
        1:  .word 2f - 1b - 4; .half 4; .word 0; .byte 4
            .byte 1; .word 0, _start, tensim_args
            .rept 64; .byte 2; .word . + 4 - 1b; .endr
            .zero 65
        2:""")
        self.run_job(COPY_JOB, "--dump", "state", "--dump-at", "copy.c:7")
        self.assertTrue((self.folder / "state/at_copy.c_7").is_dir())

    def test_built_wrongly(self):
        for flags, problem in [
            (["-march=rv64im", "-mabi=lp64"], "is not RV32"),
            (["-march=rv32imc"], "compressed instructions"),
            (["-c"], "is not a linked executable"),
            (["-Wl,-Ttext=0x80000000"], "runs past the end of L1"),
            (["-Wl,-e,0x40"], "the entry of trisc0, 0x40, is not one of its instructions"),
        ]:
            self.assemble("copy.elf", COPY_PROGRAM, *flags)
            self.assert_refused(COPY_JOB, 3, problem)

    def test_too_much_local_data(self):
        self.assemble("copy.elf", COPY_PROGRAM + ".data; .zero 4100", "-Wl,-Tdata=0xFFB00000")
        self.assert_refused(COPY_JOB, 3, "needs 4100 bytes of local RAM, which has 4096")

    def test_overlapping_images(self):
        job = HEADER + "kernels:\n- {elf: copy.elf, cores: trisc0}\n- {elf: copy.elf, cores: brisc}"
        self.assert_refused(job, 4, "overlaps the image of brisc")

    def test_without_our_symbols(self):
        self.assemble("copy.elf", "j _start")
        self.assert_refused(COPY_JOB, 3, "no symbol tensim_done, so the job needs 'done'")
        self.assert_refused(COPY_JOB + "arguments: 1\n", 4, "no ELF has the symbol tensim_args")


class Outputs(CopyJobTest):
    def test_unwritable(self):
        self.assert_buffer_refused("format: uint8, shape: 4, save: no/a", "folder does not exist")
        self.assert_buffer_refused("format: uint8, shape: 4, save: .", "it is a folder")
        result = self.run_job(COPY_JOB, "--report", "no/report.json", status=2)
        self.assertIn("cannot write no/report.json", result.stderr)

    def test_overwriting_an_input(self):
        self.save("a.npy", np.zeros(4))
        (self.folder / "link.npy").symlink_to("a.npy")
        for name in ["a.npy", "./link.npy", "copy.elf", "job.yaml"]:
            self.assert_buffer_refused(
                f"format: uint8, expect: a.npy, save: {name}", "would overwrite an input")
        result = self.run_job(COPY_JOB, "--report", "job.yaml", status=2)
        self.assertIn("would overwrite an input", result.stderr)

    def test_one_file_for_two_outputs(self):
        job = COPY_JOB + "buffers: {a: {format: uint8, shape: 4, save: out}}\n"
        self.assertIn("written twice", self.run_job(job, "--report", "./out", status=2).stderr)
