"""A program: code and data for one tile, and the memory in which it leaves its results."""

import struct
from typing import NamedTuple

from .assembler import Assembler
from .chips import ALL_IN_RESET, Chip, Core, Tile
from .dice import Dice

DONE_FLAGS = 0x1F000
# A whole line of L1 for each core's flag.
_FLAG_BYTES = 16
_FIRST_BUFFER = 0x20000
_GUARD_BYTES = 64


class Write(NamedTuple):
    tile: Tile
    address: int
    data: bytes


class Region(NamedTuple):
    name: str
    tile: Tile
    address: int
    size: int


class Program:
    """Counts on a tile that nothing has run on since reset."""

    def __init__(self, chip: Chip, kind: str, seed: int) -> None:
        self.chip = chip
        self.kind = kind
        self.seed = seed
        self.dice = Dice(f"{kind} {seed}")
        self.tile = chip.tile_for(seed)
        self.writes: list[Write] = []
        self.results: list[Region] = []
        self._code: dict[Core, Assembler] = {}
        self._free = _FIRST_BUFFER + 16 * self.dice.below(0x4000)

    def code(self, core: Core) -> Assembler:
        if core not in self._code:
            self._code[core] = Assembler(self.chip, core)
        return self._code[core]

    def input(self, data: bytes) -> int:
        """Puts data in L1, and returns its address: a multiple of 16."""
        address = self._free
        self._free += len(data) + 15 & -16
        self.writes.append(Write(self.tile, address, data))
        return address

    def output(self, name: str, initial: bytes | int) -> int:
        """Like `input`, but compared afterwards, with margins that show a write out of bounds."""
        guard = b"\xa5" * _GUARD_BYTES
        data = guard + (b"\xcd" * initial if isinstance(initial, int) else initial) + guard
        address = self.input(data)
        start = address + _GUARD_BYTES
        self.results.append(Region(f"{name} at {start:#x}", self.tile, address, len(data)))
        return start

    def finish(self) -> None:
        """Ends each core's code with raising its flag."""
        self.writes.append(Write(self.tile, DONE_FLAGS, bytes(len(self.flags_when_done))))
        for index, (core, code) in enumerate(self._code.items()):
            code.store_constant(1, DONE_FLAGS + _FLAG_BYTES * index)
            code.riscv("jal", imm=0)
            image = struct.pack(f"<{len(code.words)}I", *code.words)
            self.writes.append(Write(self.tile, core.reset_pc, image))

    @property
    def flags_when_done(self) -> bytes:
        return (1).to_bytes(_FLAG_BYTES, "little") * len(self._code)

    @property
    def soft_reset_to_run(self) -> int:
        return ALL_IN_RESET - sum(core.reset_bit for core in self._code)

    def listing(self) -> list[str]:
        return [line for code in self._code.values() for line in code.listing()]
