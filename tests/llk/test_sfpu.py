"""The vector unit's functions."""

from __future__ import annotations

import numpy as np

from sweep import NARROW, WIDE, Case, SweepTest, Tiles

ABS, NEGATIVE, SQUARE, LEAKY_RELU = range(4)
UPPER_FACES, LEFT_FACES, ALL_FACES = 1, 2, 4


class SfpuTest(SweepTest):
    def test_functions(self) -> None:
        a, b = self.integers(7), self.integers(7)
        total = a + b
        for name, dest in (("bfloat16", NARROW), ("float16", NARROW), ("bfloat16", WIDE)):
            # In 32-bit DEST both halves of the slope's word matter.
            slope = np.float32(0.75 + 2**-12 if dest.wide else 0.75)
            for function, values in (
                (ABS, abs(total)),
                (NEGATIVE, -total),
                (SQUARE, total**2),
                (LEAKY_RELU, np.where(total < 0, total * float(slope), total)),
            ):
                options = {"operation": function, "vector_mode": ALL_FACES}
                options["slope"] = int(slope.view(np.uint32))
                result = Tiles(values, "float32" if dest.wide else name)
                self.verify(Case("sfpu", Tiles(a, name), result, Tiles(b, name), dest, 3, options))

    def test_half_of_the_faces(self) -> None:
        a, b = self.integers(100), self.integers(100)
        rows, columns = np.indices((32, 32))
        for mode, chosen in ((UPPER_FACES, rows < 16), (LEFT_FACES, columns < 16)):
            result = Tiles(np.where(chosen, -(a + b), a + b))
            options = {"operation": NEGATIVE, "vector_mode": mode}
            self.verify(Case("sfpu", Tiles(a), result, Tiles(b), options=options))
