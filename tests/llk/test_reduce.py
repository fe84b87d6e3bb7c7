"""Sums, averages and maxima of rows, columns and whole tiles."""

from __future__ import annotations

import itertools

import numpy as np

from jobs import Array
from sweep import ALL_DESTS, FIDELITIES, HIFI4, NARROW, PARTIAL_SHAPES, WIDE
from sweep import Case, Dest, SweepTest, Tiles, phase_operands

SUM, AVERAGE, MAXIMUM = range(3)
DIMENSIONS = ROWS, COLUMNS, TILE = range(3)
RESULTS = 6


def reduced(values: Array, operation: int, dimension: int) -> Array:
    """Reduce equal groups of tiles to RESULTS tiles, which are zero beyond the reduced values."""
    groups = values.reshape(RESULTS, -1, *values.shape[1:])
    axes = {ROWS: (1, 3), COLUMNS: (1, 2), TILE: (1, 2, 3)}[dimension]
    maxima, sums = groups.max(axes, keepdims=True), groups.sum(axes, keepdims=True)
    kept = (maxima if operation == MAXIMUM else sums)[:, 0]
    result = np.zeros((RESULTS, *values.shape[1:]))
    result[:, : kept.shape[1], : kept.shape[2]] = kept
    return result


class ReduceTest(SweepTest):
    def reduce(
        self, source: Tiles, scaler: float, result: Array, dest: Dest, **options: int
    ) -> None:
        # Only the first row of each face may count.
        scalers = np.full((1, *result.shape[1:]), 3.0)
        scalers[:, ::16] = scaler
        options |= {"steps": len(source.values) // RESULTS, "reduce_mask": 1}
        expected = Tiles(result, "float32" if dest.wide else source.format)
        b = Tiles(scalers, source.format)
        self.verify(Case("reduce", source, expected, b, dest, options=options))

    def test_sums_and_averages(self) -> None:
        dests = itertools.cycle(ALL_DESTS)
        for dimension, (operation, scaler), steps in itertools.product(
            DIMENSIONS, ((SUM, 1.0), (AVERAGE, 1 / 32), (AVERAGE, 1 / 64)), (1, 2)
        ):
            values = self.integers(1, RESULTS * steps)
            result = reduced(values, SUM, dimension) * scaler ** (2 if dimension == TILE else 1)
            options = {"operation": operation, "dimension": dimension, "fidelity": HIFI4}
            self.reduce(Tiles(values), scaler, result, next(dests), **options)

    def test_maxima_of_negative_values(self) -> None:
        for dimension, dest in itertools.product(DIMENSIONS, (NARROW, WIDE)):
            values = -abs(self.normal(tiles=3 * RESULTS))
            result = reduced(values, MAXIMUM, dimension)
            self.reduce(Tiles(values), 1, result, dest, operation=MAXIMUM, dimension=dimension)

    def test_fidelities_with_32_bit_sums(self) -> None:
        scaler = 1 + 67 / 128
        for fidelity, dimension in itertools.product(FIDELITIES, (ROWS, COLUMNS)):
            values = self.full_mantissas(2 * RESULTS)
            phases = phase_operands(values, np.array([scaler]), fidelity)
            result = reduced(np.sum([a * b for a, b in phases], axis=0), SUM, dimension)
            self.reduce(Tiles(values), scaler, result, WIDE, dimension=dimension, fidelity=fidelity)

    def test_rows_of_tf32_keep_every_bit(self) -> None:
        for (operation, offset), shape in itertools.product(
            ((SUM, 700), (MAXIMUM, -1700)), ((32, 32), *PARTIAL_SHAPES)
        ):
            values = self.integers(300, 2 * RESULTS, shape=shape) + offset
            result = reduced(values, operation, ROWS)
            options = {"operation": operation, "dimension": ROWS, "fidelity": HIFI4}
            self.reduce(Tiles(values, "tf32"), 1, result, WIDE, **options)

    def test_formats(self) -> None:
        for name, dest, dimension in (
            ("float16", NARROW, ROWS),
            ("float16", NARROW, TILE),
            ("float16", WIDE, ROWS),
            ("bfp8_b", WIDE, ROWS),
            ("tf32", WIDE, TILE),
        ):
            values = self.integers(7)
            result = reduced(values, SUM, dimension)
            self.reduce(Tiles(values, name), 1, result, dest, dimension=dimension, fidelity=HIFI4)

    def test_partial_tiles(self) -> None:
        for shape, dimension in itertools.product(PARTIAL_SHAPES, DIMENSIONS):
            values = self.integers(1, shape=shape)
            result = reduced(values, SUM, dimension)
            self.reduce(Tiles(values), 1, result, NARROW, dimension=dimension, fidelity=HIFI4)
