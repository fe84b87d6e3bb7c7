"""tt-metal's compute interface, through kernels/compute_api.cpp."""

from __future__ import annotations

import re

import numpy as np

import test_matmul
from jobs import KERNELS, PASSED, Job, prebuilt, run
from sweep import COL, HIFI2, NONE, ROW, SCALAR
from sweep import SweepTest, Tiles, broadcast, phase_operands, side_by_side, truncate

TILES = 12
SOURCE = (KERNELS / "compute_api.cpp").read_text()
OPERATIONS = re.findall(r"k(\w+),", SOURCE.split("enum Operation")[1].split("}")[0])

NARROW = ("MATH_FIDELITY=HiFi2", "DST_SYNC_FULL=1")
WIDE = ("DST_ACCUM_MODE=1",)
BOTH = ((NARROW, "bfloat16"), (WIDE, "float32"))


def rows(tiles, count, name):
    return Tiles(side_by_side(tiles, count), name, row_major=True)


class ComputeApiTest(SweepTest):
    def compute(self, operation, settings, a, result, b=None, option=0, to_dest=False, scratch=""):
        b = b or a
        formats = {0: a.format, 1: b.format, 16: result.format, 24: scratch or a.format}
        circular_buffers = [
            {"index": index, "format": name, "pages": 1 if index == 24 else TILES}
            | {"unpack_to_dest": to_dest and name == "float32"}
            for index, name in formats.items()
        ]
        buffers = {"a": a.buffer("input"), "b": b.buffer("input"), "out": result.buffer("expect")}
        addresses = [f"{name}.address" for name in buffers]
        kernels = [prebuilt("compute_api", trisc, settings) for trisc in range(3)]
        kernels.append(prebuilt("compute_api_mover", None) | {"arguments": addresses})
        arguments = [OPERATIONS.index(operation), option]
        job = Job(kernels, arguments, buffers, {"circular_buffers": circular_buffers})
        with self.subTest(operation, settings=settings, formats=formats):
            if operation in ("CopyBoth", "RoundTrip"):  # These hand the most between threads.
                self.check(job)
            else:
                outcome = run(job)
                self.assertEqual(outcome.status, PASSED, outcome.printed)

    def small(self, limit=7):
        return self.integers(limit, TILES)

    def test_copies_between_formats(self):
        for settings, source, output in (
            (NARROW, "bfloat16", "bfp8_b"),
            (NARROW, "bfp4_b", "float32"),
            (NARROW, "float32", "bfloat16"),
            (NARROW, "float16", "float16"),
            (NARROW, "uint16", "uint16"),
            (WIDE, "bfp8_b", "bfloat16"),
            (WIDE, "float16", "float32"),
            (WIDE, "float32", "bfp4_b"),
            (WIDE, "int32", "int32"),
        ):
            values = abs(self.small()) if source == "uint16" else self.small()
            self.compute("Copy", settings, Tiles(values, source), Tiles(values, output))

    def test_float32_is_cut_down_unless_it_bypasses_srca(self):
        values = self.normal(23, TILES)
        for to_dest, bits in ((False, 10), (True, 23)):
            result = Tiles(truncate(values, bits), "float32")
            self.compute("Copy", WIDE, Tiles(values, "float32"), result, to_dest=to_dest)

    def test_special_values_survive(self):
        values = self.normal(7, TILES)
        values[:, 5, :4] = np.nan, np.inf, -np.inf, 2.0**-130
        self.compute("Copy", NARROW, Tiles(values), Tiles(values))
        self.compute("Copy", WIDE, Tiles(values), Tiles(values, "float32"))
        values[:, 5, 3] = 0
        self.compute("Truncate", WIDE, Tiles(values), Tiles(values))

    def test_changing_formats(self):
        a, b = self.small(), self.small()
        result = np.where(np.arange(TILES)[:, None, None] % 2 == 0, a, b)
        for settings, other in BOTH:
            operands = Tiles(a, "bfp8_b"), Tiles(result), Tiles(b, other)
            self.compute("CopyBoth", settings, *operands, to_dest=True, scratch="float32")

    def test_packer_options(self):
        a = self.small()
        for settings, output in BOTH:
            self.compute("PackBackwards", settings, Tiles(a), Tiles(a[::-1], output))
            self.compute("AccumulateInL1", settings, Tiles(a), Tiles(a[::-1] + a, output))
            self.compute("Relu", settings, Tiles(a), Tiles(np.maximum(a, 0), output))

    def test_element_wise(self):
        a, b = self.small(), self.small()
        for settings, output in BOTH:
            for operation, result in (
                ("Binary", np.concatenate([(a + b)[:4], (a - b)[:4], (a * b)[:4]])),
                ("AccumulateInDest", 2 * a + b + b[0]),
                ("ReuseDest", b - a * b),
                ("ChosenRow", a + b[0, 31:7:-2, None, :]),
            ):
                self.compute(operation, settings, Tiles(a), Tiles(result, output), Tiles(b))

    def test_hifi2_drops_the_last_bit_of_b(self):
        a, b = np.ones((TILES, 32, 32)), abs(self.full_mantissas(TILES))
        products = sum(x * y for x, y in phase_operands(a, b, HIFI2))
        self.assertFalse(np.array_equal(products, a * b))
        result = np.concatenate([truncate(a + b + 2.0**-7, 7)[:4], (a - b)[:4], products[:4]])
        self.compute("Binary", NARROW, Tiles(a), Tiles(result), Tiles(b))

    def test_broadcasts(self):
        a, b = self.small(), self.small()
        results = [
            operation(a[:1], broadcast(b[:1], kind))
            for operation, first in ((np.add, ROW), (np.subtract, COL), (np.multiply, SCALAR))
            for kind in (first, ROW, COL, SCALAR)
        ]
        copies = np.concatenate([broadcast(a[:3], kind) for kind in (NONE, COL, ROW, SCALAR)])
        for settings, output in BOTH:
            result = Tiles(np.concatenate(results), output)
            self.compute("Broadcast", settings, Tiles(a), result, Tiles(b, "bfp8_b"))
            self.compute("UnaryBroadcast", settings, Tiles(a), Tiles(copies, output))

    def test_matrix_products(self):
        a, b = self.small(1), self.small(1)
        for (settings, output), transpose in zip(BOTH, (0, 1)):
            product = test_matmul.product(a, b.swapaxes(1, 2) if transpose else b, 3)
            result = Tiles(product[:TILES], output)
            for operation in ("MatmulTiles", "MatmulBlock"):
                self.compute(operation, settings, Tiles(a), result, Tiles(b, "bfp8_b"), transpose)

    def test_reductions(self):
        a = self.small(1)
        result = np.concatenate([np.zeros((6, 32, 32)), a[:6]])
        for first, function in ((0, np.sum), (3, np.max)):
            result[first, :, 0] = function(a[:2], (0, 2))
            result[first + 1, 0] = function(a[:2], (0, 1))
            result[first + 2, 0, 0] = function(a[:2])
        scalers = Tiles(np.ones(a.shape))
        for settings, output in BOTH:
            self.compute("Reduce", settings, Tiles(a), Tiles(result, output), scalers)

    def test_layouts_keep_every_bit(self):
        for settings, name, a in (
            (NARROW, "bfloat16", self.normal(7, TILES)),
            (WIDE, "bfloat16", self.normal(7, TILES)),
            (WIDE, "float32", self.normal(23, TILES)),
            (WIDE, "uint32", self.random.randint(0, 1 << 32, (TILES, 32, 32))),
        ):
            flipped = a.swapaxes(1, 2)
            blocks = np.concatenate([a[:6].reshape(2, 3, 32, 32)] * 2, axis=1)
            for operation, source, result in (
                ("Transpose", Tiles(a, name), Tiles(flipped, name)),
                ("TransposeInDest", Tiles(a, name), Tiles(flipped, name)),
                ("Tilize", rows(a, 6, name), Tiles(a, name)),
                ("PackUntilize", Tiles(a, name), rows(blocks, 6, name)),
                ("Untilize", Tiles(a, name), rows(a, TILES, name)),
                ("RoundTrip", rows(a, 1, name), rows(flipped, 1, name)),
            ):
                self.compute(operation, settings, source, result, to_dest=True)

    def test_untilizing_results(self):
        a, b = self.small(), self.small()
        for settings, output in BOTH:
            result = rows(a + b, 2, output)
            self.compute("UntilizeSums", settings, Tiles(a), result, Tiles(b))
