"""The kinds of program, each with its generator."""

from collections.abc import Callable

from ..chips import Chip
from ..program import Program
from . import frontend, matrix, noc, pack, riscv, scalar, unpack, vector

KINDS: dict[str, Callable[[Program], None]] = {
    "riscv": riscv.generate,
    "frontend": frontend.generate,
    "scalar": scalar.generate,
    "unpack": unpack.generate,
    "matrix": matrix.generate,
    "pack": pack.generate,
    "vector": vector.generate,
    "noc": noc.generate,
}


def generate(chip: Chip, kind: str, seed: int) -> Program:
    program = Program(chip, kind, seed)
    KINDS[kind](program)
    program.finish()
    return program
