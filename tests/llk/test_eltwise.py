"""Element-wise addition, subtraction and multiplication."""

from __future__ import annotations

import itertools

import numpy as np

from jobs import Array
from sweep import ALL_DESTS, COL, FIDELITIES, HIFI4, NARROW, NONE, PARTIAL_SHAPES, ROW, SCALAR, WIDE
from sweep import Case, Dest, SweepTest, Tiles, broadcast, phase_operands

MULTIPLY, ADD, SUBTRACT = 0, 2, 3
OPERATIONS = (MULTIPLY, ADD, SUBTRACT)
DEST_TO_SRCA, DEST_TO_SRCB = 1, 2


def apply(operation: int, a: Array, b: Array) -> Array:
    return np.asarray({MULTIPLY: a * b, ADD: a + b, SUBTRACT: a - b}[operation])


class EltwiseTest(SweepTest):
    def compute(
        self, a: Array, b: Array, result: Array, dest: Dest = NARROW, **options: int
    ) -> None:
        expected = Tiles(result, dest.format)
        self.verify(Case("eltwise", Tiles(a), expected, Tiles(b), dest, options=options))

    def test_broadcasts(self) -> None:
        dests = itertools.cycle(ALL_DESTS)
        for kind, operation in itertools.product((NONE, COL, ROW, SCALAR), OPERATIONS):
            a, b = self.integers(15), self.integers(15)
            result = apply(operation, a, broadcast(b, kind))
            self.compute(a, b, result, next(dests), operation=operation, broadcast=kind)

    def test_fidelities(self) -> None:
        for fidelity, kind in zip(FIDELITIES * 2, (NONE,) * 4 + (SCALAR, COL, ROW, COL)):
            a, b = self.full_mantissas(), self.full_mantissas()
            result = np.sum([x * y for x, y in phase_operands(a, broadcast(b, kind), fidelity)], 0)
            self.compute(a, b, result, WIDE, operation=MULTIPLY, fidelity=fidelity, broadcast=kind)

    def test_accumulating(self) -> None:
        for operation, accumulate in ((MULTIPLY, 0), (ADD, 1), (SUBTRACT, 1), (ADD, 0)):
            a, b = self.integers(9, 9), self.integers(9, 9)
            steps = apply(operation, a, b).reshape(3, 3, 32, 32)
            result = steps.sum(axis=1) if accumulate or operation == MULTIPLY else steps[:, -1]
            self.compute(a, b, result, operation=operation, accumulate=accumulate, steps=3)

    def test_dest_as_an_operand(self) -> None:
        cases = [(MULTIPLY, DEST_TO_SRCA, NONE, dest) for dest in ALL_DESTS]
        cases += [(MULTIPLY, DEST_TO_SRCB, NONE, WIDE), (SUBTRACT, DEST_TO_SRCB, NONE, NARROW)]
        cases += [(SUBTRACT, DEST_TO_SRCA, COL, WIDE), (ADD, DEST_TO_SRCA, ROW, NARROW)]
        for operation, reuse, kind, dest in cases:
            held, given = self.integers(15, 3 * dest.capacity), self.integers(15, 3 * dest.capacity)
            a, b = (held, given) if reuse == DEST_TO_SRCA else (given, held)
            result = apply(operation, a, broadcast(b, kind))
            options = {"operation": operation, "reuse": reuse, "broadcast": kind}
            self.compute(held, given, result, dest, **options)

    def test_transposed_a(self) -> None:
        for kind in (NONE, COL, ROW):
            a, b = self.integers(100), self.integers(100)
            result = a.swapaxes(1, 2) - broadcast(b, kind)
            self.compute(a, b, result, operation=SUBTRACT, broadcast=kind, transpose_faces=1)

    def test_partial_tiles(self) -> None:
        for shape, kind in itertools.product(PARTIAL_SHAPES, (COL, ROW)):
            a, b = self.integers(100, shape=shape), self.integers(100, shape=shape)
            self.compute(a, b, a + broadcast(b, kind), operation=ADD, broadcast=kind)

    def test_formats(self) -> None:
        for format_a, format_b, output, limit in (
            ("float16", "float16", "float16", 45),
            ("bfp8_b", "bfp4_b", "float32", 7),
            ("int8", "int8", "int32", 127),
        ):
            a, b = Tiles(self.integers(limit), format_a), Tiles(self.integers(limit), format_b)
            result = Tiles(a.values * b.values, output)
            dest = NARROW if output == "float16" else WIDE
            options = {"operation": MULTIPLY, "fidelity": HIFI4}
            self.verify(Case("eltwise", a, result, b, dest, options=options))

    def test_rounded_sums(self) -> None:
        a, b = abs(self.normal()), abs(self.normal())
        # Half a step of bfloat16, and the bits that aligning the operands loses.
        tolerance, options = 2**-8 + 2**-10, {"operation": ADD}
        result = Tiles(a + b)
        self.verify(Case("eltwise", Tiles(a), result, Tiles(b), NARROW, 3, options, tolerance))
