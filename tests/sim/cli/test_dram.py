"""Buffers in DRAM, and the example that moves data across the grid."""
import shutil
from pathlib import Path

import numpy as np

from harness import COPY_JOB, HEADER, CopyJobTest

EXAMPLE = Path(__file__).parents[3] / "examples/grid"
ROW = "format: uint32, layout: row_major"


class Dram(CopyJobTest):
    def test_the_example_on_both_chips_under_both_schedulers(self):
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        job = self.read("job.yaml").decode().replace("sums.npy", "sums.npy, save: out.npy")
        for chip in ["blackhole", "wormhole"]:
            with self.subTest(chip):
                result = self.run_with_report(job, "--chip", chip)
                np.testing.assert_array_equal(self.load("out.npy"), self.load("matrix.npy").sum(0))
                self.assertEqual([tile["zones"][0]["name"] for tile in result[1]["tiles"]],
                                 ["read"] * 6 + ["wait"])
                self.assertEqual(
                    self.run_with_report(job, "--chip", chip, "--scheduler", "clocked"), result)

    def test_a_copy_of_several_packets_to_the_end_of_a_channel(self):
        self.save("a.npy", np.arange(10000))
        self.write_kernel(
            "noc_async_read({args[1], args[2], args[3]}, args[0], 40000); noc_async_full_barrier();"
            "noc_async_write(args[0], {args[4], args[5], args[6]}, 40000);"
            "noc_async_full_barrier();", preamble='#include "noc.h"')
        for chip, end in [("blackhole", 2**32), ("wormhole", 2**31)]:
            self.run_job(
                HEADER + "kernels: {source: kernel.cpp, cores: ncrisc}\n"
                "arguments: [room.address, a.x, a.y, a.address, b.x, b.y, b.address]\nbuffers:\n"
                f"  odd: {{{ROW}, shape: 1}}\n  room: {{{ROW}, shape: 10000}}\n"
                f"  a: {{{ROW}, dram: 5, input: a.npy}}\n"
                f"  b: {{{ROW}, dram: 2, address: {end - 40000}, expect: a.npy}}\n", "--chip", chip)

    def test_a_mismatch_and_a_dump_name_the_channel(self):
        self.save("a.npy", [1, 2, 3])
        self.save("b.npy", [1, 2, 4])
        output, report = self.run_with_report(
            f"{COPY_JOB}buffers:\n  a: {{{ROW}, dram: 3, input: a.npy, expect: b.npy}}\n"
            f"  b: {{{ROW}, dram: 4, input: b.npy, expect: b.npy}}\n", "--dump", "state", status=1)
        self.assertIn("1 of 3 values in 'a' in DRAM channel 3 are wrong", output)
        self.assertEqual([(each["dram"], each["tile"]) for each in report["mismatches"]],
                         [(3, [0, 5])])
        self.assertEqual(self.load("state/dram_3/a.npy").tolist(), [1, 2, 3])

    def test_mistakes(self):
        for keys, problem in [
            ("shape: 4, dram: 8", "blackhole has no DRAM channel 8; it has 8"),
            ("shape: 4, dram: yes", "needs an integer"),
            ("shape: 4, dram: 0, tile: [1, 2]", "'tile' or 'dram', not both"),
            ("shape: 5, dram: 1, address: 0xFFFFFFF0", "past the end of DRAM at 0x100000000 in ch"),
            ("shape: 4, dram: 0, address: 8", "not a multiple of 16"),
            ("shape: 4, dram: 0, address: trisc0.tensim_args", "in DRAM is an integer"),
            ("shape: 0x4000001, dram: 0", "more than the limit of 67108864 values"),
            ("shape: 0x40000001, dram: 0", "4294967296 bytes left in DRAM channel 0"),
        ]:
            self.assert_buffer_refused(f"{ROW}, {keys}", problem)
        self.assert_refused(
            f"{COPY_JOB}buffers:\n  a: {{{ROW}, shape: 8, dram: 2, address: 0}}\n"
            f"  b: {{{ROW}, shape: 8, dram: 2, address: 16}}\n", 6,
            "buffer 'b' (0x10 to 0x2f) overlaps buffer 'a' (0x0 to 0x1f) from line 5 in channel 2")
        self.assert_refused(f"{COPY_JOB}done: {{address: a.address, value: 1}}\n"
                            f"buffers: {{a: {{{ROW}, shape: 1, dram: 0}}}}\n", 4, "not in the L1")
