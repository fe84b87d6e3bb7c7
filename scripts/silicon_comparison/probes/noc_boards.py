"""The boards that the NoC was measured on, as places on the unharvested chip.

No source records which rows or columns were harvested. Those here give the multicast rectangles
the depth that their measurements show; Blackhole's are also those of the board behind nocbench.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from silicon_comparison.probes.noc_traffic import Place


@dataclass(frozen=True)
class Board:
    columns: tuple[int, ...]  # Of the tiles that programs can use.
    rows: tuple[int, ...]
    packet_bytes: int
    gigahertz: float
    # Until 2025 the tests had the host start one tile after another. How fast is not recorded:
    # this is fitted to the all-to-all rows whose tiles only begin to get in each other's way.
    launch_interval: int
    banks: tuple[list[Place], list[Place]]  # tt-metal's tile for each bank of DRAM, by NoC.

    @property
    def harvested(self) -> dict[str, Sequence[int]]:
        return {"tensix_columns": self.columns, "tensix_rows": self.rows}

    def tile(self, column: int, row: int) -> Place:
        return self.columns[column], self.rows[row]

    def tiles(self, width: int | None = None, height: int | None = None) -> list[Place]:
        """In tt-metal's order, column by column."""
        return [(x, y) for x in self.columns[:width] for y in self.rows[:height]]


WORMHOLE_BANKS = [(0, 11), (0, 1), (0, 5), (0, 7), (5, 1), (5, 11)]
WORMHOLE_BANKS += [(5, 2), (5, 9), (5, 8), (5, 3), (5, 5), (5, 7)]

BOARDS = {
    "blackhole": Board(
        columns=(1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15),
        rows=tuple(range(2, 12)),
        packet_bytes=16384,
        gigahertz=1.35,
        launch_interval=2600,
        banks=(  # A P100 has seven.
            [(0, 11), (0, 2), (0, 9), (0, 5), (9, 11), (9, 3), (9, 8)],
            [(0, 1), (0, 10), (0, 4), (0, 7), (9, 1), (9, 10), (9, 4)],
        ),
    ),
    "wormhole": Board(
        columns=(1, 2, 3, 4, 6, 7, 8, 9),
        rows=(1, 2, 4, 5, 7, 8, 9, 10),
        packet_bytes=8192,
        gigahertz=1.0,
        launch_interval=5000,
        banks=(WORMHOLE_BANKS, WORMHOLE_BANKS),
    ),
}
