"""Block matrix products."""

from __future__ import annotations

import numpy as np

from jobs import Array
from sweep import ALL_DESTS, FIDELITIES, HIFI4, NARROW, WIDE
from sweep import Case, Dest, SweepTest, Tiles, phase_operands


def product(left: Array, right: Array, steps: int) -> Array:
    """Multiply two matrices, given as their tiles row by row. `left` is `steps` tiles wide."""
    left, right = left.reshape(-1, steps, 32, 32), right.reshape(steps, -1, 32, 32)
    return np.asarray(np.einsum("mkij,knjl->mnil", left, right)).reshape(-1, 32, 32)


class MatmulTest(SweepTest):
    def multiply(
        self, left: Tiles, right: Tiles, result: Tiles, dest: Dest, **options: int
    ) -> None:
        options["block_columns"] = len(right.values) // options["steps"]
        self.verify(Case("matmul", right, result, left, dest, options=options))

    def test_block_shapes(self) -> None:
        narrow_full, wide_full = ALL_DESTS[2:]
        for rows, columns, steps, dest in (
            (1, 1, 1, NARROW),
            (1, 8, 2, NARROW),
            (8, 1, 2, NARROW),
            (2, 2, 5, WIDE),
            (2, 4, 3, wide_full),
            (3, 2, 3, wide_full),
            (4, 4, 2, narrow_full),
            (3, 5, 2, narrow_full),
            (5, 3, 2, narrow_full),
            (16, 1, 1, narrow_full),
        ):
            limit = 15 if dest.wide else 1
            left = self.integers(limit, 3 * rows * steps)
            right = self.integers(limit, steps * columns)
            result = Tiles(product(left, right, steps), dest.format)
            self.multiply(Tiles(left), Tiles(right), result, dest, steps=steps)

    def test_fidelities(self) -> None:
        for fidelity in FIDELITIES:
            left, right = self.full_mantissas(6), self.full_mantissas(4)
            phases = [product(b, a, 2) for a, b in phase_operands(right, left, fidelity)]
            result = Tiles(np.sum(phases, axis=0), "float32")
            self.multiply(Tiles(left), Tiles(right), result, WIDE, steps=2, fidelity=fidelity)

    def test_transposed_right_tiles(self) -> None:
        for rows, columns in ((1, 2), (2, 1)):
            left, right = self.integers(15, 6 * rows), self.integers(15, 2 * columns)
            result = Tiles(product(left, right.swapaxes(1, 2), 2), "float32")
            self.multiply(Tiles(left), Tiles(right), result, WIDE, steps=2, transpose_faces=1)

    def test_formats(self) -> None:
        for left_format, right_format, output, limit, rows in (
            ("bfp8_b", "bfp4_b", "float32", 7, 1),
            ("bfp4_b", "bfloat16", "float32", 7, 3),
            ("float16", "float16", "float16", 4, 1),
            ("tf32", "tf32", "float32", 31, 3),
            ("int8", "int8", "int32", 127, 1),
        ):
            left = Tiles(self.integers(limit, 6 * rows), left_format)
            right = Tiles(self.integers(limit, 4), right_format)
            result = Tiles(product(left.values, right.values, 2), output)
            dest = Dest(wide=output != "float16", full_sync=True)
            self.multiply(left, right, result, dest, steps=2, fidelity=HIFI4)
