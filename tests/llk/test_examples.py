"""The jobs in examples/."""

from __future__ import annotations

import runpy
import unittest

import numpy as np

from jobs import CHIP, EXAMPLES, RACE, Array, Buffer, Job, JobTest


def rows_read_after_remap(wide: bool) -> Array:
    """For each of a tile's 64 DEST rows: which row, written unmapped, a remapped read finds."""

    def rotate_three_bits(rows: Array, lowest: int) -> Array:
        bits = rows >> lowest & 7
        return np.asarray(rows & ~(7 << lowest) | (bits >> 1 | (bits & 1) << 2) << lowest)

    rows = rotate_three_bits(np.arange(64), 3)
    if not wide:
        return rows
    # The swizzle moves bit 4 to bit 3 and bit 3 to bit 2, and toggles bit 3 by the old bit 2.
    return np.asarray(rows & ~0b01100 ^ (rows & 0b11000) >> 1 ^ (rows & 0b00100) << 1)


def shuffled(matrix: Array, rows: Array) -> Array:
    """Reorder the DEST rows of each tile of a matrix that is one tile high."""
    in_dest = matrix.reshape(2, 16, -1, 2, 16).transpose(2, 0, 3, 1, 4).reshape(-1, 64, 16)
    faces = in_dest[:, rows].reshape(-1, 2, 2, 16, 16)
    return np.asarray(faces.transpose(1, 3, 0, 2, 4).reshape(matrix.shape))


class ExampleTest(JobTest):
    def test_jobs_pass(self) -> None:
        jobs = [job for job in sorted(EXAMPLES.glob("*/*.yaml")) if not job.stem.endswith("_racy")]
        host_programs = {EXAMPLES / name for name in ("bench", "downstream", "runtime")}
        kernels = {source.parent for source in EXAMPLES.glob("*/*.cpp")} - host_programs
        self.assertEqual({job.parent for job in jobs}, kernels)
        for job in jobs:
            with self.subTest(str(job.relative_to(EXAMPLES))):
                self.check(job)

    @unittest.skipUnless(CHIP == "wormhole", "Blackhole has the race")
    def test_racy_jobs_pass_where_dest_has_one_mapping(self) -> None:
        for bits in (16, 32):
            with self.subTest(bits=bits):
                self.check(EXAMPLES / f"remap_race/job_{bits}bit_racy.yaml")

    @unittest.skipUnless(CHIP == "blackhole", "only Blackhole remaps DEST")
    def test_racy_jobs_fail_with_rows_read_through_the_new_mapping(self) -> None:
        folder = EXAMPLES / "remap_race"
        for bits, name in ((16, "bfloat16"), (32, "float32")):
            with self.subTest(bits=bits):
                failure = self.check(folder / f"job_{bits}bit_racy.yaml", RACE)
                self.assertIn("\nmismatch: ", failure.printed)

                source = np.load(folder / f"{name}.npy")
                corrupt = shuffled(source, rows_read_after_remap(bits == 32))
                buffers = {
                    "source": Buffer(name, input=source),
                    "tiled": Buffer(name, expect=corrupt),
                    "rows": Buffer(name, expect=source, layout="row_major"),
                }
                defines = ({"FLOAT32": 1} if bits == 32 else {}) | {"SKIP_WAIT": 1}
                kernel = {"source": str(folder / "kernel.cpp"), "defines": defines}
                same_run = Job([kernel], [f"{buffer}.address" for buffer in buffers], buffers)
                predicted = self.check(same_run, RACE)
                self.assertNotIn("\nmismatch: ", predicted.printed)
                self.assertEqual(predicted.cycles, failure.cycles)

    def test_data_files_are_those_of_their_script(self) -> None:
        arrays = runpy.run_path(str(EXAMPLES / "make_data.py"))["make_arrays"]()
        for name, array in arrays.items():
            np.testing.assert_array_equal(np.load(EXAMPLES / f"{name}.npy"), array, name)
