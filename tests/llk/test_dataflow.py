"""dataflow_api.h, and the job keys that feed it."""

import json
import tempfile
from pathlib import Path

import numpy as np

from jobs import BAD_INPUT, CHIP, HANG, KERNELS, WRONG_RESULT, JobTest, run

COPY, PRODUCE, CONSUME, BROADCAST, RECEIVE, DESCRIBE, PUSH_ACROSS_THE_END = range(7)
DRAM_BANKS = {"blackhole": 8, "wormhole": 12}[CHIP]
CORES = ("ncrisc", "brisc")  # One for each NoC.


def kernel(core, *arguments, **keys):
    """All have the same compile-time arguments, so that each core's is built once."""
    return {"source": str(KERNELS / "dataflow.cpp"), "cores": core, "arguments": arguments,
            "compile_time_arguments": [1, -2]} | keys


def words(**keys):
    return {"format": "uint32", "layout": "row_major"} | keys


def words_buffer(pages):
    return {"index": 31, "format": "uint32", "pages": pages, "page_size": 16}


def counting(*shape):
    return np.arange(1, np.prod(shape) + 1, dtype=np.uint32).reshape(shape)


class DataflowTest(JobTest):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def job(self, kernels, buffers, **keys):
        for name, buffer in buffers.items():
            for role in buffer.keys() & {"input", "expect"}:
                np.save(self.folder / f"{name}_{role}.npy", buffer[role])
                buffer[role] = f"{name}_{role}.npy"
        text = {"format": 1, "chip": CHIP, "kernels": kernels, "buffers": buffers} | keys
        (self.folder / "job.yaml").write_text(json.dumps(text))
        return self.folder / "job.yaml"

    def copy_job(self, core, source, target, expected=None):
        """Three tiles have kernels and so are banks of L1, but only one has work."""
        rows = counting(29, 17)
        copies = np.pad(np.tile(rows, (3, 1)), ((0, 0), (0, 15)))
        banks = DRAM_BANKS if source == "dram" else 3
        worker = kernel(core, COPY, "a.in_dram", "a.address", "a.pages", "a.page_size", banks,
                        "copies.address", "b.address", tile=[2, 3])
        return self.job([worker, kernel(core, PRODUCE, 0, tile=[[1, 2], [4, 5]])], {
            "a": words(interleaved=source, input=rows),
            "copies": words(tile=[2, 3], expect=copies),
            "b": words(interleaved=target, expect=rows if expected is None else expected)})

    def test_address_generators_agree_with_the_host_on_both_nocs(self):
        for core in CORES:
            for source, target in (("dram", "l1"), ("l1", "dram")):
                with self.subTest(core=core, source=source):
                    self.check(self.copy_job(core, source, target))

    def test_a_mismatch_names_the_bank_of_its_page(self):
        expected = counting(29, 17)
        expected[DRAM_BANKS + 5, 3] = 0
        outcome = run(self.copy_job("ncrisc", "l1", "dram", expected))
        self.assertEqual(outcome.status, WRONG_RESULT)
        self.assertIn("in DRAM channel 5", outcome.printed)

    def test_page_counters_wrap_at_16_bits(self):
        blocks, pages = 30, 5000
        numbers = np.pad(np.arange(blocks)[:, None], ((0, 0), (0, 3)))
        self.check(self.job(
            [kernel("ncrisc", PRODUCE, blocks, pages),
             kernel("brisc", CONSUME, blocks, pages, "seen.address")],
            {"seen": words(input=np.full_like(numbers, 99), expect=numbers)},
            circular_buffers=[words_buffer(pages=3 * pages)]))

    def test_multicasts_of_several_packets_arrive_before_their_flag(self):
        data = counting(5000)
        others = [[1, 2], ["3..6", 2], ["1..6", 3]]
        count = 11 if CHIP == "blackhole" else 9  # Wormhole has DRAM in column 5.
        for core, corners in zip(CORES * 2, [(1, 2, 6, 3)] * 2 + [(6, 3, 1, 2), (6, 2, 1, 3)]):
            with self.subTest(core=core, corners=corners):
                self.check(self.job(
                    [kernel(core, BROADCAST, *corners, count, "data.address", data.nbytes,
                            0x80000, "second.address", tile=[2, 2]),
                     kernel(core, RECEIVE, 2, 2, f"second.address + {data.nbytes - 4}",
                            "seen.address", tile=others)],
                    {"data": words(tile=[2, 2], input=data),
                     "first": words(tile=others, address=0x80000, expect=data),
                     "untouched": words(tile=[2, 2], address=0x80000, expect=data * 0),
                     "second": words(expect=data),
                     "seen": words(tile=others, expect=data[-1:])},
                    semaphores=[0, 0, 7]))

    def test_each_tile_learns_its_own_arguments_and_buffers(self):
        first = [2**32 - 2, 12, 0, 3, 100, 1, 2, 1088, 6, 1088, 1, 0]
        second = [2**32 - 2, 12, 3, 2, 200, 2, 2, 4096, 24, 64, 0, 0]
        self.check(self.job(
            [kernel("brisc", DESCRIBE, 0x80000, "five.share_start", "five.share",
                    tile_arguments=[[100], [200]])],
            {"five": words(shape=[5, 8]),
             "first": words(tile=[1, 2], address=0x80000, expect=first),
             "second": words(tile=[2, 2], address=0x80000, expect=second)},
            tile=["1..2", 2], common_arguments=[11, 12],
            circular_buffers=[
                {"index": 3, "format": "bfloat8_b", "pages": 3, "tile": [1, 2]},
                {"index": 3, "format": "uint32", "pages": 2, "page_size": 64, "tile": [2, 2]}]))

    def test_misusing_a_circular_buffer_fails_an_assertion(self):
        for arguments in ([PUSH_ACROSS_THE_END], [PRODUCE, 1, 4]):
            with self.subTest(arguments):
                outcome = run(self.job([kernel("ncrisc", *arguments)], {},
                                       circular_buffers=[words_buffer(pages=3)]))
                self.assertNotEqual(outcome.status, 0)
                self.assertIn("ebreak", outcome.printed)

    def test_waiting_for_pages_that_never_come_is_a_deadlock(self):
        outcome = run(self.job([kernel("brisc", CONSUME, 1, 1)], {},
                               circular_buffers=[words_buffer(pages=1)]))
        self.assertEqual(outcome.status, HANG)
        self.assertLess(outcome.cycles, 1000)

    def test_two_cores_cannot_share_a_noc(self):
        outcome = run(self.job([kernel("ncrisc", PRODUCE, 0),
                                kernel("brisc", PRODUCE, 0, defines={"NOC_INDEX": 0})], {}))
        self.assertEqual(outcome.status, BAD_INPUT)
        self.assertIn("brisc and ncrisc both use NoC 0", outcome.printed)
