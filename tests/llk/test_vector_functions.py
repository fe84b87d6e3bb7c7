"""The vector unit's functions by their tt-metal names. The runtime's tests measure their errors."""

import math

import numpy as np

from jobs import Job, prebuilt
from sweep import SweepTest, Tiles

TILES = 12
ROWS, COLUMNS = np.indices((32, 32))


def padded(tile, rows, columns, value):
    return np.where((ROWS < rows) & (COLUMNS < columns), tile, value)


def nearest_bfloat16(tile):
    fraction, exponent = np.frexp(tile)
    return np.ldexp(np.rint(fraction * 256), exponent - 8)


class VectorFunctionsTest(SweepTest):
    def compute(self, first_function, a, b, scalar, results, tolerance=0.0):
        """Integers travel as uint32, because a job's int32 is sign and magnitude."""
        name = "uint32" if a.dtype == np.int32 else "float32"

        def tiles(values):
            values = np.stack([np.broadcast_to(tile, (32, 32)) for tile in values])
            return Tiles(values.astype(a.dtype).view(name), name)

        buffers = {
            "a": tiles([a] * TILES).buffer("input"),
            "b": tiles([b] * TILES).buffer("input"),
            "out": tiles(results).buffer("expect", tolerance),
        }
        circular_buffers = [
            {"index": index, "format": name, "pages": TILES, "unpack_to_dest": True}
            for index in (0, 1, 16)
        ]
        kernels = [prebuilt("vector_functions", core, ("DST_ACCUM_MODE=1",)) for core in range(3)]
        addresses = [f"{buffer}.address" for buffer in buffers]
        kernels.append(prebuilt("compute_api_mover", None) | {"arguments": addresses})
        arguments = [first_function, int(scalar.view(np.uint32))]
        self.check(Job(kernels, arguments, buffers, {"circular_buffers": circular_buffers}))

    def floats(self):
        values = 3 * self.random.standard_normal((32, 32)).astype(np.float32)
        values[self.random.randint(0, 32, 4), [1, 8, 16, 31]] = np.nan, -np.nan, np.inf, 0
        return values

    @np.errstate(all="ignore")
    def test_one_float(self):
        a, scalar = self.floats(), np.float32(-0.3)
        exact = a.astype(float)
        gelu = exact / 2 * np.vectorize(math.erfc)(-exact / math.sqrt(2))
        results = [np.exp(exact), gelu, 1 / a, np.sqrt(a), np.maximum(a, 0), np.trunc(a)]
        results += [np.floor(a), abs(a), -a, a * a, 1.5, padded(a, 18, 5, scalar)]
        self.compute(0, a, a, scalar, results, tolerance=1e-6)

    @np.errstate(all="ignore")
    def test_two_floats(self):
        a, b, scalar = self.floats(), self.floats(), np.float32(-0.3)
        results = [a + b, a - b, a * b, a / b, np.maximum(a, b), a + scalar, a - scalar, a * scalar]
        results += [np.maximum(a, scalar), a[:1], a[:, :1], nearest_bfloat16(a)]
        self.compute(12, a, b, scalar, results)

    def test_integers(self):
        a, b = self.random.randint(-(2**31), 2**31, (2, 32, 32), np.int32)
        a[:5, :5] = [-(2**31), -1, 0, 1, 2**31 - 1]
        b[:5, :5] = a[:5, :5].T
        scalar = np.int32(-123456789)
        results = [a + b, a - b, a * b, np.maximum(a, b), a + scalar, a - scalar, a * scalar]
        results += [np.maximum(a, scalar), np.maximum(a, 0), a.astype(np.float32).view(np.int32)]
        results += [padded(a, 32, 31, scalar), padded(a, 1, 32, scalar)]
        self.compute(24, a, b, scalar, results)
