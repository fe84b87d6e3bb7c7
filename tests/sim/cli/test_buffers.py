"""Data on its way through L1, and what becomes of output files."""
import os

import numpy as np

from harness import COPY_JOB, CopyJobTest


def job_with(**buffers):
    return COPY_JOB + "buffers:\n" + "".join(f"  {n}: {{{keys}}}\n" for n, keys in buffers.items())


class Conversions(CopyJobTest):
    def test_every_kind_of_array_gives_the_same_buffer(self):
        values = np.arange(24).reshape(2, 3, 4)
        arrays = [values.astype(order + kind) for order in "<>"
                  for kind in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 g".split()]
        arrays += [np.asfortranarray(values), values % 3 == 0, np.array(5.0), -values.ravel()]
        for i, array in enumerate(arrays):
            self.save(f"{i}.npy", array)
        self.run_job(job_with(**{
            f"b{i}": f"format: float32, layout: row_major, input: {i}.npy, save: {i}.bin"
            for i in range(len(arrays))}))
        for i, array in enumerate(arrays):
            self.assertEqual(self.read(f"{i}.bin"), array.astype("<f4").tobytes(), array.dtype)

    def test_later_versions_of_the_array_format(self):
        for version in [(2, 0), (3, 0)]:
            with open(self.folder / "a.NPY", "wb") as file:
                np.lib.format.write_array(file, np.array([3, 4]), version)
            self.run_job(job_with(a="format: uint8, layout: row_major, input: a.NPY, save: a.bin"))
            self.assertEqual(self.read("a.bin"), b"\3\4")

    def test_array_headers_as_other_writers_spell_them(self):
        for text in [b"{'descr': '<i2', 'fortran_order': False, 'shape': (2L,), }",
                     b"{'descr':'<i2','fortran_order':False,'shape':(1,2)}",
                     b'{"shape": (2,), "descr": "<i2", "fortran_order": False}']:
            self.write("a.npy", b"\x93NUMPY\1\0\x76\0" + text.ljust(117) + b"\n\3\0\4\0")
            self.run_job(job_with(a="format: uint8, layout: row_major, input: a.npy, save: a.bin"))
            self.assertEqual(self.read("a.bin"), b"\3\4", text)

    def test_tiles_are_padded_and_split_into_faces(self):
        values = np.arange(2 * 40 * 70, dtype="<u2").reshape(2, 40, 70)
        self.save("a.npy", values)
        self.run_job(job_with(a="format: UInt16, input: a.npy, save: a.bin"))
        padded = np.pad(values, [(0, 0), (0, 24), (0, 26)])
        tiles = padded.reshape(2, 2, 2, 16, 3, 2, 16).transpose(0, 1, 4, 2, 5, 3, 6)
        self.assertEqual(self.read("a.bin"), tiles.tobytes())

    def test_every_format_saves_what_it_was_given(self):
        types = dict.fromkeys("float32 tf32 bfloat16 float16 fp8 bfp8_b bfp4_b bfp2_b bfp8_a "
                              "bfp4_a bfp2_a".split(), "float32")
        types.update({name: name for name in "int32 int8 uint32 uint16 uint8".split()})
        signed = np.random.default_rng(1).choice([-4, 0, 4], (33, 35))
        given = {name: abs(signed) if name.startswith("u") else signed for name in types}
        for name, array in given.items():
            self.save(f"{name}.npy", array)
        self.run_job(job_with(**{
            name: f"format: {name}, input: {name}.npy, save: {name}.out.npy" for name in types}))
        for name, saved_type in types.items():
            saved = self.load(f"{name}.out.npy")
            self.assertEqual(saved.dtype, saved_type)
            np.testing.assert_array_equal(saved, given[name])

    def test_a_raw_file_is_the_bytes_of_l1(self):
        self.write("a.bin", b"\x81" + bytes(2046) + b"\x02")
        self.run_job(job_with(a="format: int8, input: a.bin, expect: a.bin, save: a.npy"))
        saved = self.load("a.npy")
        self.assertEqual((saved.shape, saved[0, 0], saved[63, 31]), ((64, 32), -1, 2))

    def test_words_and_automatic_addresses(self):
        job = job_with(
            a="format: bfp8_b, shape: [33, 32]",
            fixed="format: uint8, layout: row_major, shape: 17, address: 0x20800",
            b="format: uint8, layout: row_major, shape: 1",
            args="format: uint32, layout: row_major, shape: 11, address: trisc0.tensim_args, "
                 "save: args.bin")
        self.run_job(job + "arguments: [0, 0, 0, -2, 0xFFFFFFFF, 1.5, -.inf, a.address, a.tiles,"
                     " b.address, fixed.address + 0x10]\n"
                     "start: {writes: {address: 0x20000, value: 1}}\n")
        self.assertEqual(self.words("args.bin")[3:], [
            0xFFFFFFFE, 0xFFFFFFFF, 0x3FC00000, 0xFF800000, 0x20820, 2, 0x20010, 0x20810])

    def test_paths_are_relative_to_the_job(self):
        self.write("jobs/a b.bin", b"abcd")
        self.write("jobs/job.yaml", job_with(
            a="format: uint8, layout: row_major, input: a b.bin, save: out.bin"
        ).replace("copy.elf", "../copy.elf"))
        self.tensim("run", "jobs/job.yaml")
        self.assertEqual(self.read("jobs/out.bin"), b"abcd")


class Results(CopyJobTest):
    def setUp(self):
        super().setUp()
        self.values = np.ones((64, 64), np.float32)
        self.save("a.npy", self.values)
        self.values[50, 5] = self.values[60, 60] = 1.25
        self.save("expected.npy", self.values)
        self.write("out.npy", b"earlier")

    @staticmethod
    def copy_job(keys=""):
        return job_with(
            a="format: bfloat16, input: a.npy",
            out=f"format: bfloat16, expect: expected.npy, save: out.npy, {keys}"
        ) + "arguments: [a.address, out.address, 2048]\n"

    def test_a_mismatch_names_the_first_wrong_value(self):
        output, report = self.run_with_report(self.copy_job(), status=1)
        self.assertTrue(output.startswith("FAIL"))
        self.assertIn("2 of 4096 values in 'out' are wrong\n  first at tile 2, face 2, row 2, "
                      "column 5 (index [50, 5]): got 1, expected 1.25\n", output)
        self.assertFalse(report["passed"])
        writer = report["mismatches"][0]["first"].pop("last_writer")
        self.assertEqual(writer["core"], "trisc0")
        self.assertRegex(output, rf"last written here\n.* pc {writer['pc']:#x} cycle \d+: store to")
        self.assertEqual(report["mismatches"], [{
            "tile": [1, 2], "dram": None,
            "buffer": "out", "wrong_values": 2, "compared_values": 4096,
            "first": {"index": [50, 5], "tile": 2, "face": 2, "row": 2, "column": 5,
                      "actual": "1", "expected": "1.25", "producer": None}}])

    def test_only_a_pass_touches_the_outputs(self):
        self.write("job.yaml", "")
        before = sorted(os.listdir(self.folder))
        self.run_job(self.copy_job("tolerance: {relative: 0.19}"), status=1)
        passing = self.copy_job("tolerance: {absolute: 0.125, relative: 1e-1}")
        self.run_job(passing, "--max-cycles", "100", status=4)
        self.run_job(passing, "--report", "no/report.json", status=2)
        self.assertEqual(self.read("out.npy"), b"earlier")
        self.run_job(passing)
        np.testing.assert_array_equal(self.load("out.npy"), np.ones((64, 64)))
        self.assertEqual(sorted(os.listdir(self.folder)), before)

    def test_saving_keeps_links_and_permissions(self):
        (self.folder / "out.npy").chmod(0o600)
        (self.folder / "link.npy").symlink_to("out.npy")
        self.run_job(job_with(a="format: float32, input: expected.npy, save: link.npy"))
        np.testing.assert_array_equal(self.load("out.npy"), self.values)
        self.assertEqual((self.folder / "out.npy").stat().st_mode & 0o777, 0o600)

    def test_a_report_can_go_to_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.run_job(COPY_JOB, "--report", "pipe")
        self.assertIn(b'"passed": true', os.read(reader, 65536))
