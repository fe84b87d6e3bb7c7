"""Jobs for the kernels that are built on kernels/sweep.h, and data for them.

Data is a stack of tiles: an array of shape (tiles, rows, columns).
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from jobs import KERNELS, Array, Buffer, Job, JobTest, prebuilt

FORMAT_CODES = {
    "float32": 0,
    "float16": 1,
    "bfp8_a": 2,
    "bfp4_a": 3,
    "tf32": 4,
    "bfloat16": 5,
    "bfp8_b": 6,
    "bfp4_b": 7,
    "int32": 8,
    "uint16": 9,
    "fp8": 10,
    "bfp2_a": 11,
    "int8": 14,
    "bfp2_b": 15,
    "uint32": 24,
    "uint8": 30,
}

# The library's enumerators, and those of PackMethod.
NONE, COL, ROW, SCALAR = range(4)
FIDELITIES = LOFI, HIFI2, HIFI3, HIFI4 = 0, 2, 3, 4
EACH_TILE, WHOLE_SECTION, ZEROS, UNTILIZE_EACH_TILE, UNTILIZE_SECTION = range(5)

PARTIAL_SHAPES = ((16, 16), (16, 32), (32, 16))


def argument_names() -> list[str]:
    members = (KERNELS / "sweep.h").read_text().split("struct Arguments {")[1].split("\n\n")[0]
    return re.findall(r"(\w+)[,;]", members)


@dataclass(frozen=True)
class Dest:
    wide: bool = False
    full_sync: bool = False

    @property
    def capacity(self) -> int:
        return (16 if self.full_sync else 8) // (2 if self.wide else 1)

    @property
    def format(self) -> str:
        return "float32" if self.wide else "bfloat16"


NARROW, WIDE = Dest(), Dest(wide=True)
ALL_DESTS = (NARROW, WIDE, Dest(full_sync=True), Dest(wide=True, full_sync=True))


@dataclass(frozen=True)
class Tiles:
    """A buffer, with the format that it has in the registers if that is another."""

    values: Array
    format: str = "bfloat16"
    register_format: str = ""
    row_major: bool = False

    @property
    def codes(self) -> tuple[int, int]:
        return FORMAT_CODES[self.format], FORMAT_CODES[self.register_format or self.format]

    def buffer(self, role: str, tolerance: float = 0.0) -> Buffer:
        _, rows, columns = self.values.shape
        array, layout = self.values.reshape(-1, columns), "row_major"
        if not self.row_major and (rows, columns) == (32, 32):
            layout = "tile"
        elif not self.row_major:  # Job files know only whole tiles, so lay the faces out here.
            array = array.reshape(-1, 16, columns // 16, 16).swapaxes(1, 2).reshape(-1, 16)
        if role == "input":
            return Buffer(self.format, input=array, layout=layout)
        # Starting from ones shows whether expected zeros were really written.
        return Buffer(self.format, np.ones(array.shape), array, layout, tolerance)


@dataclass(frozen=True)
class Case:
    kernel: str
    a: Tiles
    result: Tiles
    b: Tiles | None = None
    dest: Dest = NARROW
    # Three sections reuse the first half of DEST, which shows whether it was cleared.
    sections: int = 3
    options: Mapping[str, int] = field(default_factory=dict)
    tolerance: float = 0.0

    def job(self) -> Job:
        b = self.b or self.a
        rows, columns = (32, 32) if self.a.row_major else self.a.values.shape[1:]
        values: dict[str, int | str] = dict.fromkeys(argument_names(), 0)
        values |= {name: f"{name}.address" for name in ("a", "b", "result")}
        values["format_a"], values["register_a"] = self.a.codes
        values["format_b"], values["register_b"] = b.codes
        values["result_format"], values["pack_format"] = self.result.codes
        values |= {"wide_dest": int(self.dest.wide), "full_sync": int(self.dest.full_sync)}
        values |= {"face_rows": rows // 16, "face_columns": columns // 16, "steps": 1}
        values["sections"] = self.sections
        values["section_tiles"] = self.result.values.size // (rows * columns * self.sections)
        assert self.options.keys() <= values.keys()
        values |= self.options
        kernels = [prebuilt(self.kernel, 0), prebuilt(self.kernel, 1), prebuilt("pack", 2)]
        # A buffer that is both given and expected shows that nothing wrote past the result.
        guard = np.arange(1, 257).reshape(1, 256)
        buffers = {
            "a": self.a.buffer("input"),
            "b": b.buffer("input"),
            "result": self.result.buffer("expect", self.tolerance),
            "guard": Buffer("uint16", input=guard, expect=guard, layout="row_major"),
        }
        return Job(kernels, list(values.values()), buffers)


def side_by_side(tiles: Array, count: int) -> Array:
    """Join each `count` tiles into one matrix of 32 rows."""
    return tiles.reshape(-1, count, 32, 32).swapaxes(1, 2).reshape(-1, 32, count * 32)


def broadcast(tiles: Array, kind: int) -> Array:
    rows = slice(1 if kind in (ROW, SCALAR) else None)
    columns = slice(1 if kind in (COL, SCALAR) else None)
    return np.broadcast_to(tiles[:, rows, columns], tiles.shape)


def truncate(values: Array, mantissa_bits: int) -> Array:
    mask = np.uint32(0xFFFFFFFF << (23 - mantissa_bits) & 0xFFFFFFFF)
    return (values.astype(np.float32).view(np.uint32) & mask).view(np.float32).astype(np.float64)


def phase_operands(srca: Array, srcb: Array, fidelity: int) -> list[tuple[Array, Array]]:
    """The parts of the operands that each fidelity phase multiplies."""
    high_a, high_b = truncate(srca, 4), truncate(srcb, 6)
    low_a, low_b = srca - high_a, srcb - high_b
    return [(high_a, high_b), (low_a, high_b), (high_a, low_b), (low_a, low_b)][: max(fidelity, 1)]


class SweepTest(JobTest):
    def setUp(self) -> None:
        self.random = np.random.RandomState(0)

    def integers(self, limit: int, tiles: int = 6, shape: tuple[int, int] = (32, 32)) -> Array:
        return self.random.randint(-limit, limit + 1, (tiles, *shape))

    def normal(self, mantissa_bits: int = 7, tiles: int = 6) -> Array:
        """Magnitudes stay within the range of every format."""
        values = self.random.standard_normal((tiles, 32, 32))
        return truncate(values + np.copysign(0.01, values), mantissa_bits)

    def full_mantissas(self, tiles: int = 6) -> Array:
        """Bfloat16 magnitudes from 1 to 2: every phase matters, and 32-bit sums are exact."""
        shape = (tiles, 32, 32)
        signs = self.random.choice([-1, 1], shape)
        return np.asarray(self.random.randint(128, 256, shape) / 128 * signs)

    def verify(self, case: Case) -> None:
        formats = [tiles.codes for tiles in (case.a, case.b, case.result) if tiles]
        shape = case.a.values.shape
        with self.subTest(formats=formats, shape=shape, dest=case.dest, **case.options):
            self.check(case.job())
