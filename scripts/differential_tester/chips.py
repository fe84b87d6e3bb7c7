"""What a program has to know about the chip that it runs on."""

from dataclasses import dataclass
from typing import NamedTuple

from .tables import Field, TensixEncoding, config_fields, tensix_encodings

LOCAL_RAM = 0xFFB00000
SOFT_RESET = 0xFFB121B0
NOC_REGISTERS = (0xFFB20000, 0xFFB30000)
STREAM_REGISTERS = 0xFFB40000
MOP_CONFIG = 0xFFB80000
GPRS = 0xFFE00000
INSTRUCTION_PUSH = 0xFFE40000
TENSIX_SYNC = 0xFFE80004
SEMAPHORES = 0xFFE80020
CONFIG = 0xFFEF0000


class Tile(NamedTuple):
    x: int
    y: int


class Core(NamedTuple):
    name: str
    reset_bit: int
    reset_pc: int


BRISC = Core("B", 1 << 11, 0)
NCRISC = Core("NC", 1 << 18, 0x12000)
TRISCS = tuple(Core(f"T{n}", 1 << 12 + n, 0x6000 + 0x4000 * n) for n in range(3))
CORES = (BRISC, *TRISCS, NCRISC)
ALL_IN_RESET = sum(core.reset_bit for core in CORES)


@dataclass(frozen=True, eq=False)
class Chip:
    name: str
    device_id: int
    columns: tuple[int, ...]
    rows: tuple[int, ...]
    instructions: dict[str, TensixEncoding]
    fields: dict[str, Field]
    busy_conditions: int  # STALLWAIT's conditions for "some unit has work of this thread".

    @property
    def is_blackhole(self) -> bool:
        return self.name == "blackhole"

    @property
    def tile_count(self) -> int:
        return len(self.columns) * len(self.rows)

    def tile_for(self, seed: int) -> Tile:
        """Consecutive seeds get different tiles, and a seed always gets the same."""
        row, column = divmod(seed % self.tile_count, len(self.columns))
        return Tile(self.columns[column], self.rows[row])

    def words_between(self, first: str, second: str) -> int:
        return self.fields[second].word - self.fields[first].word


CHIPS = {
    chip.name: chip
    for chip in (
        Chip("blackhole", 0xB140, (*range(1, 8), *range(10, 17)), tuple(range(2, 12)),
             tensix_encodings("isa/instructions.def"), config_fields(0), 0x081F),
        Chip("wormhole", 0x401E, (1, 2, 3, 4, 6, 7, 8, 9), (1, 2, 3, 4, 5, 7, 8, 9, 10, 11),
             tensix_encodings("isa/instructions.def", "isa/wormhole_instructions.def"),
             config_fields(1), 0x40FF),
    )
}
